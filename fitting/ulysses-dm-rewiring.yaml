# The Dorogovtsev-Mendes model with a steady rate of rewiring, against Ulysses.
model: dm-rewiring
parameters:
  m: [1, 2]
  c0: {from: 0.001, to: 10, scale: log}
  alpha: {from: 0, to: 1.2}
  r0: {from: 0.01, to: 10, scale: log}
target: {file: data/ulysses.csv}
fit: {}
