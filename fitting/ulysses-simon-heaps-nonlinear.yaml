# The Simon-Heaps walker with nonlinear preference, against Ulysses.
model: simon-heaps-nonlinear
parameters:
  mu: {from: 0.005, to: 0.3, scale: log}
  c1: {from: 1, to: 100, scale: log}
  eta: {from: 0.01, to: 0.6}
target: {file: data/ulysses.csv}
fit: {}
