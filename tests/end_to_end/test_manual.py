"""The manual's links lead somewhere, and its examples are commands that netfit takes."""

import re
import shlex

import pytest
from support import ROOT, netfit

PAGES = sorted([ROOT / "README.md", *(ROOT / "docs").glob("*.md")])


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def examples(page):
    """The arguments of each netfit command in the page's code blocks."""
    for block in re.findall(r"^```(?:sh)?\n(.*?)^```|^```\w+\n.*?^```", page.read_text(), re.S | re.M):
        for line in block.replace("\\\n", " ").splitlines():
            if command := re.match(r"(?:mpirun -n \d+ )?(?:build/)?netfit (.*?)(?: [>|] .*)?$", line):
                yield shlex.split(command[1], comments=True)


def subcommands(*path):
    listing = netfit(*path, "--help").stdout.partition("Subcommands:")[2]
    listing = listing or netfit(*path, "--help").stdout.partition("SUBCOMMANDS:")[2]
    for name in re.findall(r"^  ([a-z]+)  ", listing.partition("Example")[0], re.M):
        yield (*path, name)
        yield from subcommands(*path, name)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), f"{target}#{anchor}"


def test_every_command_has_an_example():
    commands = list(subcommands())
    assert ("measure", "text") in commands
    for command in commands:
        assert f"netfit {' '.join(command)}" in netfit(*command, "--help").stdout.partition("Example")[2]


def test_every_option_in_an_example_exists():
    shown = [arguments for page in PAGES for arguments in examples(page)]
    assert len(shown) > 20
    for arguments in shown:
        command = arguments[: 2 if arguments[0] == "measure" else 1]
        options = set(re.findall(r"--[\w-]+", netfit(*command, "--help").stdout))
        assert {word for word in arguments if word.startswith("--")} <= options, arguments


@pytest.mark.parametrize("name", ["fitting", "models", "reports", "cluster"])
def test_examples_that_need_no_files_of_the_reader_run(tmp_path, name):
    for folder in ("fitting", "sweeps"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    ran = 0
    for arguments in examples(ROOT / "docs" / f"{name}.md"):
        runs = [word.split("/")[1] for word in arguments if word.startswith("results/")]
        if arguments[0] == "report":
            netfit("run", *(f"fitting/{run}.yaml" for run in runs), "--no-report", cwd=tmp_path)
        elif runs and arguments[0] != "run":
            continue
        netfit(*arguments, cwd=tmp_path)
        ran += 1
    assert ran >= 2
