# The three figures that "Live and Dead Nodes" prints for the SPIRES theory papers of October 2003.
# They are all that we have of that data set: this is no fit to its histograms.
model: live-dead
parameters:
  k0: {from: 0.1, to: 1000, scale: log}
  a: {from: 0.01, to: 0.99}
  b: {from: 0, to: 100}
target:
  observed_live_fraction: 0.27
  observed_mean_live: 34.1
  observed_mean_dead: 4.5
  papers: 275665
fit: {}
