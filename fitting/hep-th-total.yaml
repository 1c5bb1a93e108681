# All hep-th papers, live and dead together, with death. Compare with hep-th-no-death.
model: live-dead
parameters:
  k0: {from: 0.1, to: 1000, scale: log}
  a: {from: 0.01, to: 0.99}
  b: {from: 0, to: 100}
target: {file: data/hep-th-2003.csv, population: total}
fit: {}
