"""Release 0.1.0, built from the history into BUILD/baseline and kept there."""

import os
import subprocess
import sys
from pathlib import Path

BENCH = Path(__file__).resolve().parent
COMMIT = "fded8ad"
EXTRA_TARGET = f"""
add_executable(time_measure "{BENCH}/time_measure.cpp")
target_link_libraries(time_measure PRIVATE netfit_graph)
"""


def cmake_build(source: Path, folder: Path, options: list[str], targets: list[str]) -> None:
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(len(os.sched_getaffinity(0))))
    for step in (["-S", str(source), "-B", str(folder), *options],
                 ["--build", str(folder), "--parallel", jobs, "--target", *targets]):
        if subprocess.run(["cmake", *step], stdout=sys.stderr, check=False).returncode != 0:
            sys.exit("bench/run: the build failed; docs/performance.md lists what it needs")


class Baseline:
    def __init__(self, build: Path) -> None:
        self.source = build / "baseline" / "source"
        self.build = build / "baseline" / "build"
        self.ready_made = os.environ.get("NETFIT_BASELINE")
        self.netfit = Path(self.ready_made).resolve() if self.ready_made else self.build / "netfit"
        self.time_measure = self.build / "time_measure"

    def make(self) -> None:
        if not self.source.exists():
            self.unpack()
        targets = ["time_measure"] if self.ready_made else ["time_measure", "netfit"]
        cmake_build(self.source, self.build, [], targets)

    def unpack(self) -> None:
        archive = subprocess.run(["git", "archive", COMMIT], cwd=BENCH.parent,
                                 stdout=subprocess.PIPE, check=False)
        if archive.returncode != 0:
            sys.exit(f"bench/run: the baseline needs commit {COMMIT}; use a full clone")
        partial = self.source.with_suffix(".partial")
        partial.mkdir(parents=True, exist_ok=True)
        subprocess.run(["tar", "-x", "-C", partial], input=archive.stdout, check=True)
        with (partial / "CMakeLists.txt").open("a") as lists:
            lists.write(EXTRA_TARGET)
        partial.rename(self.source)
