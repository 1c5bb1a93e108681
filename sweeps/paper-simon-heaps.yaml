# Figures 7 and 8 of the word-adjacency paper, taken on to N = 30,000 to see whether L saturates.
model: simon-heaps
parameters: {mu: 0.075}
sizes: {from: 10, to: 30000, per_decade: 5}
observe: [aspl, edges, max_degree]
replicates: 40
seed: 1
