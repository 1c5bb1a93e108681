# Both populations of hep-th, with the paper's death rate b/(k+1). Compare with hep-th-gamma.
model: live-dead
parameters:
  k0: {from: 0.1, to: 1000, scale: log}
  a: {from: 0.01, to: 0.99}
  b: {from: 0, to: 100}
target: {file: data/hep-th-2003.csv, population: both}
fit: {}
