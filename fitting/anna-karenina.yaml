# The hybrid model against L(N) of 25 pieces of Tolstoy's Anna Karenina (Russian).
model: hybrid
parameters:
  m: [1, 2, 3]
  c0: {from: 0.001, to: 10, scale: log}
  alpha: {from: 0, to: 1.2}
  mu: {from: 0.005, to: 0.3, scale: log}
target: {file: data/anna-karenina.csv}
fit: {}
seed: 1
