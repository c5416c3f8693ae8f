from bot.demo.home import shell
from tests.scenes import missing


def test_a_report_tracks_only_the_latest_of_too_many_one_offs_and_every_other_issue(world, monkeypatch):
    monkeypatch.setattr("reflection.store.issues.MAX_ONE_OFFS", 2)
    world.say(*missing("pandoc"))
    for name in ("first", "second", "third"):
        world.say(shell(f"{name} x", f"bash: {name}: command not found", 127))
        world.dream()
        world.wait(days=3)
    assert {issue.title.split()[0] for issue in world.dream().tracking} == {"pandoc", "second", "third"}
    world.say(*(each for name in ("a", "b", "c") for each in missing(name, 1)))
    assert len(world.dream().errors) == 3, "the night's own are never left out"
