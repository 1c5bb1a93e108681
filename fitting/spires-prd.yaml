# Redner's SPIRES counts of 1997 for Physical Review D: totals only, without the uncited papers.
# This is not the data set of "Live and Dead Nodes".
model: live-dead
parameters:
  k0: {from: 0.1, to: 1000, scale: log}
  a: {from: 0.01, to: 0.99}
  b: 0
target: {file: data/spires-prd-1997.csv}
fit: {loss: log}
