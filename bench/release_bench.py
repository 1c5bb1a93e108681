"""This tree beside release 0.1.0: kernels, a sweep, memory and fits."""

import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from baseline import Baseline
from row import Row, chosen
from timing import BENCH, NETFIT, by_turns, run_afresh, timed

OLD = Baseline(NETFIT.parent)
DATA = Path(os.environ.get("NETFIT_DATA", BENCH.parent.parent / "shared" / "data"))
ULYSSES = DATA / "texts" / "en-joyce-ulysses.txt"
NOVELS = ["ulysses", "anna-karenina", "der-zauberberg", "don-quijote", "la-cousine-bette",
          "ogniem-i-mieczem"]
FIT_ROUNDS = 3


def numbered(table: str) -> str:
    """The edges of a CSV table, with the nodes numbered as they appear."""
    numbers: dict[str, int] = {}
    return " ".join(str(numbers.setdefault(label, len(numbers)))
                    for line in table.splitlines()[1:] for label in line.split(","))


def beside_release(row: Row, edges: str, observable: str = "aspl") -> None:
    values = set()
    seconds: dict[Path, list[float]] = {NETFIT.parent / "bench" / "time_measure": [],
                                        OLD.time_measure: []}
    for program in 4 * list(seconds):
        value, *times = subprocess.check_output([program, observable], input=edges,
                                                text=True).split()
        values.add(value)
        seconds[program] += map(float, times)
    row.value, row.baseline_value = (statistics.median(each) for each in seconds.values())
    row.baseline, row.agree = "0.1.0", len(values) == 1
    row.print()


def ulysses(folder: Path) -> None:
    if not ULYSSES.exists():
        print(f"skipping Ulysses: no {ULYSSES}; set NETFIT_DATA", file=sys.stderr)
        return
    timed(NETFIT, "measure", "text", ULYSSES, "--edges", folder / "edges.csv")
    edges = numbered((folder / "edges.csv").read_text(encoding="utf-8"))
    if chosen("ulysses"):
        beside_release(Row("ulysses", "exact L of Ulysses", 0, floor=1.3, target=2.5), edges)
    if chosen("clustering"):
        beside_release(Row("clustering", "clustering of Ulysses", 0), edges, "clustering")


def near_chain() -> None:
    grown = timed(NETFIT, "grow", "hybrid", "c0=0", "alpha=1", "mu=0.002", "--size", 10_000)
    beside_release(Row("near-chain", "exact L of hybrid c0=0 mu=0.002", 0, floor=2, target=5),
                   grown.output.decode())


def hybrid_sweep(folder: Path) -> None:
    study = BENCH.parent / "sweeps" / "hybrid.yaml"
    outs = {NETFIT: folder / "new", OLD.netfit: folder / "old"}
    new, old = by_turns(lambda: run_afresh(study, outs[NETFIT], 2).seconds,
                        lambda: run_afresh(study, outs[OLD.netfit], 2, OLD.netfit).seconds)
    tables = {tuple(timed(netfit, "export", out, table).output
                    for table in ("summary", "replicates")) for netfit, out in outs.items()}
    Row("hybrid", "sweeps/hybrid.yaml, 2 ranks, same bytes", new, baseline="0.1.0",
        baseline_value=old, floor=1.3, target=2, agree=len(tables) == 1).print()


def peak_memory() -> None:
    new, old = (timed(netfit, "eval", "hybrid", "m=3", "c0=0.53", "alpha=0.65", "mu=0.03",
                      "--sizes", 100_000, "--replicates", 1, "--threads", 1)
                for netfit in (NETFIT, OLD.netfit))
    Row("memory", "peak memory to grow fitted hybrid to N = 100,000 and find its exact L",
        new.peak_megabytes, "MB", baseline="0.1.0", baseline_value=old.peak_megabytes, floor=1,
        target=2, agree=new.output == old.output).print()


def rms_of(out: Path) -> str:
    found = re.search(r"^rms: (\S+)", (out / "fit.yaml").read_text(), re.MULTILINE)
    return f"{float(found[1]):.2%}" if found else "unknown"


def fit_as_released(novel: str, folder: Path) -> float:
    return run_afresh(OLD.source / "fitting" / f"{novel}.yaml", folder / "old", 2,
                      OLD.netfit).seconds


def fit_novel(novel: str, folder: Path) -> float:
    """Each program runs the study that it ships. Returns what 0.1.0 took."""
    finished = []

    def fit() -> float:
        usage = run_afresh(BENCH.parent / "fitting" / f"{novel}.yaml", folder / "new", 2)
        finished.append(usage.finished)
        return usage.seconds

    new, old = by_turns(fit, lambda: fit_as_released(novel, folder), FIT_ROUNDS)
    Row(f"fit-{novel}",
        f"hybrid fit, 2 ranks; rms {rms_of(folder / 'new')}, was {rms_of(folder / 'old')}",
        new, baseline="0.1.0", baseline_value=old, floor=1.5, target=4, agree=all(finished)).print()
    return old


def fit_jointly(old_ulysses: float | None, folder: Path) -> None:
    study = folder / "novels.yaml"
    shipped = (BENCH.parent / "fitting" / study.name).read_text()
    study.write_text(shipped.replace("clustering, degrees]", "clustering]"))
    (folder / "data").symlink_to(BENCH.parent / "fitting" / "data")
    old = old_ulysses or fit_as_released("ulysses", folder)
    new = run_afresh(study, folder / "new", 2)
    Row("novels", "six novels fitted jointly to L, edges and clustering, 2 ranks", new.seconds,
        baseline="0.1.0, Ulysses alone", baseline_value=old, floor=0.25, target=1,
        agree=new.finished).print()


def main() -> None:
    with tempfile.TemporaryDirectory(dir=NETFIT.parent) as scratch:
        folder = Path(scratch)
        if chosen("ulysses") or chosen("clustering"):
            ulysses(folder)
        if chosen("near-chain"):
            near_chain()
        if chosen("hybrid"):
            hybrid_sweep(folder)
        if chosen("memory"):
            peak_memory()
        released = {novel: fit_novel(novel, folder) for novel in NOVELS if chosen(f"fit-{novel}")}
        if chosen("novels"):
            fit_jointly(released.get("ulysses"), folder)


if __name__ == "__main__":
    main()
