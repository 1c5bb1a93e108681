# A closed form: the path lengths of Ulysses as a limit that is neared by a power of the size.
model:
  formulas:
    aspl: limit + (n / n1)^-beta
  over: n
parameters:
  limit: {from: 1, to: 5}
  n1: {from: 10, to: 10000, scale: log}
  beta: {from: 0.05, to: 2}
target: {file: ../fitting/data/ulysses.csv, from: 100}
fit: {}
