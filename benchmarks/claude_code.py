"""What reading Claude Code's logs and running its hooks cost: python -m benchmarks.claude_code [GIGABYTES]

Half of the logs is one session of a single day, and the rest is 200 others.
The hooks have 100 lessons, each with a stop.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from statistics import median

from reflection.agents.claude_code.profile import ClaudeCodeProfile
from reflection.records.lesson import LessonCopy, RuleBook
from reflection.records.stop import Stop

OUTPUT = "".join(f"building target number {n} of the project: done\n" for n in range(400))


def rows(size: int) -> Iterator[str]:
    for n in range(size // len(OUTPUT)):
        call = {"type": "tool_use", "id": str(n), "name": "Bash", "input": {"command": f"make target{n % 50}"}}
        is_error = n % 40 == 0
        output = f"Exit code 2\n{OUTPUT}make: *** no rule" if is_error else OUTPUT
        result = {"type": "tool_result", "tool_use_id": str(n), "content": output, "is_error": is_error}
        said = [("user", f"Build part {n}.")] * (n % 30 == 0)
        for kind, content in [*said, ("assistant", [call]), ("user", [result])]:
            row = {"type": kind, "uuid": uuid.uuid4().hex, "timestamp": datetime.now(UTC).isoformat()}
            yield json.dumps(row | {"message": {"content": content}}) + "\n"


def measure_nights(home: Path, size: int) -> None:
    (project := home / "projects/shop").mkdir(parents=True)
    for number, part in enumerate([size // 2, *[size // 400] * 200]):
        with (project / f"session-{number}.jsonl").open("w") as file:
            file.writelines(rows(part))
    time.sleep(6)
    config = home.with_name("config.yaml")
    config.write_text(json.dumps({"model": "none", "state_dir": "state", "claude_code": {"home": str(home)}}))
    for night in ("first", "second"):
        command = [sys.executable, "-m", "bot", f"--config={config}", "dream"]
        child = subprocess.Popen(command, env={"HOME": str(home.parent)}, stdout=subprocess.DEVNULL)
        _, status, used = os.wait4(child.pid, 0)
        assert status == 0
        print(f"The {night} night: {used.ru_utime + used.ru_stime:.1f} s of CPU, {used.ru_maxrss / 1024:.0f} MiB")


def measure_hooks(home: Path) -> None:
    profile = ClaudeCodeProfile("claude-code", home)
    profile.connect()
    path, lines = home / "dreambot/local-pitfalls/SKILL.md", [f"- Run check{n} before task{n}." for n in range(100)]
    path.parent.mkdir()
    path.write_text("\n".join(lines))
    stops = [Stop(commands=[f"git task{n}"], unless_ran=[f"make check{n}"]) for n in range(100)]
    lessons = [LessonCopy(f"patch-{n}", path, [lines[n]], 0, standing=True, stop=stops[n]) for n in range(100)]
    profile.publish(RuleBook(lessons, path, [], 0))
    given = {"cwd": "/srv", "prompt": "Ship it.", "tool_name": "Bash", "tool_input": {"command": "git task7"}}
    for event, groups in json.loads((home / "settings.json").read_text())["hooks"].items():
        times = []
        for n in range(40):
            fields = given | {"hook_event_name": event, "session_id": f"{event}{n}", "error": "Exit code 1\nno"}
            start = time.perf_counter()
            subprocess.run(
                groups[0]["hooks"][0]["command"], shell=True, input=json.dumps(fields).encode(), capture_output=True
            )
            times.append((time.perf_counter() - start) * 1000)
        print(f"{event}: median {median(times):.0f} ms, slowest but the first {max(times[1:]):.0f} ms")
    assert profile.plugin_state().status == "live" and len(list(profile.stop_events(0))) == 40


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure_hooks(Path(scratch, "hooked"))
        measure_nights(Path(scratch, "claude"), int(float(sys.argv[1] if sys.argv[1:] else 2) * 1e9))
