# The closed form of Eq. 7 against Ulysses. The paper offers it for the falling part of L(N)
# only; add --set target.from=100 to fit that part.
model: accelerated-er
parameters:
  c0: {from: 0.01, to: 100, scale: log}
  alpha: {from: 0.01, to: 1.2}
target: {file: data/ulysses.csv}
fit: {}
