"""Closed forms against NIST's certified answers, and targets of many rows."""

import time

import numpy as np
import pytest
import yaml
from support import DATA, needs_data, netfit

PROBLEMS = "BoxBOD Chwirut2 DanWood Gauss1 Kirby2 Lanczos3 MGH09 MGH17 Misra1a Rat42 Roszman1 Thurber".split()


def fit(tmp_path, formula, parameters, file, *options, status=0, **settings):
    study = {
        "model": {"formulas": {"y": formula}, "over": "x"},
        "parameters": parameters,
        "target": {"file": str(file)},
        "fit": settings,
    }
    (tmp_path / "s.yaml").write_text(yaml.safe_dump(study))
    netfit("run", tmp_path / "s.yaml", "--out", tmp_path / "run", "--no-report", *options, status=status)
    return yaml.safe_load((tmp_path / "run" / "fit.yaml").read_text()) if status == 0 else None


def three_times_beyond(values):
    low, high = min(values), max(values)
    return {"from": low / 3 if low > 0 else 3 * low, "to": 3 * high if high > 0 else high / 3}


@needs_data
@pytest.mark.parametrize("name", PROBLEMS)
def test_the_certified_sum_of_squares_and_standard_deviations(tmp_path, name):
    problem = yaml.safe_load((DATA / "nist" / "certified.yaml").read_text())[name]
    certified = problem["parameters"]
    ranges = {b: three_times_beyond([*map(float, c["starts"]), float(c["value"])]) for b, c in certified.items()}
    start = {b: float(c["starts"][0]) for b, c in certified.items()}
    found = fit(tmp_path, problem["formula"], ranges, DATA / "nist" / f"{name}.csv", start=start)
    assert found["sum_of_squares"] == pytest.approx(float(problem["sum_of_squares"]), rel=5e-7, abs=0)
    assert found["standard_errors"] == pytest.approx({b: float(c["sd"]) for b, c in certified.items()}, rel=5e-4)


def write_line(path, count):
    x = np.linspace(-1, 1, count)
    y = 2 - 3 * x + np.random.RandomState(1).normal(0, 0.5, count)
    np.savetxt(path, np.column_stack([x, y]), delimiter=",", header="x,y", comments="")
    return x, y


LINE = {"c": {"from": -10, "to": 10}, "s": {"from": -10, "to": 10}}


def test_a_long_table_gives_the_closed_form_of_a_line(tmp_path):
    x, y = write_line(tmp_path / "line.csv", 30000)
    found = fit(tmp_path, "c + s * x", LINE, tmp_path / "line.csv")
    (slope, _), covariance = np.polyfit(x, y, 1, cov=True)
    margin = 1.96004 * covariance[0, 0] ** 0.5
    assert found["intervals"]["s"] == pytest.approx([slope - margin, slope + margin], abs=1e-3 * margin)
    assert "profile_intervals" not in found


def test_a_curved_model_says_to_quote_the_profile(tmp_path):
    (tmp_path / "few.csv").write_text("x,y\n1,109\n2,149\n3,149\n5,191\n7,213\n")
    ranges = {"top": {"from": 1, "to": 2000}, "rate": {"from": 0.01, "to": 10}}
    found = fit(tmp_path, "top * (1 - exp(-rate * x))", ranges, tmp_path / "few.csv")
    assert found["profile_intervals"]["rate"][1] > found["intervals"]["rate"][1]
    assert any("quote the profile interval" in warning for warning in found["warnings"])


def test_a_long_resampling_obeys_the_time_limit(tmp_path):
    write_line(tmp_path / "line.csv", 30000)
    began = time.monotonic()
    fit(tmp_path, "c + s * x", LINE, tmp_path / "line.csv", "--time-limit=2s", status=75, bootstrap=100000)
    # The work would take many minutes.
    assert time.monotonic() - began < 60
