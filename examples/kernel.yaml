# Replaced rules: hybrid with attachment by a power of the degree. With beta = 1 it is hybrid.
model:
  base: hybrid
  rules:
    attachment: k^beta
parameters:
  c0: 0.05
  alpha: 1
  mu: 0.075
  beta: [0.5, 1, 1.5]
sizes: {from: 10, to: 1000, per_decade: 5}
observe: [aspl, max_degree]
replicates: 20
