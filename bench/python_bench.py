"""What the Python package adds to the kernel's time."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from row import Row, chosen
from timing import BENCH, NETFIT

sys.path.insert(0, str(NETFIT.parent / "python"))
import netfit  # noqa: E402

ULYSSES = Path(os.environ.get("NETFIT_DATA", BENCH.parents[1] / "shared" / "data"),
               "texts", "en-joyce-ulysses.txt")
ROUNDS, REPEATS = 15, 7


def ulysses() -> NDArray[np.int64]:
    with tempfile.TemporaryDirectory() as scratch:
        netfit.measure_text(ULYSSES, sizes=10, edges=Path(scratch, "edges.csv"))
        words = pd.read_csv(Path(scratch, "edges.csv"), dtype=str, na_filter=False).to_numpy()
    return np.array(pd.factorize(words[:, :2].ravel())[0], np.int64).reshape(-1, 2)


def beside_kernel(row: Row, edges: NDArray[np.int64], observe: str) -> None:
    """In turns. Each call has a new thread, as in time_measure, and so includes all set-up."""
    def call() -> tuple[float, float]:
        began = time.perf_counter()
        aspl = netfit.measure_graph(edges, observe=observe, threads=1)["aspl"]
        return time.perf_counter() - began, aspl

    text = "".join(f"{one} {other}\n" for one, other in edges.tolist())
    ratios = []
    for _ in range(ROUNDS):
        value, *seconds = subprocess.check_output([NETFIT.parent / "bench" / "time_measure", observe],
                                                  input=text, text=True).split()
        ours = []
        for _ in range(REPEATS):
            with ThreadPoolExecutor(1) as thread:
                took, aspl = thread.submit(call).result()
            ours.append(took)
            row.agree &= aspl == float(value)
        ratios.append(statistics.median(ours) / statistics.median(map(float, seconds)))
    row.value = statistics.median(ratios)
    row.print()


def main() -> None:
    if not ULYSSES.exists():
        print(f"skipping Ulysses: no {ULYSSES}; set NETFIT_DATA", file=sys.stderr)
        return
    edges = ulysses()
    for name, what in [("aspl", "L"), ("all", "all observables")]:
        if chosen(name):
            work = f"measure_graph of Ulysses as an array, {what}, over the kernel's time"
            beside_kernel(Row(name, work, 0, "×", floor=1.2, at_most=True), edges, name)


if __name__ == "__main__":
    main()
