#!/usr/bin/env python3
"""Samples the posteriors of data drawn from known parameters, and ranks each truth among the draws.

If a posterior is right, the ranks are uniform. The rank `region` is that of the truth's distance
from the centre, as the draws' covariance measures it. Needs NumPy and PyYAML. Prints CSV: the
posteriors that converged, those whose 95% interval or region holds the truth, and the ranks in each
tenth with their chi-square, which has 9 degrees of freedom. For texts, the table of
calibrate.py follows, from the same fits. Running it again resumes.
"""

import argparse
import io
from pathlib import Path
from typing import Any

import numpy as np
from calibrate import CITATION_TRUTHS, HEADER, ROOT, TEXT_RANGES, TEXT_TRUTHS, Bench, Study, Truth


def ranks_of(truth: Truth, samples: str, ranges: Study) -> list[float]:
    table: Any = np.genfromtxt(io.StringIO(samples), delimiter=",", names=True)
    points = np.array([np.append(table[name], value) for name, value in truth.items()])
    logarithmic = [ranges[name].get("scale") == "log" for name in truth]
    points[logarithmic] = np.log(points[logarithmic])
    offsets = points - points.mean(axis=1, keepdims=True)
    distances = (offsets * np.linalg.solve(np.cov(points), offsets)).sum(axis=0)
    return [float(np.mean(row[:-1] < row[-1])) for row in (*points, distances)]


def report(bench: Bench, case: str, study: Study, truths: list[Truth], tables: list[str]) -> None:
    fits = bench.fit_all(case, study, truths, tables)
    truths = [{name: value for name, value in truth.items() if name not in bench.fixed} for truth in truths]
    ranks = np.array([
        ranks_of(truth, bench.netfit("export", bench.out / case / f"fit-{i}", "samples"), study["parameters"])
        for i, truth in enumerate(truths) if fits[i]["status"] == "converged"])
    for name, column in zip([*truths[0], "region"], ranks.T):
        held = np.sum(column < 0.95 if name == "region" else abs(column - 0.5) < 0.475)
        tenths = np.histogram(column, 10, (0, 1))[0]
        chi_square = np.sum((tenths - tenths.mean()) ** 2) / tenths.mean()
        print(f"{case},{name},{len(fits)},{len(column)},{held},{' '.join(map(str, tenths))},{chi_square:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--netfit", type=Path, default=ROOT / "build" / "netfit")
    parser.add_argument("--out", type=Path, default=Path("results/posterior-calibration"))
    parser.add_argument("--histograms", type=int, default=0, help="of live-dead, with truths from the prior")
    parser.add_argument("--texts", type=int, default=0, help="of pitman-yor, in 25 pieces")
    parser.add_argument("--largest-size", type=int, default=1000)
    parser.add_argument("--effort", type=float, default=1, help="fit.effort for texts")
    parser.add_argument("--fix", default="", help="the parameters of texts that the fits are told")
    parser.add_argument("--seed", type=int, default=2024)
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    bench = Bench(args.netfit, args.out, np.random.RandomState(args.seed), args.fix.split(","))
    fit = {"starts": 1, "posterior": {"draws": 6400}}

    print("case,parameter,fits,converged,held,tenths,chi_square")
    if truths := [bench.draw_truth(CITATION_TRUTHS) for _ in range(args.histograms)]:
        ranges = {name: {"from": low, "to": high, "scale": "log"} for name, (low, high) in CITATION_TRUTHS.items()}
        study = {"model": "live-dead", "parameters": ranges, "target": {}, "fit": fit}
        report(bench, "histogram", study, truths, [bench.histogram(truth) for truth in truths])
    truths, tables = [], []
    for _ in range(args.texts):
        truths.append(bench.draw_truth(TEXT_TRUTHS))
        tables.append(bench.text(truths[-1], f"10:{args.largest_size}:5", 15 * args.largest_size))
    if truths:
        study = {"model": "pitman-yor", "parameters": TEXT_RANGES, "fit": {"posterior": True, "effort": args.effort},
                 "target": {"observables": ["aspl", "edges", "clustering"]}}
        report(bench, "text", study, truths, tables)
        print(f"\n{HEADER}")
        bench.report("text", study, truths, tables)


if __name__ == "__main__":
    main()
