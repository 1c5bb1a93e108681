# Figures 9 and 10 of the word-adjacency paper.
model: simon-heaps-nonlinear
parameters: {mu: 0.05, c1: 12, eta: 0.25}
sizes: {from: 10, to: 10000, per_decade: 5}
observe: [aspl, edges, max_degree]
replicates: 100
seed: 1
