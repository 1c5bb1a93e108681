"""Sobol indices, as a user gets them."""

import pytest
from runs import outcome, run_arguments, stored_keys
from support import ROOT, netfit, rows

LIVE_DEAD = ROOT / "sweeps/live-dead-sensitivity.yaml"


def indices(folder):
    table = rows(netfit("export", folder, "sensitivity").stdout)
    return {(row["quantity"], row["n"], row["name"]): row for row in table}


def test_more_points_extend_a_run_to_the_same_bytes(tmp_path):
    netfit(*run_arguments("word-sensitivity", tmp_path / "grown"))
    netfit(*run_arguments("word-sensitivity", tmp_path / "grown", "sweep.points=64"))
    done = netfit(*run_arguments("word-sensitivity", tmp_path / "fresh", "sweep.points=64"), ranks=2)
    assert outcome(tmp_path / "grown") == outcome(tmp_path / "fresh")
    assert "aspl at 40: m " in done.stdout


def test_a_point_that_the_design_repeats_is_grown_once(tmp_path):
    netfit(*run_arguments("word-sensitivity", tmp_path / "run", "sweep.points=64"))
    points = [(row["m"], row["c0"]) for row in rows(netfit("export", tmp_path / "run").stdout)]
    assert len(set(points)) < 64 * 4
    assert len(stored_keys(tmp_path / "run")) == 4 * len(set(points))


def test_a_parameter_without_effect_gets_none_of_the_noise(tmp_path):
    # The chain that a network starts from has 7 nodes, and a c0 this small adds no edge.
    settings = ("parameters.c0={from: 1e-9, to: 1e-8}", "sweep.points=512", "sizes=[5, 10]")
    target = f"target={{file: {ROOT / 'fitting/data/ulysses.csv'}, to: 10}}"
    netfit(*run_arguments("word-sensitivity", tmp_path / "run", *settings, target))
    found = indices(tmp_path / "run")
    assert found["aspl", "5", "m"]["problem"] == "it does not vary"
    assert float(found["aspl", "10", "noise"]["total"]) > 0.3
    assert float(found["aspl", "10", "c0"]["total"]) == pytest.approx(0, abs=0.04)
    loss = {name: row for (quantity, _, name), row in found.items() if quantity == "loss"}
    assert float(loss["noise"]["total"]) > 0.1
    assert float(loss["c0"]["total_low"]) < 0 < float(loss["c0"]["total_high"])


def test_infinite_means_leave_no_indices_and_a_warning(tmp_path):
    settings = ("--set=parameters.a={from: 0.5, to: 1.5}", "--set=sweep.points=64")
    done = netfit("run", LIVE_DEAD, "--out", tmp_path, "--no-report", *settings)
    assert "Warning: mean_live: 50% of the points have no finite value" in done.stdout


def test_one_replicate_is_refused(tmp_path):
    done = netfit(*run_arguments("word-sensitivity", tmp_path / "run", "replicates=1"), status=2)
    assert "give 2 or more" in done.stderr


def test_live_dead_agrees_with_salib(tmp_path):
    # SALib 1.5.2 at 8,192 base points, on the model's recursion in NumPy: first, then total.
    expected = {
        "live_fraction": (0.4729, 0.1021, 0.4013, 0.4946, 0.1158, 0.4147),
        "mean_live": (0.5750, 0.2588, 0.0114, 0.7284, 0.4121, 0.0139),
        "loss": (0.2932, 0.0906, 0.039, 0.8178, 0.4684, 0.3017),
    }
    netfit("run", LIVE_DEAD, "--out", tmp_path, "--no-report", "--set=sweep.points=4096")
    found = indices(tmp_path)
    for quantity, values in expected.items():
        ours = [float(found[quantity, "nan", name][kind]) for kind in ("first", "total") for name in ("k0", "a", "b")]
        assert ours == pytest.approx(values, abs=0.01)
