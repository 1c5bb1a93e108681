"""`measure graph --estimate`, on a lattice whose L has a closed form."""

from support import netfit, rows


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
