#!/usr/bin/env python3
"""Fits data drawn from known parameters, and counts how often the 95% intervals hold them.

Needs NumPy and PyYAML. Prints CSV. Running it again with the same --out resumes.
"""

import argparse
import csv
import io
import subprocess
from pathlib import Path

import numpy as np
import yaml

ROOT = Path(__file__).resolve().parents[1]
PAPERS = 27770
CITATION_TRUTH = {"k0": 61.45, "a": 0.4093, "b": 11.48}
WORD_TRUTH = {"m": 2, "c0": 0.05, "alpha": 1.0, "mu": 0.075}
PIECES = 25
LARGEST_K = 200_000


def netfit(program: Path, *args: object) -> str:
    done = subprocess.run([str(program), *map(str, args)], stdout=subprocess.PIPE, text=True)
    # Status 3 is a fit that did not converge, which counts as a miss.
    if done.returncode not in (0, 3):
        raise SystemExit(done.returncode)
    return done.stdout


def paper_shares(k0: float, a: float, b: float) -> list[float]:
    """L_0, D_0, L_1, D_1, ... from the rate equations, apart from netfit's own solution."""
    shares, inflow = [], 1.0
    for k in range(LARGEST_K + 1):
        live = inflow / (1 + a * (k + k0) + b / (k + 1))
        shares += [live, live * b / (k + 1)]
        inflow = a * (k + k0) * live
    return shares


def draw_histograms(count: int, seed: int) -> list[str]:
    shares = np.array(paper_shares(**CITATION_TRUTH))
    generator = np.random.RandomState(seed)  # NumPy keeps this stream fixed
    tables = []
    for _ in range(count):
        papers = generator.multinomial(PAPERS, shares / shares.sum()).reshape(-1, 2)
        papers[0] = [0, papers[0].sum()]
        rows = [f"{k},{papers[k, 0]},{papers[k, 1]}\n" for k in np.flatnonzero(papers.sum(axis=1))]
        tables.append("k,live,dead\n" + "".join(rows))
    return tables


def draw_curves(program: Path, folder: Path, count: int, seed: int, largest: int) -> list[str]:
    study = {
        "model": "hybrid",
        "parameters": WORD_TRUTH,
        "sizes": {"from": 10, "to": largest, "per_decade": 5},
        "observe": ["aspl"],
        "replicates": count * PIECES,
        "seed": seed,
    }
    (folder / "truth.yaml").write_text(yaml.safe_dump(study))
    netfit(program, "run", folder / "truth.yaml", "--results", folder, "--no-report")
    tables = ["piece,n,aspl\n"] * count
    for row in csv.DictReader(io.StringIO(netfit(program, "export", folder / "truth", "replicates"))):
        curve, piece = divmod(int(row["replicate"]), PIECES)
        tables[curve] += f"{piece},{row['n']},{row['aspl']}\n"
    return tables


def fit_all(program: Path, folder: Path, study: str, tables: list[str], *options: str) -> list[Path]:
    """Fits each table with a shipped study's ranges. Returns the runs' folders."""
    settings = yaml.safe_load((ROOT / "fitting" / study).read_text())
    studies = []
    for number, table in enumerate(tables):
        (folder / f"{number}.csv").write_text(table)
        settings.update(target={"file": f"{number}.csv"}, seed=number + 1)
        studies.append(folder / f"fit-{number}.yaml")
        studies[-1].write_text(yaml.safe_dump(settings))
    for first in range(0, len(studies), 50):
        batch = studies[first : first + 50]
        netfit(program, "run", *batch, "--results", folder, "--no-report", *options)
    return [path.with_suffix("") for path in studies]


def print_coverage(case: str, truth: dict[str, float], runs: list[Path]) -> None:
    fits = [yaml.safe_load((run / "fit.yaml").read_text()) for run in runs]
    converged = [fit for fit in fits if fit["status"] == "converged"]
    for name, value in truth.items():
        intervals = [fit["intervals"][name] for fit in converged]
        held = sum(low <= value <= high for low, high in intervals)
        low, high = np.median(intervals, axis=0)
        print(f"{case},{name},{value},{len(fits)},{len(converged)},{held},{low:.4g},{high:.4g}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--netfit", type=Path, default=ROOT / "build" / "netfit")
    parser.add_argument("--out", type=Path, default=Path("results/calibration"))
    parser.add_argument("--histograms", type=int, default=200)
    parser.add_argument("--curves", type=int, default=20)
    parser.add_argument("--largest-size", type=int, default=1000)
    parser.add_argument("--effort", default="1", help="fit.effort for the curves")
    parser.add_argument("--seed", type=int, default=2024)
    args = parser.parse_args()

    def folder(case: str) -> Path:
        path: Path = args.out / case
        path.mkdir(parents=True, exist_ok=True)
        return path

    print("case,parameter,truth,fits,converged,held,median_low,median_high")
    if args.histograms:
        tables = draw_histograms(args.histograms, args.seed)
        for loss in ("poisson", "log"):
            runs = fit_all(args.netfit, folder(loss), "hep-th.yaml", tables, f"--set=fit.loss={loss}")
            print_coverage(loss, CITATION_TRUTH, runs)
    if args.curves:
        tables = draw_curves(args.netfit, folder("curve"), args.curves, args.seed, args.largest_size)
        effort = f"--set=fit.effort={args.effort}"
        runs = fit_all(args.netfit, folder("curve"), "ulysses.yaml", tables, effort)
        print_coverage("curve", WORD_TRUTH, runs)


if __name__ == "__main__":
    main()
