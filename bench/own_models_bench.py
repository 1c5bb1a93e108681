"""A user's own models beside the built-in ones, and beside a bare pipe."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import h5py
import numpy as np
from row import Row, chosen
from timing import BENCH, NETFIT, timed

TARGET = BENCH.parent / "fitting" / "data" / "hep-th-2003.csv"
HYBRID_RULES = {"internal_edges": "c0 * t^alpha", "attachment": "k", "chain": "min(1, p0 * t^-mu)"}
TASKS = 200_000
TRIVIAL = """\
import json, sys
for line in sys.stdin:
    print(json.dumps({"y": json.loads(line)["parameters"]["a"]}), flush=True)
"""
# Writes a task and waits for its answer, as a worker does, but does nothing else.
BARE_PIPE = r"""
#include <unistd.h>
#include <cstdio>
#include <cstdlib>
int main(int, char** words) {
  int in[2], out[2];
  if (pipe(in) != 0 || pipe(out) != 0) return 1;
  if (fork() == 0) {
    dup2(in[0], 0), dup2(out[1], 1), close(in[1]);
    execvp(words[2], words + 2);
  }
  char line[256];
  for (int task = 0, tasks = atoi(words[1]); task < tasks; ++task) {
    dprintf(in[1], "{\"parameters\": {\"a\": %.17g}, \"seed\": 0}\n", task / (tasks - 1.0));
    for (long got = 0; got == 0 || line[got - 1] != '\n';) {
      if ((got = read(out[0], line, sizeof line)) <= 0) return 1;
    }
  }
}
"""


def sweep(folder: Path, study: dict[str, object], column: str) -> tuple[float, list[float]]:
    """The least seconds of three runs on one thread, and a column of the summary."""
    (folder / "study.yaml").write_text(json.dumps(study))
    seconds = []
    for _ in range(3):
        shutil.rmtree(folder / "out", ignore_errors=True)
        seconds.append(timed(NETFIT, "run", folder / "study.yaml", "--out", folder / "out",
                             "--threads", 1, "--no-report").seconds)
    with h5py.File(folder / "out" / "results.h5") as file:
        return min(seconds), list(file[f"summary/{column}"][:])


def beside_built_in(folder: Path, row: Row, base: str, rules: dict[str, str], column: str,
                    study: dict[str, object]) -> None:
    row.value, own = sweep(folder, {"model": {"base": base, "rules": rules}, **study}, column)
    row.baseline_value, built_in = sweep(folder, {"model": base, **study}, column)
    row.baseline = f"built-in {base}"
    row.agree = bool(np.allclose(own, built_in, rtol=1e-8, atol=0))
    row.print()


def hybrid(folder: Path) -> None:
    row = Row("hybrid", "hybrid by rules: 10,000 networks of 1,000 nodes, edges only", 0, floor=1 / 1.5)
    beside_built_in(folder, row, "hybrid", HYBRID_RULES, "edges", {
        "parameters": {"c0": {"from": 0.01, "to": 0.05, "points": 500}, "alpha": 1, "mu": 0.075, "p0": 1},
        "sizes": [10, 100, 1000], "observe": ["edges"], "replicates": 20})


def death(folder: Path) -> None:
    row = Row("death", "a formula death rate: 65,536 points with a free gamma, scored", 0, floor=1 / 3)
    beside_built_in(folder, row, "live-dead", {"death": "b / (k + 1)^gamma"}, "loss", {
        "parameters": {"k0": {"from": 1, "to": 1000, "scale": "log"}, "a": {"from": 0.05, "to": 0.95},
                       "b": {"from": 1, "to": 100, "scale": "log"}, "gamma": {"from": 0.3, "to": 2}},
        "sweep": {"design": "sobol", "points": 65536},
        "target": {"file": str(TARGET), "population": "both"}})


def program(folder: Path) -> None:
    (folder / "trivial.py").write_text(TRIVIAL)
    seconds, answers = sweep(folder, {
        "model": {"program": ["python3", "trivial.py"], "gives": ["y"]},
        "parameters": {"a": {"from": 0, "to": 1, "points": TASKS}}}, "y")
    subprocess.run([os.environ.get("CXX", "c++"), "-O2", "-x", "c++", "-", "-o", folder / "pipe"],
                   input=BARE_PIPE, text=True, check=True)
    alone = min(timed(folder / "pipe", TASKS, "python3", folder / "trivial.py").seconds for _ in range(3))
    Row("program", f"{TASKS:,} tasks of a trivial Python program, stored", seconds,
        baseline="the program alone on a pipe", baseline_value=alone, floor=0.5,
        agree=bool(np.allclose(answers, np.linspace(0, 1, TASKS)))).print()


if __name__ == "__main__":
    for benchmark in (hybrid, death, program):
        if chosen(benchmark.__name__):
            with tempfile.TemporaryDirectory() as scratch:
                benchmark(Path(scratch))
