"""Hermes hides a memory entry that matches its threat patterns, so none is proposed."""

import pytest

from tests.agents.hermes.test_tools import install_hermes
from tests.scenes import approve, chat, draft, noting, only_patch, remember

OLD, BLOCKED, FINE = "Deploys freely.", "Check in with the user before deploying.", "Ask before deploying."


@pytest.fixture(autouse=True)
def corrected(world, model, monkeypatch):
    monkeypatch.setenv("PATH", "")
    remember(world.home, OLD)
    model.script["read"] = noting("ask me before you deploy", kind="memory")
    model.script["draft"] = draft(BLOCKED, OLD, action="memory")
    world.say(chat("From now on, ask me before you deploy."))


def test_an_entry_that_hermes_would_block_is_not_proposed(world):
    install_hermes(world)
    report = world.dream()
    assert not world.store.patches.every()
    assert "c2_heartbeat" in " ".join(report.warnings)


def test_the_drafter_is_told_why_and_hermes_is_not_started_at_the_tap(world, model):
    install_hermes(world)
    model.script["draft"] = lambda prompt: draft(FINE if "threat pattern" in prompt else BLOCKED, OLD, action="memory")
    patch, starts = only_patch(world), world.folder / "install/starts"
    assert patch.new_text == FINE
    starts.unlink()
    assert approve(world, patch).status == "applied"
    assert not starts.exists()


@pytest.mark.parametrize("is_installed", [True, False], ids=["too old to block", "not found"])
def test_an_entry_passes_where_hermes_cannot_be_asked(world, is_installed):
    if is_installed:
        install_hermes(world)
        (world.folder / "install/tools/threat_patterns.py").unlink()
    assert only_patch(world).new_text == BLOCKED
