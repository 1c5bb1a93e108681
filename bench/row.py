"""What a benchmark script tells bench/run. row.hpp is the same for C++."""

import sys
from dataclasses import astuple, dataclass


@dataclass
class Row:
    name: str  # one word, by which the row is chosen
    work: str
    value: float  # netfit's figure
    unit: str = "s"
    baseline: str = ""  # if named, the row is judged by baseline_value / value, else by value
    baseline_value: float = 0
    floor: float = 0  # 0 for none
    target: float = 0
    at_most: bool = False  # the floor and the target are upper limits
    agree: bool = True  # whether the answers were right

    def print(self) -> None:
        *fields, at_most, agree = astuple(self)
        print("row", *fields, int(at_most), int(agree), sep="\t", flush=True)

    @staticmethod
    def parse(line: str) -> "Row":
        _, name, work, value, unit, baseline, peer, floor, target, at_most, agree = line.split("\t")
        return Row(name, work, float(value), unit, baseline, float(peer), float(floor),
                   float(target), bool(int(at_most)), bool(int(agree)))


def chosen(name: str) -> bool:
    """Whether the command line names this row, or none."""
    return len(sys.argv) < 2 or name in sys.argv[1:]
