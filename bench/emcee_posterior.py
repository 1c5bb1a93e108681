"""The baseline of posterior/hep-th: emcee on a vectorised NumPy likelihood.

usage: python3 emcee_posterior.py TARGET.csv STEPS SEED

It samples the posterior of fitting/hep-th-posterior.yaml, and prints as JSON the means and standard
deviations of k0, a and b, the least effective size, and the seconds. It is given the optimum to
start from, and neither its start nor its burn-in is timed.
"""

import json
import sys
import time

import emcee
import numpy as np
from numpy_sweep import Array, read_target, shares_by_matrix

WALKERS, BURN_IN = 32, 300
# Of ln k0, a and b.
LOW, HIGH = np.array([np.log(0.1), 0.01, 0]), np.array([np.log(1000), 0.99, 100])
OPTIMUM = np.array([np.log(61.45), 0.4093, 11.48])


def main() -> None:
    edges, observed, papers = read_target(sys.argv[1])

    def log_posterior(points: Array) -> Array:
        log_k0, a, b = np.clip(points, LOW, HIGH).T
        means = papers * shares_by_matrix(edges, np.exp(log_k0), a, b)
        inside = ((points >= LOW) & (points <= HIGH)).all(axis=1)
        return np.where(inside, observed @ np.log(means) - means.sum(axis=0), -np.inf)

    np.random.seed(int(sys.argv[3]))
    sampler = emcee.EnsembleSampler(WALKERS, 3, log_posterior, vectorize=True)
    state = sampler.run_mcmc(OPTIMUM * (1 + 0.005 * np.random.randn(WALKERS, 3)), BURN_IN)
    sampler.reset()
    began = time.perf_counter()
    sampler.run_mcmc(state, int(sys.argv[2]))
    seconds = time.perf_counter() - began
    draws = sampler.get_chain(flat=True).copy()
    draws[:, 0] = np.exp(draws[:, 0])
    print(json.dumps({"mean": list(draws.mean(axis=0)), "sd": list(draws.std(axis=0)), "seconds": seconds,
                      "ess": len(draws) / sampler.get_autocorr_time(tol=0).max()}))


if __name__ == "__main__":
    main()
