import json
from dataclasses import replace

import pytest

from reflection.agents.hermes.log import senders
from reflection.agents.hermes.plugin import chats
from reflection.agents.hermes.profile import HermesProfile
from reflection.agents.hermes.reach import plugin_files
from reflection.agents.hermes.reach.plugin_files import files_of, folder_of, state_of
from reflection.portable import book, lists
from reflection.records.lesson import LessonCopy, RuleBook
from reflection.records.scope import Scope
from tests.agents.hermes.reach import test_plugin
from tests.agents.hermes.reach.test_plugin import CURE, DAY, FAILURE, NO_FD, approve, publish, records
from tests.standins.plugin_host import terminal_result

profile, host, clock = test_plugin.profile, test_plugin.host, test_plugin.clock

PRIVATE, PENCE = "Book nothing on Tuesdays.", "Give prices in pence."
FINE = terminal_result("", 0)


def listed(profile, id, words, person="", project="", until="", **how):
    name = f"{lists.PERSONAL_FOLDER}/{lists.file_name_for(person)}" if person else "skills/local-pitfalls/SKILL.md"
    path, line = profile.path / name, lists.line_for(words, project, until)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.write(f"{line}\n")
    return LessonCopy(
        id, path, [line], 1, standing=True, scope=Scope(person=person, project=project, until=until), **how
    )


def crowd(profile):
    return [listed(profile, f"c{n}", f"When invoicing Client{n}, bill in advance.") for n in range(200)]


def edit(lesson, old, new):
    lesson.path.write_text(lesson.path.read_text().replace(old, new))


def test_people_have_the_ids_that_the_log_gives_them():
    for name in ("UNATTENDED", "LOCAL", "PLATFORMS"):
        assert getattr(chats, name) == getattr(senders, name)
    assert book.TERMINAL == senders.TERMINAL


@pytest.mark.parametrize(
    ("platform", "sender", "variables", "is_said"),
    [
        ("telegram", "1001", {}, True),
        ("cli", "", {}, True),
        ("telegram", "1001", {"KEY": "agent:main:telegram:dm:1001:5", "THREAD_ID": "5"}, True),
        ("telegram", "1001", {"KEY": "agent:main:telegram:group:7:1001"}, True),
        ("telegram", "1001", {"KEY": "agent:main:telegram:group:7"}, False),
        ("telegram", "1001", {"KEY": "agent:main:telegram:group:7:1001", "THREAD_ID": "1001"}, False),
        ("telegram", "2002", {}, False),
        ("discord", "1001", {}, False),
        ("telegram", "", {}, False),
        ("cron", "", {}, False),
        ("subagent", "", {}, False),
        ("cli", "", {"PLATFORM": "telegram"}, False),
    ],
)
def test_the_owners_lesson_is_said_to_the_owner_alone(profile, host, monkeypatch, platform, sender, variables, is_said):
    for name, value in variables.items():
        monkeypatch.setenv(f"HERMES_SESSION_{name}", value)
    publish(profile, [listed(profile, "a", PRIVATE, "owner", trigger=NO_FD)], owners=["telegram:1001"])
    assert (PRIVATE in host.turn(platform=platform, sender=sender)) == (PRIVATE in host.call(*FAILURE)) == is_said
    assert PRIVATE not in host.call(*FAILURE, session="unknown")


def test_a_subagent_hears_what_the_person_of_its_chat_does(profile, host):
    publish(profile, [listed(profile, "a", PRIVATE, "telegram:2002")])
    host.turn("hers", sender="2002")
    host.turn("his", platform="cli")
    assert PRIVATE in host.delegate("hers", "one") and host.delegate("his", "two") == ""


def test_a_second_speaker_is_told_of_no_withdrawal_and_ends_the_privacy(profile, host):
    publish(profile, [first := listed(profile, "a", PRIVATE, "telegram:1001")])
    host.turn(sender="1001")
    publish(profile, [first, listed(profile, "b", PENCE, "telegram:1001")])
    assert host.turn(sender="2002") == host.turn(sender="1001") == ""


def test_a_projects_lesson_is_said_in_its_folder_and_elsewhere_only_if_named(profile, host, tmp_path, monkeypatch):
    publish(profile, [listed(profile, "a", PENCE, project=f"{tmp_path}/shop")])
    monkeypatch.setenv("TERMINAL_CWD", f"{tmp_path}/shop/web")
    said = host.turn("there", platform="cli")
    assert PENCE in said and f"project {tmp_path}/shop" in said and "<!--" not in said
    monkeypatch.setenv("TERMINAL_CWD", f"{tmp_path}/blog")
    assert host.turn("there", platform="cli") == host.turn(content="Prices in pence?", platform="cli") == ""
    assert PENCE in host.turn(content="And in the Shop?", platform="cli")


def test_with_no_folder_it_comes_with_its_subject_or_a_call_there(profile, host, tmp_path):
    publish(profile, [listed(profile, "a", PENCE, project=f"{tmp_path}/shop")])
    assert PENCE in host.turn("other", "List the prices.") and host.turn() == ""
    (tmp_path / "blog/.git").mkdir(parents=True)
    assert host.call("terminal", {"command": "grep prices", "workdir": f"{tmp_path}/blog"}, FINE) == FINE
    there = "terminal", {"command": f"cd {tmp_path}/shop && ls"}, FINE
    assert PENCE in json.loads(host.call(*there))["dreambot"]
    assert host.call(*there) == FINE and host.turn(content="In the shop.") == ""


def test_a_lesson_ends_with_its_last_day_in_the_owners_zone(profile, host, clock):
    publish(profile, [listed(profile, "a", PENCE, until="1970-01-10")], utc_offset=8 * 3600)
    clock.now = 10 * DAY - 8 * 3600 - 1
    assert PENCE in host.turn()
    clock.now += 1
    assert "Withdrawn" in host.turn() and host.turn("new") == ""


def test_a_bullet_edited_by_hand_is_said_at_once_and_not_again_when_published(profile, host):
    publish(profile, [lesson := listed(profile, "a", PENCE)])
    host.turn()
    edit(lesson, "pence.", "pence, always.\n- Be brief.\n- Shout. <!-- until: soon -->")
    said = host.turn()
    assert "Withdrawn" in said and "pence, always." in said and "Be brief." in said and "Shout" not in said
    assert records(profile) == [("a", "chat")]
    publish(profile, [replace(lesson, id="b", lines=["- Be brief."])])
    assert host.turn() == "" and ("b", "chat") in records(profile)


def test_a_limit_added_on_the_next_line_narrows_a_published_lesson(profile, host):
    publish(profile, [lesson := listed(profile, "a", PENCE)])
    edit(lesson, "pence.", "pence.\n  <!-- project: shop -->")
    assert host.turn() == "" and PENCE in host.turn(content="In the shop.")


def test_a_lesson_of_several_bullets_stays_one(profile, host):
    first, second = listed(profile, "a", PENCE), listed(profile, "b", "Be brief.")
    publish(profile, [replace(first, lines=first.lines + second.lines)])
    assert host.turn().count("\nLesson ") == 1 and records(profile) == [("a", "chat")]


def test_a_personal_file_is_personal_whatever_was_published(profile, host):
    publish(profile, [replace(listed(profile, "a", PRIVATE, "owner"), scope=Scope())])
    assert host.turn() == "" and PRIVATE in host.turn("mine", platform="cli")


def test_nothing_is_said_from_a_disabled_list(profile, host):
    lesson = listed(profile, "a", PENCE)
    (profile.path / "config.yaml").write_text("skills: {disabled: local-pitfalls}")
    hermes = HermesProfile(name="default", home=profile.path, find_runtime=lambda: None, may_borrow_coding_plan=False)
    assert hermes.is_disabled(lesson.path) and not hermes.is_disabled(profile.path / "skills/other/SKILL.md")
    plugin_files.publish(profile, RuleBook([], None, [], 0))
    assert host.turn() == ""


def test_a_label_from_the_first_release_outlasts_a_new_id(profile, host):
    lesson = listed(profile, "a", PENCE)
    entry = {"id": "a", "label": "0123abcd", "path": "skills/local-pitfalls/SKILL.md", "skill": "local-pitfalls"}
    entry |= {"lines": lesson.lines, "up_front": True, "trigger": None}
    (folder_of(profile) / "lessons.json").write_text(json.dumps([entry]))
    assert "Lesson 0123abcd" in host.turn() and [each.id for each in files_of(profile).published()] == ["a"]
    publish(profile, [replace(lesson, id="b")])
    assert host.turn() == ""


@pytest.mark.parametrize("name", ["lessons.json", "book.json"])
def test_what_was_published_is_read_back_unless_it_is_damaged(profile, host, name):
    lessons = [
        listed(profile, "a", PENCE, project="shop", until="2099-01-01", cues=("cost",), trigger=NO_FD),
        listed(profile, "b", PRIVATE, "owner", is_general=True),
    ]
    publish(profile, lessons)
    assert files_of(profile).published() == lessons and PRIVATE in host.turn(platform="cli")
    (folder_of(profile) / name).write_text("[7")
    assert files_of(profile).published() == [] and state_of(profile).status == "failing"
    assert host.turn(platform="cli") == host.turn("guest") == ""


def test_the_released_plugin_is_given_no_limited_lesson_to_say(profile):
    limits = [{}, {"person": "owner"}, {"project": "shop"}, {"until": "2099-01-01"}]
    publish(profile, [listed(profile, str(n), f"Rule {n}.", trigger=NO_FD, **each) for n, each in enumerate(limits)])
    text = (folder_of(profile) / "lessons.json").read_text()
    assert [each["id"] for each in json.loads(text) if each["up_front"] or each["trigger"]] == ["0"]
    assert "Rule 1" not in text and (folder_of(profile) / "book.json").stat().st_mode & 0o077 == 0


def test_among_many_a_lesson_comes_with_its_subject_once_and_again_after_compression(profile, host):
    publish(profile, crowd(profile))
    assert host.turn() == "" and "Client7," in host.turn(content="Invoice Client7.")
    call = "terminal", {"command": "invoice client8 client7"}, FINE
    assert "Client8," in (result := host.call(*call)) and "Client7," not in result
    assert host.call(*call) == FINE and host.turn(content="Invoice Client8.") == ""
    host.histories["chat"].clear()
    assert "Client8," in host.turn(content="Invoice Client8.")


def test_a_call_whose_result_can_carry_nothing_leaves_its_lesson_for_the_next(profile, host):
    publish(profile, crowd(profile))
    assert host.call("web_search", {"query": "client9 invoice"}, "{}") == "{}"
    assert "Client9," in host.turn()


def test_the_occasion_is_the_one_that_the_plugin_goes_by(profile):
    lessons = crowd(profile)
    publish(profile, lessons)
    general = replace(lessons[0], id="new", lines=["- Use no tables."])
    assert files_of(profile).occasion_of(general, []) == "next_turn"
    assert files_of(profile).occasion_of(replace(general, is_general=False), []) == "with_subject"
    assert files_of(profile).occasion_of(lessons[0], []) == "with_subject"
    assert files_of(profile).occasion_of(lessons[0], [each.id for each in lessons[100:]]) == "next_turn"
    assert files_of(profile).occasion_of(approve(profile, "cure", CURE, trigger=NO_FD), []) == "with_failure"
