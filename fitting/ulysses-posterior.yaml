# The joint uncertainty of the hybrid model's parameters, given L(N) of 25 pieces of Joyce's Ulysses.
model: hybrid
parameters:
  m: [1, 2, 3]
  c0: {from: 0.001, to: 10, scale: log}
  alpha: {from: 0, to: 1.2}
  mu: {from: 0.005, to: 0.3, scale: log}
target: {file: data/ulysses.csv}
fit: {posterior: true}
seed: 1
