"""Writes studies of a user's own models."""

import yaml
from support import ROOT, netfit, rows

EXAMPLES = ROOT / "examples"


def write_study(folder, model, parameters, name="study", **keys):
    file = folder / f"{name}.yaml"
    study = {"model": model, "parameters": parameters, **keys}
    file.write_text(yaml.safe_dump(study, sort_keys=False, allow_unicode=True))
    return file


def run(study, *options, status=0, ranks=None):
    """Into the folder `out` beside the study."""
    return netfit("run", study, "--out", study.parent / "out", "--no-report", *options, status=status, ranks=ranks)


def summary(folder, table="summary"):
    return rows(netfit("export", folder / "out", table).stdout)


def fit_of(folder):
    return yaml.safe_load((folder / "out" / "fit.yaml").read_text())


def evaluate(*arguments):
    return rows(netfit("eval", *arguments).stdout)
