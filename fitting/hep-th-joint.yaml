# Live and dead hep-th papers together. The citation rate is the paper's, a (k + k0); the death rate
# is netfit's own. docs/findings.md tells what it shows.
model:
  base: live-dead
  rules:
    death: b * if(k == 0, uncited, 1) * exp(-k / k2) / (1 + k / k1)
parameters:
  k0: {from: 1, to: 1000, scale: log}
  a: {from: 0.01, to: 0.99}
  b: {from: 0.1, to: 100, scale: log}
  k1: {from: 0.1, to: 100, scale: log}
  k2: {from: 10, to: 10000, scale: log}
  uncited: {from: 0.1, to: 2}
target: {file: data/hep-th-2003.csv, population: both}
fit: {loss: poisson}
seed: 1
