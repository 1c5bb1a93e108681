# The joint uncertainty of the live-dead model's parameters, given the live papers of hep-th.
model: live-dead
parameters:
  k0: {from: 0.1, to: 1000, scale: log}
  a: {from: 0.01, to: 0.99}
  b: {from: 0, to: 100}
target: {file: data/hep-th-2003.csv, population: live}
fit: {posterior: true}
seed: 1
