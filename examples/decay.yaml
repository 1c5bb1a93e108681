# A program that gives numbers: the closed form of any-table.yaml, as a shell script.
model:
  program: [sh, decay.sh]
  gives: [dead]
  over: k
parameters:
  A: {from: 1000, to: 10000, scale: log}
  k1: {from: 1, to: 100, scale: log}
  beta: {from: 1, to: 5}
target: {file: ../fitting/data/hep-th-2003.csv, from: 1, to: 50}
fit: {}
