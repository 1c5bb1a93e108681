"""Whole sweeps under mpirun: their speed, memory, resuming and use of two cores."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import h5py
import numpy as np
from row import Row, chosen
from timing import BENCH, NETFIT, by_turns, run, run_afresh, timed

TARGET = BENCH.parent / "fitting" / "data" / "hep-th-2003.csv"
HYBRID = BENCH.parent / "sweeps" / "hybrid.yaml"
# Otherwise NumPy spends most of its time faulting in the pages of its temporary arrays.
KEEP_FREED_MEMORY = ["MALLOC_TRIM_THRESHOLD_=1000000000", "MALLOC_MMAP_THRESHOLD_=30000000"]
SIDE = 100
NUMPY_CHUNKS = {"matrix": [32, 128, 512], "loop": [8192, 16384, 32768, 65536]}
NUMPY_TRIAL_SIDE = {"matrix": 40, "loop": 80}


def grid_study(folder: Path, k0_points: int) -> Path:
    study = folder / f"grid-{k0_points}.yaml"
    shutil.copy(TARGET, folder)
    study.write_text(f"""\
model: live-dead
parameters:
  k0: {{from: 1, to: 1000, points: {k0_points}, scale: log}}
  a: {{from: 0.05, to: 0.95, points: {SIDE}}}
  b: {{from: 1, to: 100, points: {SIDE}, scale: log}}
target: {{file: {TARGET.name}, population: live}}
""")
    return study


def numpy_seconds(method: str, side: int, chunk: int, out: Path) -> float:
    """Two workers and a master that mostly sleeps."""
    return timed("env", *KEEP_FREED_MEMORY, "mpirun", "--oversubscribe", "-n", 3, sys.executable,
                 "-B", "-m", "mpi4py.futures", BENCH / "numpy_sweep.py", method, TARGET, side,
                 chunk, out).seconds


def million(folder: Path, name: str, method: str) -> None:
    out, peer = folder / "million", folder / "peer.npy"
    chunk = min(NUMPY_CHUNKS[method],
                key=lambda size: numpy_seconds(method, NUMPY_TRIAL_SIDE[method], size, peer))
    seconds, baseline = by_turns(lambda: run_afresh(grid_study(folder, SIDE), out, 2).seconds,
                                 lambda: numpy_seconds(method, SIDE, chunk, peer))
    with h5py.File(out / "results.h5") as file:
        agree = np.allclose(file["summary/loss"][:], np.load(peer)[:, 3], rtol=1e-8, atol=0)
    Row(name, "a million live-dead points scored and stored, 2 ranks", seconds,
        baseline=f"mpi4py.futures, NumPy {method}, chunks of {chunk}", baseline_value=baseline,
        floor=4, target=10, agree=bool(agree)).print()


def ten_million(folder: Path) -> None:
    out, study = folder / "large", grid_study(folder, 10 * SIDE)
    runs = []

    def run_large() -> float:
        runs.append(run_afresh(study, out, 2))
        return runs[-1].seconds

    small, large = by_turns(lambda: run_afresh(grid_study(folder, SIDE), out, 2).seconds,
                            run_large, rounds=3)
    again = run(study, out, 2)
    # Without its output, the run must look up every point and write all tables, as after a kill
    # just before the end.
    (out / "results.h5").unlink()
    resumed = run(study, out, 2)
    with h5py.File(out / "results.h5") as file:
        agree = len(file["summary/loss"]) == 10 * SIDE**3
    peak = max(each.peak_megabytes for each in (*runs, resumed))
    Row("ten-million", "ten million points: the master's peak memory", peak, "MB", floor=500,
        at_most=True, agree=agree).print()
    Row("ten-million", "their time", large).print()
    Row("ten-million", "their time over that of one million", large / small, "×",
        floor=12, at_most=True).print()
    Row("ten-million", "resumed with all stored, to the finished results.h5", resumed.seconds).print()
    Row("ten-million", "run again when finished", again.seconds).print()


def two_ranks(folder: Path) -> None:
    outs = {ranks: folder / f"on-{ranks}" for ranks in (1, 2)}
    # Single rounds scatter by more than lies between the floor and the best that can be.
    both, one = by_turns(lambda: run_afresh(HYBRID, outs[2], 2).seconds,
                         lambda: run_afresh(HYBRID, outs[1], 1).seconds, rounds=15)
    tables = {subprocess.check_output([NETFIT, "export", out]) for out in outs.values()}
    Row("two-ranks", "sweeps/hybrid.yaml, mpirun -n 2", both, baseline="mpirun -n 1",
        baseline_value=one, floor=1.8, target=1.95, agree=len(tables) == 1).print()


def main() -> None:
    # Beside the program, since the system's temporary folder may be in memory.
    with tempfile.TemporaryDirectory(dir=NETFIT.parent) as scratch:
        # The weaker baseline takes long, so it runs only when named.
        if "million" in sys.argv:
            million(Path(scratch), "million", "matrix")
        if chosen("million-tuned"):
            million(Path(scratch), "million-tuned", "loop")
        if chosen("ten-million"):
            ten_million(Path(scratch))
        if chosen("two-ranks"):
            two_ranks(Path(scratch))


if __name__ == "__main__":
    main()
