"""What the program and other interpreters print, to compare with."""

import io
import subprocess
import sys

import pandas as pd
import support


def printed(*args, **reading):
    text = support.netfit(*args).stdout
    return pd.read_csv(io.StringIO(text), float_precision="round_trip", **reading)


def assert_same(table, other):
    pd.testing.assert_frame_equal(table, other, check_dtype=False, check_exact=True)


def python(code, *options):
    done = subprocess.run([sys.executable, *options, "-c", code], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout
