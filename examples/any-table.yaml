# A closed form against any table: the number of dead papers of hep-th with k citations.
model:
  formulas:
    dead: A * (1 + k / k1)^-beta
  over: k
parameters:
  A: {from: 100, to: 100000, scale: log}
  k1: {from: 0.1, to: 100, scale: log}
  beta: {from: 0.5, to: 10}
target: {file: ../fitting/data/hep-th-2003.csv, from: 1, to: 50}
fit: {}
