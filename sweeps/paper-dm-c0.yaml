# Figure 5b of the word-adjacency paper: L(N) of the Dorogovtsev-Mendes model as c0 varies.
# The caption does not give alpha, so this takes that of Figure 6.
model: dm
parameters:
  m: 2
  c0: [0.0005, 0.001, 0.005, 0.01, 0.05, 0.1]
  alpha: 0.8
sizes: {from: 16, to: 10000, per_decade: 5}
observe: [aspl]
replicates: 20
seed: 1
