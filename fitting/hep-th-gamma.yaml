# Both populations of hep-th, with the death rate b/(k+1)^gamma that the paper's Section 6
# suggests. Compare with hep-th-both.
model: live-dead
parameters:
  k0: {from: 0.1, to: 1000, scale: log}
  a: {from: 0.01, to: 0.99}
  b: {from: 0, to: 100}
  gamma: {from: 0.1, to: 3}
target: {file: data/hep-th-2003.csv, population: both}
fit: {}
