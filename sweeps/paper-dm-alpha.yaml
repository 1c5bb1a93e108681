# Figure 5a of the word-adjacency paper: L(N) of the Dorogovtsev-Mendes model as alpha varies.
# The caption does not give c0, so this takes that of Figure 6.
model: dm
parameters:
  m: 2
  c0: 0.01
  alpha: [0.5, 0.6, 0.7, 0.8, 0.9, 1.0]
sizes: {from: 16, to: 10000, per_decade: 5}
observe: [aspl]
replicates: 20
seed: 1
