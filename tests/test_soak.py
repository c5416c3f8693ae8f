import json
import subprocess
import sys
from pathlib import Path


def test_a_short_soak_kills_every_kind_of_work_and_breaks_no_invariant():
    command = [sys.executable, "-m", "benchmarks.soak", "--nights=2", "--kills=8"]
    done = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert json.loads(done.stdout)["kills"] == {"apply": 2, "undo": 2, "dream": 2, "send": 2}
