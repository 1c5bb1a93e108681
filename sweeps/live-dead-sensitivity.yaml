# Which parameter of the live-dead model governs which figure, and the match to hep-th.
model: live-dead
parameters:
  k0: {from: 20, to: 200, scale: log}
  a: {from: 0.2, to: 0.6}
  b: {from: 5, to: 20}
sweep: {design: sensitivity, points: 16384}
target: {file: ../fitting/data/hep-th-2003.csv, population: live}
seed: 1
