# Six novels, each with parameters of its own: L(N), edges, clustering and degrees at once.
# The model is netfit's own, not the paper's. docs/findings.md tells what it shows.
model: pitman-yor-core
parameters:
  d: {from: 0.4, to: 0.85}
  theta: {from: 100, to: 4000, scale: log}
  d_pair: {from: 0.82, to: 0.99}
  core: {from: 0.35, to: 0.9}
  shift: {from: 2, to: 12, scale: log}
  hub_pairs: {from: 0, to: 2}
target:
  files: [data/novels/*.csv]
  observables: [aspl, edges, clustering, degrees]
fit: {}
seed: 1
