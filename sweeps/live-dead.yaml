# The loss landscape of the live-dead model against the live papers of hep-th.
model: live-dead
parameters:
  k0: {from: 1, to: 1000, points: 31, scale: log}
  a: {from: 0.05, to: 0.95, points: 37}
  b: {from: 1, to: 100, points: 41, scale: log}
target: {file: ../fitting/data/hep-th-2003.csv, population: live}
