# How the mean path length of the hybrid model changes as the network grows.
model: hybrid
parameters:
  m: [1, 2, 3]
  c0: {from: 0.005, to: 0.05, points: 5, scale: log}
  alpha: [1, 0.8, 0.6]
  mu: 0.075
sizes: {from: 10, to: 10000, per_decade: 5}
observe: [aspl, edges]
# Small networks scatter most and cost least.
replicates: [200, 200, 200, 200, 200, 200, 50, 50, 50, 50, 50, 8, 8, 8, 8, 8]
seed: 1
