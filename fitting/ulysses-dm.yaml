# The Dorogovtsev-Mendes model against Ulysses. It has no chains, so it lacks the early peak.
model: dm
parameters:
  m: [1, 2, 3]
  c0: {from: 0.001, to: 10, scale: log}
  alpha: {from: 0, to: 1.2}
target: {file: data/ulysses.csv}
fit: {}
