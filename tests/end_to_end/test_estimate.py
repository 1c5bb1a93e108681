"""`measure graph --estimate`, on a lattice whose L has a closed form, and `estimate` in a study."""

import pytest
from support import netfit, rows

STUDY = """\
model: dm
parameters: {m: 2, c0: 0.01, alpha: 0.5}
sizes: [300, 6000]
replicates: 3
"""


def lattice(folder, side):
    path = folder / "lattice.txt"
    path.write_text("".join(f"{a}_{b} {a}_{b + 1}\n{b}_{a} {b + 1}_{a}\n"
                            for a in range(side) for b in range(side - 1)))
    return path


def measured(*arguments):
    (row,) = rows(netfit("measure", "graph", *arguments).stdout)
    return row


def test_only_path_lengths_are_estimated(tmp_path):
    edges = lattice(tmp_path, 60)
    exact, estimate = measured(edges), measured(edges, "--estimate")
    assert list(estimate) == [*exact, "aspl_sem"]
    assert abs(float(estimate["aspl"]) - 40) < 4 * float(estimate["aspl_sem"]) < 0.4
    assert estimate["diameter"] == estimate["distance_sum"] == "nan"
    assert {name for name in exact if exact[name] != estimate[name]} == {
        "aspl", "diameter", "distance_sum"}
    assert measured(edges, "--estimate", "--threads", 3) == estimate
    assert measured(edges, "--estimate", "--seed", 2)["aspl"] != estimate["aspl"]
    fewer = measured(edges, "--estimate", "--sources", 32)
    assert float(fewer["aspl_sem"]) > 4 * float(estimate["aspl_sem"])


def test_a_small_network_is_exact(tmp_path):
    row = measured(lattice(tmp_path, 12), "--estimate")
    assert (float(row["aspl"]), float(row["aspl_sem"])) == (8, 0)
    assert int(row["distance_sum"]) == 8 * 144 * 143


def test_sources_need_an_estimate(tmp_path):
    done = netfit("measure", "graph", lattice(tmp_path, 3), "--sources", 100, status=2)
    assert "--estimate" in done.stderr


def run_study(folder, out, *settings, status=0):
    (folder / "study.yaml").write_text(STUDY)
    return netfit("run", folder / "study.yaml", "--out", folder / out, "--no-report",
                  *(f"--set={setting}" for setting in settings), status=status)


def test_a_study_estimates_l_of_the_same_large_networks(tmp_path):
    run_study(tmp_path, "exact")
    run_study(tmp_path, "estimated", "estimate=true")
    exact, estimated = (rows(netfit("export", tmp_path / out, "replicates").stdout)
                        for out in ("exact", "estimated"))
    assert len(exact) == len(estimated) == 6
    for first, second in zip(exact, estimated):
        assert first["edges"] == second["edges"]
        assert (first["aspl"] == second["aspl"]) == (first["n"] == "300")
        assert float(second["aspl"]) == pytest.approx(float(first["aspl"]), rel=0.004)
    assert "estimate: 256" in (tmp_path / "estimated" / "checkpoint.yaml").read_text()
    for out in ("exact", "estimated"):
        netfit("report", tmp_path / out)
        page = (tmp_path / out / "report.html").read_text()
        assert ("L of large networks is estimated" in page) == (out == "estimated")


def test_estimated_and_exact_results_never_mix(tmp_path):
    run_study(tmp_path, "run", "estimate=64")
    assert "estimate: was 64, is now false" in run_study(tmp_path, "run", status=2).stderr


@pytest.mark.parametrize("setting, cause", [("observe=[edges]", "applies to the aspl"),
                                            ("observe=all", "diameter needs the exact search"),
                                            ("estimate=3", "16")])
def test_an_estimate_that_cannot_apply_is_refused(tmp_path, setting, cause):
    assert cause in run_study(tmp_path, "run", "estimate=true", setting, status=2).stderr
