"""In CI, with the real data beside the project, a skipped test is a failed one."""

import os

import pytest
from support import ROOT

STRICT = bool(os.environ.get("CI")) and (ROOT.parent / "shared").is_dir()


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    report = (yield).get_result()
    # No script can install another processor.
    if STRICT and report.skipped and "this processor has no" not in report.longrepr[-1]:
        report.outcome = "failed"
        report.longrepr = f"skipped in CI: {report.longrepr[-1]}"
