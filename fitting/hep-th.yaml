# The live-dead model against the live papers of hep-th, as the paper fits those of SPIRES.
# The dead papers are not fitted, so they test the model.
model: live-dead
parameters:
  k0: {from: 0.1, to: 1000, scale: log}
  a: {from: 0.01, to: 0.99}
  b: {from: 0, to: 100}
target: {file: data/hep-th-2003.csv, population: live}
fit: {loss: poisson}
seed: 1
