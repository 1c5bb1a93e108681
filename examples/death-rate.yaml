# Replaced rules: live-dead with another death rate, against the live and the dead papers of hep-th.
# The paper's own rate, in ../fitting/hep-th-both.yaml, leaves a deviance of 3,727; this one 82.
model:
  base: live-dead
  rules:
    death: b / (1 + k / k1)^gamma
parameters:
  k0: {from: 0.1, to: 1000, scale: log}
  a: {from: 0.01, to: 0.99}
  b: {from: 0, to: 100}
  gamma: {from: 0, to: 3}
  k1: {from: 0.1, to: 100, scale: log}
target: {file: ../fitting/data/hep-th-2003.csv, population: both}
fit: {}
