# All hep-th papers under plain preferential attachment. Compare with hep-th-total.
model: live-dead
parameters:
  k0: {from: 0.1, to: 1000, scale: log}
  a: {from: 0.01, to: 0.99}
  b: 0
target: {file: data/hep-th-2003.csv, population: total}
fit: {}
