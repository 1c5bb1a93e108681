"""Reports and pictures, as a user gets them."""

import re
import shutil
import urllib.parse
import xml.etree.ElementTree as xml
from html.parser import HTMLParser

import pytest
from support import ROOT, netfit, rows

AWKWARD = "=1+1 \"a\" 'b' `touch ran` $(touch ran) <script>x<script> @c_d^e"
SWEEP = (
    "model: dm\nparameters: {c0: [0.01, 0.1], alpha: [0.5, 1]}\nsizes: [20, 50]\nreplicates: 3\n"
)


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.tags, self.sources, self.links, self.text = set(), [], [], ""
        self.feed(file.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.sources += [value for name, value in attributes if name == "src"]
        self.links += [value for name, value in attributes if (tag, name) == ("a", "href")]

    def handle_data(self, data):
        self.text += data


def words_in(svg):
    return " ".join(xml.fromstring(svg).itertext())


def checked_page(folder):
    """Every picture is well-formed and inside the page, and every link leads to a file."""
    page = Page(folder / "report.html")
    assert not page.tags & {"script", "iframe", "object"}
    assert page.sources and "Not drawn:" not in page.text
    for source in page.sources:
        assert source.startswith("data:image/svg+xml,")
        assert xml.fromstring(urllib.parse.unquote(source.partition(",")[2])).tag.endswith("svg")
    for link in page.links:
        assert (folder / link).stat().st_size > 0
    return page


@pytest.fixture
def study(tmp_path):
    (tmp_path / "small.yaml").write_text(SWEEP)
    return tmp_path / "small.yaml"


def test_a_fit_ends_with_its_verdict_parameters_and_figures(tmp_path):
    extras = ["--set", "fit.profiles=true", "--set", "fit.bootstrap=20"]
    done = netfit("run", ROOT / "fitting/hep-th.yaml", "--out", tmp_path, *extras, ranks=2)
    assert done.stderr.count("report.html") == 1
    text = checked_page(tmp_path).text
    assert text.index("converged") < text.index("61.45") < text.index("Data and model")
    names = {file.stem for file in (tmp_path / "figures").glob("*.pdf")}
    assert names >= {"live", "dead", "residuals", "correlations", "profile-a", "bootstrap-k0"}
    assert "convergence-polish" in names
    drawn = rows((tmp_path / "figures/live.csv").read_text())
    assert [row["y"] for row in drawn if row["series"] == "data, fitted"][:2] == ["553", "452"]


def test_one_study_and_separate_fits_of_its_targets_give_the_same_forest_plot(tmp_path):
    for name, a in (("old", 0.3), ("young", 0.6)):
        shares = rows(netfit("eval", "live-dead", "k0=5", f"a={a}", "b=3", "--k-max", 300).stdout)
        counts = (f"{row['k']},{round(1e5 * float(row['live']))}\n" for row in shares[1:])
        (tmp_path / f"{name}.csv").write_text("k,live\n" + "".join(counts))
    start = "model: live-dead\nparameters: {k0: 5, a: {from: 0.1, to: 0.9}, b: 3}\nfit: {}\ntarget: "
    targets = {"both": "files: [old.csv, young.csv]", "old": "file: old.csv", "young": "file: young.csv"}
    for name, target in targets.items():
        (tmp_path / f"{name}.yaml").write_text(f"{start}{{{target}, papers: 100000}}\n")
    netfit("run", "both.yaml", "old.yaml", "young.yaml", "--no-report", cwd=tmp_path)
    netfit("report", "results/both", "--out", "one", cwd=tmp_path)
    netfit("report", "results/old", "results/young", "--out", "two", cwd=tmp_path)
    assert "no: the targets differ" in checked_page(tmp_path / "one").text
    one, two = (rows((tmp_path / out / "figures/forest-a.csv").read_text()) for out in ("one", "two"))
    assert [row["row"] for row in one] == ["old", "young"]
    assert one == two


def test_a_heat_map_holds_the_numbers_of_the_summary(study, tmp_path):
    netfit("run", study, cwd=tmp_path)
    run = tmp_path / "results/small"
    checked_page(run)
    summary = [row for row in rows(netfit("export", run).stdout) if row["n"] == "50"]
    cells = rows((run / "figures/aspl-over-c0-alpha.csv").read_text())
    assert {(row["c0"], row["alpha"], row["aspl"]) for row in summary} == {
        (cell["x"], cell["y"], cell["value"]) for cell in cells
    }


def test_names_stay_text(study, tmp_path):
    awkward = shutil.copy(study, tmp_path / f"{AWKWARD}.yaml")
    netfit("run", study, awkward, cwd=tmp_path)
    assert AWKWARD in checked_page(tmp_path / "results" / AWKWARD).text
    netfit("report", "results/small", f"results/{AWKWARD}", cwd=tmp_path)
    assert AWKWARD in checked_page(tmp_path / "comparison").text
    drawn = words_in((tmp_path / "comparison/figures/aspl.svg").read_bytes())
    assert AWKWARD[:22] in drawn and AWKWARD[-22:] in drawn
    labels = {row["series"] for row in rows((tmp_path / "comparison/figures/aspl.csv").read_text())}
    assert labels == {"small", "'" + AWKWARD}
    assert not list(tmp_path.rglob("ran"))


def test_a_run_succeeds_without_gnuplot(study, tmp_path):
    done = netfit("run", study, "--out", "my run", cwd=tmp_path, env={"PATH": str(tmp_path)})
    assert "install gnuplot" in done.stderr and "netfit report 'my run'" in done.stderr
    assert "Computed 4 points" in Page(tmp_path / "my run/report.html").text
    netfit("report", "my run", cwd=tmp_path, env={"PATH": str(tmp_path)}, status=1)
    netfit("report", "my run", cwd=tmp_path)
    checked_page(tmp_path / "my run")


def test_a_report_can_be_left_out_and_is_not_made_twice(study, tmp_path):
    page = tmp_path / "run/report.html"
    netfit("run", study, "--out", page.parent, "--no-report")
    netfit("resume", page.parent, "--no-report")
    assert not page.exists()
    netfit("resume", page.parent)
    written = page.stat().st_mtime_ns
    netfit("run", study, "--out", page.parent)
    assert page.stat().st_mtime_ns == written


def files_in(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def stored(name, tmp_path):
    return shutil.copytree(ROOT / "tests/fixtures/runs" / name, tmp_path / name)


@pytest.fixture
def fit(tmp_path):
    return stored("citation-fit", tmp_path)


def test_a_page_without_its_figures_is_drawn_again(study, tmp_path):
    run = tmp_path / "run"
    netfit("run", study, "--out", run, env={"PATH": str(tmp_path)})
    netfit("run", study, "--out", run)
    checked_page(run)
    shutil.rmtree(run / "figures")
    netfit("run", study, "--out", run)
    checked_page(run)


def test_a_page_of_the_user_is_not_replaced(fit, tmp_path):
    paper = tmp_path / "paper"
    paper.mkdir()
    (paper / "report.html").write_text("mine")
    assert "not written by netfit" in netfit("report", fit, "--out", paper, status=2).stderr
    assert files_in(paper) == {paper / "report.html": b"mine"}


def test_an_edited_page_is_not_replaced(fit):
    netfit("report", fit)
    page = fit / "report.html"
    page.write_text(page.read_text("utf-8").replace("Data and model", "Our data"), "utf-8")
    before = files_in(fit)
    assert "was changed" in netfit("report", fit, status=2).stderr
    assert files_in(fit) == before


def test_a_file_of_the_user_among_the_figures_is_kept(fit, tmp_path):
    (tmp_path / "paper/figures").mkdir(parents=True)
    (tmp_path / "paper/figures/live.csv").write_text("mine")
    done = netfit("report", fit, "--out", "paper", cwd=tmp_path)
    assert (tmp_path / "paper/figures/live.csv").read_text() == "mine"
    assert "Kept paper/figures/live.*" in done.stderr
    assert "figures/live.csv" not in checked_page(tmp_path / "paper").links


def test_the_report_of_another_run_is_not_replaced(fit, tmp_path):
    other, paper = stored("word-fit", tmp_path), tmp_path / "paper"
    for _ in range(2):
        netfit("report", fit, "--out", paper)
    before = files_in(tmp_path)
    for arguments in ([other, "--out", paper], [fit, other, "--out", paper], [other, "--out", fit]):
        netfit("report", *arguments, status=2)
    assert files_in(tmp_path) == before


def test_an_edited_script_is_kept_until_it_is_moved_away(fit):
    netfit("report", fit)
    script = fit / "figures/live.gp"
    script.write_text("# mine")
    done = netfit("report", fit)
    assert script.read_text() == "# mine" and "figures/live.*" in done.stderr
    script.unlink()
    assert "Kept" not in netfit("report", fit).stderr and "plot" in script.read_text()


@pytest.mark.parametrize("option, beside", [("--plot", "gp"), ("--plot", "csv"), ("--draw", "gv")])
def test_edits_beside_a_single_picture_are_kept(tmp_path, option, beside):
    (tmp_path / "a.txt").write_text("one two three four five six")
    words = ["measure", "text", "a.txt", "--sizes", "3,5", option, "p.svg"]
    for _ in range(2):
        netfit(*words, cwd=tmp_path)
    assert not list(tmp_path.glob("*.old-*"))
    (tmp_path / f"p.svg.{beside}").write_text("mine")
    netfit(*words, cwd=tmp_path)
    assert (tmp_path / f"p.svg.{beside}.old-1").read_text() == "mine"


@pytest.mark.parametrize("inside", [True, False])
def test_a_report_of_the_first_release_loses_no_edit(fit, tmp_path, inside):
    out = fit if inside else tmp_path / "paper"
    shutil.copytree(ROOT / "tests/fixtures/first-release/report", out, dirs_exist_ok=True)
    page = (out / "report.html").read_bytes()
    netfit("report", stored("word-fit", tmp_path), "--out", out, status=2)
    (out / "figures/dead.gp").write_text("# mine")
    done = netfit("report", fit, "--out", out)
    assert done.stderr.count("Kept") == 1 and (out / "figures/dead.gp").read_text() == "# mine"
    assert (out / "report.html.old-1").read_bytes() == page
    assert "figures/live.gp" in checked_page(out).links


@pytest.mark.parametrize("old, new", [(r"(?s)warnings:.*", ""), ("converged", "excellent")])
def test_a_cut_or_edited_fit_file_is_refused(fit, old, new):
    file = fit / "fit.yaml"
    file.write_text(re.sub(old, new, file.read_text()))
    assert "netfit resume" in netfit("report", fit, status=2).stderr
    assert not (fit / "report.html").exists()
    (fit / "journal.netfit").unlink()
    netfit("report", fit)
    assert "could not be checked" in checked_page(fit).text


def test_report_refuses_what_is_not_a_run(tmp_path):
    assert "is not a run" in netfit("report", tmp_path, status=2).stderr
    netfit("report", status=2)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "command, shown",
    [
        ("eval live-dead k0=65.6 a=0.436 b=12.4 --k-max 300 --plot", "dead papers"),
        ("eval dm c0=0.1 alpha=1 --sizes 10:100:5 --plot", "path length"),
        ("eval dm c0=0.1 alpha=1 --sizes 10:100:5 --each --plot", "mean of 10"),
        ("eval dm c0=0.1 alpha=1 --sizes 100 --observe clustering --plot", "clustering"),
        ("eval dm c0=0.1 alpha=1 --sizes 100 --observe degrees --plot", "fraction of nodes"),
        ("measure text a.txt b.txt --sizes 3,5 --plot", "b.txt"),
        ("measure citations links.txt --arxiv-ids --live-since 2003 --plot", "live papers"),
        ("measure text a.txt --sizes 3 --draw", "żółw"),
        ("grow dm c0=0.1 alpha=1 --size 200 --draw", "199"),
    ],
)
def test_other_commands_draw_what_they_print(tmp_path, command, shown):
    (tmp_path / "a.txt").write_text("the żółw and the hare ran a race", "utf-8")
    (tmp_path / "b.txt").write_text("one two three four five six")
    (tmp_path / "links.txt").write_text("0301001 9901001\n9901001 9801001\n")
    words = command.split()
    done = netfit(*words, "picture.svg", cwd=tmp_path)
    assert shown in words_in((tmp_path / "picture.svg").read_bytes())
    assert done.stdout == netfit(*words[:-1], cwd=tmp_path).stdout
    assert netfit(*words, "picture.jpg", cwd=tmp_path, status=2).stdout == ""


def test_the_manuals_own_page_is_drawn(tmp_path):
    example = re.search(r"```yaml\n(.*?)```", (ROOT / "docs/reports.md").read_text(), re.S)[1]
    (tmp_path / "page.yaml").write_text(example)
    netfit("report", "--page", "page.yaml", cwd=tmp_path)
    assert "Two chains" in checked_page(tmp_path).text
    assert [row["y"] for row in rows((tmp_path / "figures/chain.csv").read_text())] == [
        "1",
        "3",
        "10",
    ]
