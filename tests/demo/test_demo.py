import pytest


@pytest.mark.parametrize(("language", "fixed"), [("en", "Fixed: web_search"), ("zh", "已修复：web_search")])
def test_the_demo_finds_four_faults_and_sees_one_fixed(cli, language, fixed):
    story = cli("demo", f"--language={language}", config=None).stdout
    first_night = story.split("──")[2]
    assert all(fault in first_night for fault in ("web_search", "curl", "SyntaxError", "bad escape"))
    assert fixed in story


def test_the_demo_needs_nothing_asks_nothing_and_leaves_nothing(world, monkeypatch):
    (empty := world.folder / "empty").mkdir()
    for name, value in {"HOME": empty, "TMPDIR": empty, "TZ": "CST-8"}.items():
        monkeypatch.setenv(name, str(value))
    world.config.unlink()
    assert "Approve it?" not in world.run("demo").stdout
    assert list(empty.iterdir()) == []


def test_on_a_terminal_the_user_approves(screen):
    demo = screen("demo")
    demo.wait_for("Approve it?")
    assert "Applied" not in demo.text
    demo.answer(":", "y")
    assert "Fixed: web_search" in demo.end()


def test_a_declined_patch_fixes_nothing(cli):
    story = cli("demo", answers=["n"]).stdout
    assert "12/12" in story
    assert "fixed" not in story.lower()
