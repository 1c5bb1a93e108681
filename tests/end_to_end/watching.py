"""Studies to interrupt, and ways to see how far a run in the background is."""

import re
import time

from support import netfit

# A few seconds of work, in tasks of some milliseconds.
SHORT_TASKS = """
model: hybrid
parameters: {m: 2, c0: 0.05, alpha: 1, mu: [0.05, 0.075]}
sizes: [100, 4000]
observe: [aspl]
replicates: 150
"""
# Each task takes minutes.
LONG_TASKS = """
model: hybrid
parameters: {m: 2, c0: 0, alpha: 1, mu: 0.075}
sizes: [2000000]
observe: [aspl]
replicates: 8
"""


def write_study(folder, text, name="study"):
    path = folder / f"{name}.yaml"
    path.write_text(text)
    return path


def wait_for(condition, seconds=120, interval=0.02):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(interval)
    return value


def master_of(folder):
    """The id of the process that runs in this folder, once there is one."""

    def holder():
        if not (folder / "checkpoint.yaml").exists():
            return None
        return re.search(r"running \(process (\d+)", netfit("status", folder, status=None).stdout)

    return int(wait_for(holder)[1])


def tasks_done(folder):
    return int(re.search(r"(\d+) of \d+ tasks done", netfit("status", folder).stdout)[1])


def tables(folder):
    return [netfit("export", folder, table).stdout for table in ("summary", "replicates")]
