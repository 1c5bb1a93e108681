# A program that gives networks, which netfit measures.
model:
  program: [python3, walker.py]
  gives: edges
parameters:
  mu: [0.025, 0.05, 0.1]
sizes: {from: 10, to: 1000, per_decade: 5}
replicates: 20
