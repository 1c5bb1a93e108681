# Figure 11 of the word-adjacency paper.
model: hybrid
parameters: {m: 2, c0: 0.05, alpha: 1.0, mu: 0.075}
sizes: {from: 10, to: 10000, per_decade: 5}
observe: [aspl, edges, max_degree]
replicates: 100
seed: 1
