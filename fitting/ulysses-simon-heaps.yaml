# The Simon-Heaps walker against Ulysses.
model: simon-heaps
parameters:
  mu: {from: 0.005, to: 0.4, scale: log}
target: {file: data/ulysses.csv}
fit: {}
