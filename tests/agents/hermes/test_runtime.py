import json
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import pytest

from reflection.agents.hermes import plugin
from reflection.agents.hermes.homes import HermesHome
from reflection.agents.hermes.runtime import HermesFailed, Runtime, find_runtime
from tests.standins.hermes import install, program
from tests.world import eventually


@pytest.fixture
def home(tmp_path, monkeypatch):
    (tmp_path / ".hermes/profiles/work").mkdir(parents=True)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    return tmp_path / ".hermes"


@pytest.fixture
def run(tmp_path, home):
    def run(body, given=None, seconds=60, runtime=None):
        script = program(tmp_path / "script.py", f"import os, subprocess, sys, time\ndef main(given):\n    {body}")
        runtime = runtime or Runtime(install(tmp_path / "site"))
        return runtime.run(SimpleNamespace(__file__=script), HermesHome("default", home), given, seconds)

    return run


def test_the_python_inside_the_home_is_found_from_any_profile(home):
    python = program(home / "hermes-agent/venv/bin/python", "")
    for start in (home, home / "profiles/work"):
        assert find_runtime(start, None) == Runtime(python)


@pytest.mark.parametrize("place", ["bin", ".local/bin"])
@pytest.mark.parametrize(
    "launcher",
    [
        '#!/usr/bin/env bash\nunset PYTHONPATH\nexec "{venv}/hermes" "$@"\n',
        '#!/usr/bin/env bash\nexec "{venv}/python" "/opt/checkout/hermes" "$@"\n',
        "#!/bin/sh\n'''exec' '{venv}/python' \"$0\" \"$@\"\n' '''\n",
        None,
    ],
    ids=["wrapper", "wrapper of a checkout", "uv", "link"],
)
def test_the_python_behind_the_command_is_found(tmp_path, home, place, launcher):
    venv = tmp_path / "some where/venv/bin"
    python, entry = program(venv / "python", ""), program(venv / "hermes", f"#!{venv}/python\nimport sys\n")
    command = program(tmp_path / place / "hermes", (launcher or "").format(venv=venv))
    if not launcher:
        command.unlink()
        command.symlink_to(entry)
    assert find_runtime(home, None) == Runtime(python)


def test_a_wrapper_that_leads_to_no_python_is_no_install(tmp_path, home):
    for target in ("docker exec hermes hermes", tmp_path / "bin/hermes"):
        program(tmp_path / "bin/hermes", f'#!/bin/sh\nexec {target} "$@"\n')
        assert find_runtime(home, None) is None


def test_a_launcher_that_prints_its_runtime_is_asked_for_it(tmp_path, home, run):
    checkout = install(tmp_path / "checkout").parent
    (checkout / "hermes_bootstrap.py").write_text("import sys; sys.booted = True")
    code = f'import sys; sys.path.insert(0, "{checkout}"); import hermes_bootstrap; sys.exit("the agent ran")'
    printed = json.dumps([sys.executable, "-I", "-c", code])
    inner = program(checkout / "bin/hermes", f"#!/bin/sh\n[ $1 = --print-runtime-command ] && echo '{printed}'\n")
    program(tmp_path / "bin/hermes", f'#!/bin/sh\nexec {inner} "$@"\n')
    assert run("return sys.booted", runtime=find_runtime(home, None)) is True


def test_a_script_gets_its_value_and_its_home_but_not_our_secrets(home, run, monkeypatch):
    monkeypatch.setenv("DREAMBOT_TELEGRAM_TOKEN", "ours")
    given, env = run("print('noise'); return given, dict(os.environ)", {"词": "长" * 100_000})
    assert given == {"词": "长" * 100_000}
    assert (env["HERMES_HOME"], env["HERMES_DISABLE_LAZY_INSTALLS"]) == (str(home), "1")
    assert "ours" not in env.values() and plugin.ONLY_ASKED in env


def test_a_failure_names_its_cause(tmp_path, run):
    with pytest.raises(HermesFailed, match="No module named 'moved'"):
        run("import moved")
    with pytest.raises(HermesFailed, match="nowhere: No such file"):
        run("pass", runtime=Runtime(tmp_path / "nowhere"))


def test_a_script_is_stopped_at_the_deadline(run):
    with pytest.raises(TimeoutError):
        run("time.sleep(600)", seconds=0.5)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_what_a_script_started_neither_holds_it_up_nor_outlives_it(run):
    child = run("return subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)']).pid")

    def has_ended():
        try:
            return ") Z" in Path(f"/proc/{child}/stat").read_text()
        except OSError:
            return True

    eventually(has_ended)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")
def test_root_leaves_no_file_of_its_own_in_the_home_of_another():
    with TemporaryDirectory() as folder:
        home = Path(folder)
        python = program(home / "python", '#!/bin/sh\ntouch "$HERMES_HOME/auth.json" "$HOME/cache" && echo true\n')
        os.chown(home, 54321, 54322)
        assert Runtime(python).run(json, HermesHome("default", home), None, 60) is True
        for name in ("auth.json", "cache"):
            assert ((home / name).stat().st_uid, (home / name).stat().st_gid) == (54321, 54322)
