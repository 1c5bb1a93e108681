"""The page on own models, word for word, and the ready examples."""

import re

import pytest
import yaml
from own_models import EXAMPLES
from support import ROOT, netfit
from test_tutorial import run_commands_of

PAGE = (ROOT / "docs/own-models.md").read_text()


def test_the_page_leads_from_an_idea_to_its_report(tmp_path):
    for folder in ("fitting", "examples"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    run_commands_of("own-models.md", tmp_path)
    for named in re.findall(r"`((?:results|comparison)/[\w/.]+)`", PAGE):
        assert (tmp_path / named).stat().st_size > 0
    fits = [yaml.safe_load((tmp_path / f"results/{run}/fit.yaml").read_text()) for run in ("hep-th-both", "idea")]
    assert "from {:,.0f} to {:.0f},".format(*(fit["sum_of_squares"] for fit in fits)) in PAGE
    study = tmp_path / "idea.yaml"
    study.write_text(study.read_text().replace("^gamma", "^gama"))
    assert netfit("plan", "idea.yaml", cwd=tmp_path, status=2).stderr in PAGE


@pytest.mark.parametrize("study", sorted(EXAMPLES.glob("*.yaml")), ids=lambda study: study.stem)
def test_every_example_runs_to_its_report(tmp_path, study):
    assert f"`{study.name}`" in PAGE
    assert "a valid" in netfit("plan", study).stdout
    netfit("run", study, cwd=tmp_path)
    assert (tmp_path / "results" / study.stem / "report.html").stat().st_size > 0
