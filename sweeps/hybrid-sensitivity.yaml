# Which parameter of the hybrid model governs which part of L(N), and the match to Ulysses.
model: hybrid
parameters:
  m: [1, 2, 3]
  c0: {from: 0.01, to: 0.5, scale: log}
  alpha: {from: 0.5, to: 1}
  mu: {from: 0.02, to: 0.15, scale: log}
sweep: {design: sensitivity, points: 1024}
sizes: {from: 10, to: 1000, per_decade: 5}
observe: [aspl, edges]
target: {file: ../fitting/data/ulysses.csv, to: 1000}
# Small networks scatter most and cost least.
replicates: [16, 16, 16, 16, 16, 16, 4, 4, 4, 4, 4]
seed: 1
