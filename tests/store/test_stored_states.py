"""What users stored with any released format must open whole.

Each folder in states/ was written by that format's own code, and is never edited. `1` is small. The others hold a
week of use, Hermes's home included, and in `published.json` what their code said of it: see states/README.md.
"""

import itertools
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.demo.home import call, shell, user
from bot.page import render
from bot.setup.pairing import people_of
from reflection.report.patch_views import published
from tests.chatting import bot, telegram  # noqa: F401
from tests.files.test_writer import killed_at
from tests.scenes import missing, night, noting
from tests.standins.http import Server
from tests.standins.telegram import OWNER, Message
from tests.world import RESEARCH, STEPS

STATES = Path(__file__).parents[1] / "states"
FULL = sorted(path.parent for path in STATES.glob("*/published.json"))
APPLIED_TO_SKILLS = """SELECT id FROM patches WHERE status = 'applied' AND json_extract(record, '$.source') != 'removal'
    AND json_extract(record, '$.targets[0].kind') IN ('skill', 'standing') ORDER BY id LIMIT 2"""
TEAM = -100300
CUT_SHORT = "patch-012"  # its approval was killed just after the file had changed


def unpack(world, folder):
    """Puts the files in place, and opens nothing."""

    def load(script, database):
        database.unlink(missing_ok=True)
        with closing(sqlite3.connect(database)) as db:
            db.executescript(script.read_text("utf-8").replace("HERMES_HOME", str(world.home.path)))

    shutil.copytree(folder / "backups", world.state / "backups")
    shutil.copytree(folder / "hermes" if folder in FULL else folder, world.home.path, dirs_exist_ok=True)
    for script in world.home.path.rglob("state.sql"):
        load(script, script.with_suffix(".db"))
    load(folder / "dreambot.sql", world.state / "dreambot.db")
    world.skipped += rows(world, "SELECT max(at) FROM dreams")[0][0] + 60 - world.now()


def rows(world, sql):
    with closing(sqlite3.connect(world.state / "dreambot.db")) as db:
        return db.execute(sql).fetchall()


@pytest.fixture(params=FULL, ids=lambda folder: f"format {folder.name}")
def before(world, request):
    """What the code that wrote the state published of it."""
    unpack(world, request.param)
    text = (request.param / "published.json").read_text("utf-8")
    return json.loads(text.replace("HERMES_HOME", str(world.home.path)))


def like(old, new):
    """The new records, with just the fields that the old ones had."""
    if isinstance(old, list):
        return [like(*pair) for pair in zip(old, new, strict=True)]
    return {key: like(old[key], new[key]) for key in old} if isinstance(old, dict) else new


def issues(world):
    views = world.engine.issue_views()
    return sorted((views.published(each).model_dump() for each in world.store.issues.every()), key=lambda i: i["id"])


def counts(world):
    return {each["id"]: (each["count"], each["episodes"], each["muted"]) for each in issues(world)}


def skill(world, name):
    return (world.home.path / "skills" / name / "SKILL.md").read_text("utf-8")


def test_every_issue_and_patch_is_published_as_before(world, before):
    assert like(before["issues"], issues(world)) == before["issues"]
    patches = like(before["patches"], [*map(published, world.store.patches.every())])
    changed = {new["id"]: new["status"] for old, new in zip(before["patches"], patches, strict=True) if old != new}
    assert changed == {CUT_SHORT: "applied"}
    assert world.store.issues.get("7").id == "issue-006", "it was merged"
    assert [issue.name for issue in world.store.issues.every() if issue.done_at] == ["jq"]


def test_reports_findings_and_evidence_can_still_be_read(world, before):
    stored = [json.loads(report) for [report] in rows(world, "SELECT report FROM dreams WHERE report NOTNULL")]
    assert len(stored) >= 3
    for old in stored:
        new = world.store.dreams.report(old["date"]).model_dump()
        assert (new["summary"], new["metrics"]) == (old["summary"], old["metrics"])
        for part in ("errors", "tracking", "optimizations", "alignments"):
            assert [each["title"] for each in new[part]] == [each["title"] for each in old[part]]
    assert {each.title for each in world.store.findings.since(0)} >= {"Read them at once", "No working"}
    page, views = render(world.engine), world.engine.issue_views()
    assert "Sums come out wrong" in page and "Read them at once" in page
    for issue in world.store.issues.every():
        assert len(world.store.incidents.of(issue)) == issue.counts.incidents and list(views.evidence(issue))
    assert all(world.engine.patch_views().view(patch).diffs for patch in world.store.patches.that_are("pending"))


def test_every_applied_patch_can_be_undone(world, before):
    for patch in reversed(world.store.patches.that_are("applied")):
        world.engine.review.undo(patch.id, "me")
    for memory in world.home.path.glob("memories/*.md"):
        assert memory.read_text("utf-8").endswith("Hangzhou.")
    assert "\n\n- Be brief.\n" in skill(world, "local-pitfalls"), "undoing its removal brought it back"
    assert skill(world, "notes").endswith(f"\n\n{STEPS}\n")
    for path in world.home.path.rglob("web-research/SKILL.md"):
        assert path.read_text().endswith(f"\n\n{RESEARCH}\n")


def test_the_next_dreams_count_nothing_twice_and_offer_nothing_again(world, before):
    counted, patches = counts(world), len(before["patches"])
    for hours in (None, 24 * 60):
        world.dream(hours)
        assert counts(world) == counted and len(world.store.patches.every()) == patches


def test_a_muted_fault_that_has_long_been_silent_is_known_again(world, before):
    counted = counts(world)
    world.say(*missing("pandoc", 1), user("Go.") + call("browser_click", {}, "Tool 'browser_click' does not exist."))
    world.dream()
    assert counts(world) == counted | {"issue-001": (4, 4, True), "issue-002": (3, 3, True)}


def test_what_a_model_notes_again_is_no_new_issue_but_another_wish_in_that_message_is(world, model):
    readers = [noting("Hm, I get 14."), noting("I get 14", "Always show the sum", kind="wish")]
    model.script["read"] = lambda prompt: {"notes": [note for read in readers for note in read(prompt)["notes"]]}
    unpack(world, STATES / "1-full")
    counted = counts(world)
    world.dream()
    assert counts(world) == counted | {"issue-016": (1, 1, False)}
    notes = [world.store.incidents.of(world.store.issues.get(name))[0] for name in ("13", "15", "16")]
    assert [each.said for each in notes] == ["Hm, I get 14.", "Always show the sum", "I get 14"]


class Webhook(Server):
    def respond(self, request):
        return 200, {}


def test_waiting_posts_go_out_and_the_buttons_of_old_cards_work(world, before, bot, telegram):  # noqa: F811
    queued = rows(world, "SELECT content FROM deliveries WHERE channel = 'n8n' ORDER BY id")
    [(last_summary,)] = rows(world, "SELECT json_extract(report, '$.summary') FROM dreams ORDER BY id DESC LIMIT 1")
    cards = {
        card["text"].removeprefix("🔧 ").split()[0]: Message(card["chat"], card["id"], None, card["text"])
        for card in before["cards"]
    }
    for card, old in zip(cards.values(), before["cards"], strict=True):
        card.buttons = old["buttons"]
    telegram.messages += [Message(OWNER, number, None) for number in range(1, min(c.id for c in cards.values()))]
    telegram.messages += cards.values()
    with Webhook() as n8n:
        world.configure(n8n={"webhook_url": n8n.url})
        bot.start(dreams_at_once=True, approvers=[], summary_chats=[TEAM]).settle()
        received = [request.json for request in n8n.requests]
        assert received[: len(queued)] == [json.loads(post)["payload"] for [post] in queued] != []
        dream, decision = received[len(queued) : len(queued) + 2]
        assert (dream["report"]["summary"], decision["patch"]["status"]) == (last_summary, "rejected")
        assert telegram.shown(last_summary, OWNER) and telegram.shown(chat=TEAM)
        assert len(telegram.cards("Approve")) == 3, "the stale card was updated, and none was sent again"

        taps = {"patch-001": "Approve", "patch-004": "Approve", "patch-011": "Approve", "patch-006": "Too wordy"}
        for name, label in (taps | {"issue-003": "Mute"}).items():
            bot.tap(cards[name], label)
        bot.stop()
    assert "`patch` tool" in skill(world, "nginx") and cards["patch-001"].button("Undo")
    assert "Sort" in skill(world, "lists") and not list(world.home.path.glob("pending/*/*"))
    assert world.store.patches.get("2").status == "undone" and RESEARCH in skill(world, "web-research")
    assert world.store.patches.get("6").rejected_for == "Too wordy" and world.store.issues.get("3").muted


def test_an_upgrade_that_is_killed_at_any_point_is_made_again_whole(world):
    def dump():
        with closing(sqlite3.connect(world.state / "dreambot.db")) as db:
            return [line for line in db.iterdump() if not line.startswith('INSERT INTO "events"')]  # new ids are random

    def reset():
        world.store.close()
        world.configure()
        for path in world.state.glob("dreambot.db*"):
            path.unlink()
        (world.state / "dreambot.db").write_bytes(old)

    unpack(world, STATES / "1-full")
    old = (world.state / "dreambot.db").read_bytes()
    assert world.engine
    upgraded, versions = dump(), set()
    for step in itertools.count(0, 7):
        reset()
        if not killed_at(step, None, lambda: world.engine):
            break
        versions.add(tuple(rows(world, "SELECT version FROM versions ORDER BY part DESC")))
        assert world.engine and dump() == upgraded
    assert len(versions) > 1 and ((1,), (1,)) in versions, "kills fell both before and after the commits"


def test_the_small_state_of_format_1_opens_and_work_goes_on(world):
    unpack(world, STATES / "1")
    world.configure(telegram={"token": "1:" + "a" * 35, "api_url": "http://127.0.0.1:9"})
    store = world.store
    assert counts(world) == {"issue-001": (2, 2, False), "issue-002": (2, 2, True)}
    assert [patch.status for patch in store.patches.every()] == ["applied", "pending", "rejected"]
    assert "web_search" in store.dreams.report().summary and len(store.findings.since(0)) == 1
    assert people_of(world.engine).is_approver("telegram", "7")
    world.engine.review.undo("1", "me")
    world.engine.review.approve("2", "me")
    assert RESEARCH in skill(world, "web-research") and "Name the sources" in skill(world, "notes")
    world.trouble(1)
    world.dream()
    assert store.issues.get("1").counts.incidents == 3
    assert world.propose(world.home.path / "skills/notes/SKILL.md", "## Steps", "## The steps").id == "patch-004"


def test_an_issue_takes_the_cause_that_is_now_read_in_its_incidents(world):
    unpack(world, STATES / "1-full")
    for table, column in (("issues", "id"), ("incidents", "issue")):
        world.store.run(f"UPDATE {table} SET record = json_set(record, '$.cause', 'other') WHERE {column} = 8")
    world.dream()
    assert world.store.issues.get("8").cause == "antibot"


def test_old_successes_are_still_counted_and_make_nothing_fixed(world):
    unpack(world, STATES / "2")
    day = "date(last_seen, 'unixepoch', '+1 day')"
    with closing(sqlite3.connect(world.state / "dreambot.db")) as db, db:
        for number in range(40):
            db.execute(
                f"""INSERT OR IGNORE INTO work_done SELECT 'default', 'gone{number}', {day}, success, last_seen + 60
                FROM watched JOIN issues ON id = issue"""
            )
        db.execute("UPDATE issues SET is_current = 0, record = json_set(record, '$.verdict.is_current', json('false'))")
        db.execute("UPDATE issues SET record = json_remove(record, '$.verdict.counted_until')")
    stopped = {each["id"] for each in issues(world) if each["status"] in ("fixed", "worked_around")}
    world.dream()
    after = issues(world)
    assert {each["id"] for each in after if each["status"] in ("fixed", "worked_around")} == stopped
    assert max(each["before"]["chances"] + each["after"]["chances"] for each in after if each["after"]) > 40


def test_an_issue_that_was_fixed_stays_as_stored_until_it_happens_again(world):
    unpack(world, STATES / "2")
    with closing(sqlite3.connect(world.state / "dreambot.db")) as db, db:
        db.execute("UPDATE issues SET status = 'fixed', record = json_set(record, '$.verdict.status', 'fixed')")

    def verdicts():
        return {
            each["id"]: (each["status"], each["before"], each["after"])
            for each in issues(world)
            if each["episodes"] > 1
        }

    stored = verdicts()
    world.dream()
    assert verdicts() == stored
    world.say(*missing("pandoc", 1))
    world.dream()
    assert [name for name, (status, *_) in verdicts().items() if status != "fixed"] == ["issue-001"]


def test_a_program_that_was_missing_before_the_upgrade_can_be_fixed_after_it(world, before):
    for log in world.home.path.rglob("state.db"):  # so that its failures cannot be read again
        with closing(sqlite3.connect(log)) as db, db:
            db.execute("DELETE FROM messages")
    night(world, [shell("pandoc a.md", "done")] * 20)
    assert world.store.issues.get("1").verdict.status == "fixed"


def test_each_applied_patch_that_teaches_is_a_lesson(world, before):
    teaching = [patch.id for patch in world.store.patches.that_are("applied") if patch.teaches]
    assert [lesson.patch.id for lesson in world.store.lessons.in_force()] == teaching != []


def test_follow_ups_and_rewordings_of_format_2_go_into_the_lessons_record(world):
    unpack(world, STATES / "2")
    first, second = (f"patch-{number:03}" for [number] in rows(world, APPLIED_TO_SKILLS))
    with closing(sqlite3.connect(world.state / "dreambot.db")) as db, db:
        reworded = "json_set(record, '$.source', 'follow_up', '$.replaces', json_array(?))"
        db.execute(f"UPDATE patches SET record = {reworded} WHERE json_extract(record, '$.id') = ?", (first, second))
        facts = {f"rewording of {first}": second, f"rewording of {second}": "", f"harm told {second}": True}
        db.executemany("INSERT INTO notes VALUES (?, ?)", [(name, json.dumps(each)) for name, each in facts.items()])
    lesson = world.store.lessons.worded_by(world.store.patches.get(second))
    assert (lesson.id, lesson.wordings) == (first, [first, second])
    assert [(each.step, each.wording, each.outcome, each.card) for each in lesson.follow_ups] == [
        ("removal", first, "card", "patch-011"),  # the sample's own
        ("rewording", first, "card", second),
        ("rewording", second, "no_other_words", None),
        ("warning", second, "notice", None),
    ]
    assert all(world.store.fact(name) is None for name in facts)


def test_an_incident_that_format_1_stored_under_a_bare_address_gets_its_episodes_label(world):
    unpack(world, STATES / "2")
    with closing(sqlite3.connect(world.state / "dreambot.db")) as db, db:
        db.execute("UPDATE incidents SET record = json_set(record, '$.endpoint', 'api.example')")
        db.execute("UPDATE episodes SET endpoint = '0123456789abcdef'")
    incidents = [each for issue in world.store.issues.every() for each in world.store.incidents.of(issue)]
    assert {each.endpoint for each in incidents} == {"0123456789abcdef"}


def test_a_reworded_lesson_of_format_3_keeps_its_identity_and_its_record(world):
    unpack(world, STATES / "3")
    [lesson] = [each for each in world.store.lessons.in_force() if each.patch.rewords]
    assert lesson.wordings == [lesson.id, lesson.patch.id]
    assert world.store.lesson_uses.track_record(lesson.wordings).broken == 2
    assert lesson.last_follow_up("rewording").outcome == "no_other_words"


def test_a_stop_of_format_4_keeps_its_rule_and_its_counts(world):
    unpack(world, STATES / "4")
    [lesson] = [each for each in world.store.lessons.in_force() if each.patch.stop]
    assert lesson.patch.stop.commands == ["git commit"]
    assert world.store.stops.record_of(lesson.wordings) == (2, 1)
