import json
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.demo.home import user
from bot.views.cards import card_for
from reflection.agents.instructions.block import Block
from reflection.errors import BadSettings, Refused
from reflection.records.scope import ScopeChoice
from reflection.workshop import Workshop
from tests.agents.others import homes
from tests.chatting import bot, telegram  # noqa: F401
from tests.scenes import approve, chat, explaining, noting, standing, waiting

WISH = "Give every price in yuan."
OWN = b"\xef\xbb\xbf# Mine\r\nBe kind."


def teach(world, words=WISH, profile="all", stop=None, **choice):
    chosen = world.engine.profiles_named([profile])
    return Workshop(world.engine).teacher.teach(words, chosen, "", ScopeChoice(**choice), exactly=True, stop=stop)


def words_on(world, patch):
    return "\n".join(block.text for block in card_for(world.engine, patch.id).blocks)


@pytest.fixture
def files(claude, codex, openclaw):
    return [claude.home / "rules/dreambot.md", codex.home / "AGENTS.md", openclaw.home / "workspace/AGENTS.md"]


def test_to_name_an_agent_and_dream_writes_nothing_in_its_home(world, claude, codex, openclaw):
    world.dream()
    assert not [path for each in (claude, codex, openclaw) for path in each.home.iterdir()]


def test_one_lesson_reaches_all_four_and_its_undo_leaves_every_byte_as_it_was(world, files):
    files[1].write_bytes(OWN)
    patch = approve(world, teach(world))
    assert all(WISH in path.read_text() for path in [*files, world.home.path / "skills/local-pitfalls/SKILL.md"])
    assert files[1].read_bytes().startswith(OWN) and len(world.engine.lesson_views().learnt()) == 1
    assert [path.read_bytes() for path in files[1].parent.glob("dreambot/backups/*")] == [OWN]
    world.engine.review.undo(patch.id, "me")
    assert [path.exists() for path in files] == [False, True, False] and files[1].read_bytes() == OWN


@given(st.text("a\n\r #", max_size=12), st.text("b\n", max_size=6))
def test_a_block_comes_and_goes_without_changing_or_joining_other_lines(tmp_path_factory, before, added):
    folder = tmp_path_factory.mktemp("block")
    block = Block(folder / "AGENTS.md", "codex", folder / "backups")
    block.path.write_bytes(before.encode())
    block.write("- One <!-- dreambot end codex -->")
    block.write("- Two")
    block.path.write_bytes(block.path.read_bytes() + added.encode())
    block.write("")
    after = block.path.read_bytes().decode()
    assert after.split() == before.split() + added.split() and (added or after == before)


@pytest.mark.parametrize("before", [None, b"", b"abc", b"abc\n", b"abc\r\n\r\n", b"abc\r"])
def test_several_blocks_leave_in_any_order_and_the_file_is_as_it_was(tmp_path, before):
    path = tmp_path / "AGENTS.md"
    if before is not None:
        path.write_bytes(before)
    blocks = [Block(path, name, tmp_path / "backups") for name in "abc"]
    for order in permutations(blocks):
        for block in blocks:
            block.write("- One")
        for block in order:
            block.write("")
        assert (path.read_bytes() if path.exists() else None) == before


def set_workspace(openclaw, folder):
    (openclaw.home / "openclaw.json").write_text(json.dumps({"agents": {"defaults": {"workspace": folder}}}))


@pytest.mark.parametrize(
    ("broken", "cause"),
    [("{agents: ", "openclaw.json is not valid"), ("{agents: {defaults: {workspace: '${NO_DESK}'}}}", "NO_DESK")],
)
def test_no_block_is_moved_or_left_behind_while_the_workspace_is_not_known(world, openclaw, broken, cause):
    set_workspace(openclaw, "~/desk")
    approve(world, teach(world, profile="openclaw"))
    (openclaw.home / "openclaw.json").write_text(broken)
    assert cause in world.engine.follow_files()[0] and world.json("status")["plugin"]["openclaw"] == "failing"
    assert cause in world.run("connect", "--remove", status=1).stderr
    assert list(world.folder.rglob("AGENTS.md")) == [world.folder / "desk/AGENTS.md"]
    set_workspace(openclaw, "~/desk")
    world.run("connect", "--remove")
    assert not list(world.folder.rglob("AGENTS.md"))


def test_the_block_follows_a_changed_workspace(world, openclaw):
    approve(world, teach(world, profile="openclaw"))
    set_workspace(openclaw, "~/desk")
    world.engine.follow_files()
    assert list(world.folder.rglob("AGENTS.md")) == [world.folder / "desk/AGENTS.md"]
    set_workspace(openclaw, "~/bench")
    world.run("connect", "--remove")
    assert not list(world.folder.rglob("AGENTS.md"))


def test_another_agents_block_counts_towards_openclaws_limit(world, files):
    Block(files[2], "openclaw-ops", world.folder / "backups").write("x" * 19_900)
    patch = approve(world, teach(world))
    assert len(files[2].read_text()) < 20_000 and "OpenClaw has no room" in words_on(world, patch)


def test_a_block_with_a_lost_marker_is_left_alone_and_named(world, codex):
    approve(world, teach(world))
    path = codex.home / "AGENTS.md"
    path.write_text(torn := path.read_text().replace("<!-- dreambot end codex -->", "My own rule."))
    second = approve(world, teach(world, "Be brief."))
    assert path.read_text() == torn and "missing or doubled" in world.engine.follow_files()[0]
    assert "does not reach Codex" in words_on(world, second)


def test_codex_is_told_the_project_and_the_card_says_what_it_cannot_do(world, codex):
    patch = teach(world, "Read @/etc/hosts first.", "codex", project="/srv/shop")
    assert "It reads this in every project" in words_on(world, patch) and "Hermes" not in words_on(world, patch)
    approve(world, patch)
    assert "project `/srv/shop`: Read `@/etc/hosts` first." in (codex.home / "AGENTS.md").read_text()


def test_the_block_follows_the_file_that_codex_reads(world, codex):
    approve(world, teach(world))
    (codex.home / "AGENTS.override.md").write_text("Mine.\n")
    world.engine.follow_files()
    assert WISH in (codex.home / "AGENTS.override.md").read_text() and not (codex.home / "AGENTS.md").exists()


def test_a_personal_lesson_stays_out_of_a_file_that_others_may_hear(world, files):
    files[1].symlink_to(world.folder / "dotfiles.md")
    patch = approve(world, teach(world, "I take insulin at noon.", person="owner"))
    assert [path.exists() and "insulin" in path.read_text() for path in files] == [True, False, False]
    assert "It does not reach OpenClaw" in words_on(world, patch)


def test_openclaws_file_is_never_taken_past_its_limit(world, files):
    files[2].parent.mkdir()
    files[2].write_text("x" * 19_480)
    patch = approve(world, teach(world))
    assert files[2].read_text() == "x" * 19_480 and "OpenClaw has no room" in words_on(world, patch)


def test_a_hand_edit_of_the_list_and_a_last_day_reach_the_block(world, codex):
    approve(world, teach(world, profile="codex"))
    listed = codex.home / "dreambot/local-pitfalls/SKILL.md"
    listed.write_text(listed.read_text().replace("yuan", "euros") + "- Over. <!-- until: 2020-01-01 -->\n")
    world.engine.follow_files()
    text = (codex.home / "AGENTS.md").read_text()
    assert "euros" in text and "yuan" not in text and "Over." not in text


def test_after_disconnecting_no_block_comes_back_until_connect(world, files):
    approve(world, teach(world))
    world.run("connect", "--remove")
    world.dream()
    assert not any(path.exists() for path in files)
    world.run("connect")
    assert all(WISH in path.read_text() for path in files)


def test_a_lesson_counts_as_having_reached_only_later_conversations(world, codex):
    codex.log(codex.user("Before."))
    world.skipped = -30
    patch = approve(world, teach(world, profile="codex"))
    homes.write(codex.log([], "later"), codex.user("After."), world.now() + 10)
    world.skipped = 0
    world.dream()
    assert world.store.lesson_uses.track_record([patch.id]).reached == 1


def test_a_wish_is_offered_for_all_agents_and_a_fact_about_a_tool_is_not(world, codex, bot):  # noqa: F811
    world.profile("work")
    wish, fact = (teach(world, words, "default") for words in (WISH, "If web_extract times out, ask."))
    assert [each.command for each in card_for(world.engine, fact.id).every_button if "For all" in each.label] == [
        "/profiles 2 Hermes"
    ]
    bot.start()
    bot.announce(kind="offer")
    bot.tap(bot.card(wish.id), "For all my agents")
    bot.say("/profiles 2 Hermes")
    assert [[each.profile for each in patch.targets] for patch in waiting(world)] == [
        ["default", "work", "codex"],
        ["default", "work"],
    ]


@pytest.mark.parametrize(
    ("lesson", "profiles"), [(WISH, {"default", "codex"}), ("Ask web_extract for yuan.", {"default"})]
)
def test_one_habit_in_two_agents_is_one_issue_and_one_card(world, model, codex, lesson, profiles):
    model.script |= {
        "read": noting("in yuan", kind="wish"),
        "join": explaining(together=True),
        "draft": standing(lesson),
    }
    world.say(chat("Always give prices in yuan."))
    codex.log(codex.user("Always give prices in yuan."))
    world.dream()
    [patch] = waiting(world)
    assert len(world.store.issues.every()) == 1 and {each.profile for each in patch.targets} == profiles


def test_the_drafter_is_shown_what_the_agent_has_been_told_and_not_our_own_block(world, model, claude):
    shop = world.folder / "shop"
    (shop / ".git").mkdir(parents=True)
    (shop / "CLAUDE.md").write_text("Prices are in yuan here.")
    (claude.home / "CLAUDE.md").write_text("Be kind.\n<!-- dreambot begin x -->\nOurs.\n<!-- dreambot end x -->")
    model.script |= {"read": noting("in yuan", kind="wish"), "join": explaining(), "draft": standing(WISH)}
    claude.log(claude.user("Always give prices in yuan.", cwd=str(shop / "db")))
    world.dream()
    told = [text for each in model.requests if "instruction files" in (text := str(each.json))]
    assert len(told) == 2 and all("Be kind." in each and "yuan here" in each and "Ours." not in each for each in told)


def test_sharing_offers_only_the_teams_lessons_and_writes_only_when_approved(world, codex):
    shop = world.folder / "shop"
    shop.mkdir()
    (shop / "CLAUDE.md").write_text("# Shop\n")
    for words, more in {"Lint first.": {}, "Mine.": {"person": "owner"}, "Brief.": {"until": "2999-01-01"}}.items():
        approve(world, teach(world, words, project=str(shop), **more))
    approve(world, teach(world))
    patch = world.json("share", shop)
    assert [path.read_text() for path in shop.iterdir()] == ["# Shop\n"] and patch["kind"] == "project"
    world.run("approve", patch["id"])
    assert (shop / "CLAUDE.md").read_text() == "# Shop\n\n## Lessons learnt\n\n- Lint first.\n"
    assert "is left to share" in world.run("share", shop, status=1).stderr and len(world.json("lessons")) == 4
    world.run("undo", patch["id"])
    assert (shop / "CLAUDE.md").read_text() == "# Shop\n"
    (shop / "AGENTS.md").symlink_to(world.folder / "outside.md")
    with pytest.raises(Refused, match="lies in the project"):
        world.engine.sharer().share(shop, "AGENTS.md")


def test_init_doctor_status_and_the_page_work_with_no_hermes(world, monkeypatch):
    for folder in (".claude", ".codex"):
        (world.folder / folder).mkdir()
    world.config.unlink()
    said = world.run("init", "--yes", "--no-model", "--timezone=UTC", "--codex-home=~/.codex").stdout
    assert "Claude Code is in" in said and "is not read" in said and "claude" not in world.config.read_text()
    world.run("approve", world.json("teach", WISH)["id"])
    world.run("dream")
    world.run("report", "--out", world.folder / "page.html")
    assert world.json("status")["plugin"] == {"codex": "live"}
    shown = [world.run(command).stdout for command in ("doctor", "status", "lessons")]
    assert "Hermes" not in json.dumps([*shown, (world.folder / "page.html").read_text()])


def test_a_missing_home_and_a_doubled_name_are_clear_errors(world, codex):
    world.profile("codex").add(user("Hello."), world.now())
    with pytest.raises(BadSettings, match="Two agents have a profile named codex"):
        world.engine.profiles()
    world.configure(codex={"home": "~/nowhere"})
    with pytest.raises(BadSettings, match="no Codex home"):
        world.engine.profiles()
