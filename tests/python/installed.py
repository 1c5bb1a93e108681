"""installed.py [PREFIX] uses an installed netfit, in an empty folder and with no file of the source."""

import os
import sys
import tempfile
from pathlib import Path

import netfit
import pandas as pd

LINE = """\
import netfit
import numpy as np

netfit.serve(lambda parameters, seed, size, x: {"y": parameters["a"] + parameters["b"] * np.array(x)})
"""


def check(prefix):
    study = netfit.shipped("fitting/hep-th.yaml")
    for path in (Path(netfit.__file__), study):
        assert prefix.resolve() in path.resolve().parents, path

    netfit.run(study, ranks=2)
    run = netfit.load("results/hep-th")
    assert abs(run.fit["sum_of_squares"] - 18.0282) < 1e-4
    assert abs(run.table("parameters").set_index("name").value["k0"] - 61.45) < 0.3
    assert "<iframe" in run._repr_html_()

    Path("line.py").write_text(LINE)
    # By the normal equations, a = 1.1 and b = 2.1.
    data = pd.DataFrame({"x": [0, 1, 2, 3], "y": [1, 3, 6, 7]})
    model = {"program": [sys.executable, "line.py"], "gives": ["y"], "over": "x"}
    ranges = {name: {"from": 0, "to": 5} for name in "ab"}
    own = netfit.run({"model": model, "parameters": ranges, "target": data, "fit": {}}, "own", report=False)
    found = own.fit["parameters"]
    assert abs(found["a"] - 1.1) < 1e-4 and abs(found["b"] - 2.1) < 1e-4, found

    assert netfit.measure_graph([(0, 1), (1, 2)])["distance_sum"] == 8
    print(f"netfit {netfit.__version__} works from {prefix}")


if __name__ == "__main__":
    installed = Path(sys.argv[1] if sys.argv[1:] else sys.prefix).absolute()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        check(installed)
