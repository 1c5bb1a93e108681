#!/usr/bin/env python3
"""Prints the tables of docs/findings.md, and draws its pictures into docs/images.

Usage: scripts/findings.py NOVELS HEP_TH
These are the finished runs of fitting/novels.yaml and fitting/hep-th-joint.yaml.
$NETFIT is the program (build/netfit).
"""

import csv
import math
import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COLOURS = ["#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#555555"]
Row = dict[str, str]


def exported(run: str, table: str) -> list[Row]:
    program = os.environ.get("NETFIT", str(ROOT / "build" / "netfit"))
    return list(csv.DictReader(subprocess.check_output([program, "export", run, table], text=True).splitlines()))


def where(rows: Iterable[Row], **cells: str) -> list[Row]:
    return [row for row in rows if cells.items() <= row.items()]


def groups(rows: list[Row], column: str) -> dict[str, list[Row]]:
    return {name: where(rows, **{column: name}) for name in dict.fromkeys(row[column] for row in rows)}


def rms(rows: Iterable[Row]) -> str:
    squares = [math.log(float(row["model"]) / float(row["observed"])) ** 2 for row in rows]
    return f"{math.sqrt(sum(squares) / len(squares)):.1%}"


def print_errors(residuals: list[Row]) -> None:
    for novel, rows in groups(residuals, "target").items():
        clustering, largest = (
            [row for row in where(rows, quantity=name) if float(row["at"]) >= 100]
            for name in ("clustering", "max_degree")
        )
        bins = [row for row in where(rows, quantity="degrees") if float(row["observed"]) >= 30]
        parts = (where(rows, quantity="aspl"), where(rows, quantity="edges"), clustering, bins, largest)
        print("|", " | ".join([novel, *map(rms, parts)]), "|")


def print_parameters(parameters: list[Row]) -> None:
    for novel, rows in groups(parameters, "target").items():
        cells = ("{:.3g} ({:.3g} to {:.3g})".format(*(float(row[c]) for c in ("value", "low", "high"))) for row in rows)
        print("|", " | ".join([novel, *cells]), "|")


def panel(settings: str, series: dict[str, list[Row]], using: str) -> str:
    """Data as points and the model as lines. `using` has a place for the column of either."""
    plots, blocks = [], []
    for (name, rows), colour in zip(series.items(), COLOURS):
        lines = (" ".join(row[c] for c in ("from", "to", "observed", "model")) for row in rows)
        blocks += ["\n".join([*lines, "e"])] * 2
        plots.append(f"'-' using {using.format('$3')} pt 7 ps 0.45 lc '{colour}' title '{name}'")
        plots.append(f"'-' using {using.format('$4')} with lines lw 1.3 lc '{colour}' notitle")
    return "\n".join(["reset; set logscale x; unset key; set tics nomirror; set border 3", settings,
                      "plot " + ", ".join(plots), *blocks])


def draw(name: str, size: str, layout: str, panels: list[str]) -> None:
    head = f"set terminal svg size {size} font 'sans,12' background 'white'\nset multiplot layout {layout}"
    picture = subprocess.check_output(["gnuplot"], input="\n".join([head, *panels, "unset multiplot\n"]), text=True)
    (ROOT / "docs" / "images" / name).write_text(picture)


def draw_novels(residuals: list[Row]) -> None:
    def of(quantity: str) -> dict[str, list[Row]]:
        return groups(where(residuals, quantity=quantity), "target")

    degrees = {
        novel: [row for row in rows if float(row["at"]) == 10_000 and float(row["observed"]) >= 1]
        for novel, rows in of("degrees").items()
    }
    per_degree = "set logscale y; set xlabel 'degree'; set ylabel 'nodes of each degree, at N = 10,000'"
    draw("novels.svg", "900,640", "2,2", [
        panel("set key top right; set xlabel 'N'; set ylabel 'L'", of("aspl"), "1:({})"),
        panel("set xlabel 'N'; set ylabel 'edges / N'", of("edges"), "1:({}/$1)"),
        panel("set xlabel 'N'; set ylabel 'clustering'", of("clustering"), "1:({})"),
        panel(per_degree, degrees, "(sqrt($1*$2)):({}/($2-$1+1))"),
    ])


def draw_hep_th(residuals: list[Row]) -> None:
    cited = [row for row in residuals if float(row["from"]) > 0]
    series = {name: where(cited, quantity=name) for name in ("live", "dead")}
    axes = "set key; set logscale y; set yrange [1e-3:]; set xlabel 'citations k'; set ylabel 'papers with k citations'"
    draw("hep-th-joint.svg", "560,380", "1,1", [panel(axes, series, "(sqrt($1*$2)):({}/($2-$1+1))")])


def main(novels: str, hep_th: str) -> None:
    residuals = exported(novels, "residuals")
    print_errors(residuals)
    print_parameters(exported(novels, "parameters"))
    draw_novels(residuals)
    draw_hep_th(exported(hep_th, "residuals"))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
