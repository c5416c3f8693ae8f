"""What each prompt may hold: no secret, and no text that its endpoint has not seen."""

import sqlite3
from contextlib import closing

import pytest

from bot.demo.home import agent, call, shell, user
from reflection.patches.aiming import standing_lesson
from tests.scenes import (
    approve,
    chat,
    explaining,
    missing,
    nginx_trouble,
    noting,
    own_model,
    python3,
    remember,
    standing,
    waiting,
)
from tests.standins.model import ScriptedModel

STEPS = ("read", "join", "draft", "check")


def curious(server, word="Always"):
    """Takes notes, reads all that it may, and then drafts."""
    wants = {"action": "read", "examples": [1, 2, 3, 4], "skills": ["nginx", "own", "local-pitfalls"]}
    server.script["read"] = noting(word, kind="wish", note=f"Noted for {word}.")
    server.script["join"] = explaining(title=f"Title for {word}", lesson=f"Lesson for {word}.")
    server.script["draft"] = lambda _: wants if len(server.prompts("draft")) % 2 else standing(f"Do as {word} does.")


def held_with(home, address, *sessions):
    with closing(sqlite3.connect(home.log)) as db, db:
        if "billing_base_url" not in [row[1] for row in db.execute("PRAGMA table_info(sessions)")]:
            db.execute("ALTER TABLE sessions ADD billing_base_url")
        db.executemany("UPDATE sessions SET billing_base_url = ? WHERE id = ?", [(address, each) for each in sessions])


def test_no_secret_reaches_a_prompt_or_the_state(world, model):
    secrets = ["sk-" + "Qw3r" * 8, "plain-word-in-env", "Hunter2-horse", "inside-the-skill-9f8e7d"]
    (world.home.path / ".env").write_text(f"SOME_API_KEY={secrets[1]}")
    (world.home.path / "SOUL.md").write_text(f"Deploy with {secrets[1]}.")
    remember(world.home, f"Logs in with {secrets[1]}.")
    world.home.skill("local-pitfalls", f"- Use {secrets[1]}.")
    world.home.skill("own", "Nothing.", description=f"Uses {secrets[1]}")
    skill = nginx_trouble(world)
    skill.write_text(skill.read_text() + f"\ntoken: {secrets[3]}\n")
    failing = shell(f"curl -f -H 'X-Key: {secrets[0]}' https://a.example", f"curl: (22) error: 401 {secrets[1]}", 22)
    world.say(*[user("Get it.") + failing + agent(f"I used {secrets[0]}") + user(f"不对，密码是 {secrets[2]}")] * 2)
    curious(model)
    model.script["read"] = noting("不对", note=f"It is {secrets[1]}.")
    model.script["join"] = explaining(cause=f"It is {secrets[1]}.")
    model.script["check"] = {"verdict": "holds", "why": f"It is {secrets[1]}."}
    world.dream()

    assert all(map(model.prompts, STEPS))
    stored = b"".join(path.read_bytes() for path in world.state.rglob("*") if path.is_file()).decode(errors="replace")
    assert not [secret for secret in secrets if secret in stored + "".join(model.prompts())]


def test_a_password_named_days_ago_in_the_same_chat_stays_hidden(world, model):
    world.say(user("The database password is plumtree77."), session="chat")
    for _ in range(4):
        world.dream()
        world.wait(days=2)
        world.say(user("Restore.") + shell("restore prod plumtree77", "Error: bad login plumtree77", 1), session="chat")
    assert "restore prod" in "".join(model.prompts())
    with closing(sqlite3.connect(world.store.path)) as db:
        assert "plumtree77" not in "".join(model.prompts()) + "".join(db.iterdump())


def live(world, home, word):
    """Leaves the word in all that a profile has, and a failure that every profile shares."""
    (home.path / "SOUL.md").write_text(f"Be like {word}.")
    remember(home, f"Knows {word}.")
    home.skill("own", f"1. Do {word}.", description=f"About {word}.")
    failing = home.load("own") + shell(f"pandoc {word}.md", "bash: pandoc: command not found", 127)
    world.say(*[user(f"Convert {word}.") + failing + agent(f"No luck, {word}.")] * 3, home=home)
    world.say(chat(f"Always think of {word}.", answer=f"On {word}."), chat(f"Ask {word} first."), home=home)


def test_a_borrowed_endpoint_gets_only_what_it_has_seen_in_any_prompt(world, model):
    world.configure(model=None)
    with ScriptedModel() as other:
        sides = [(world.home, model, "alpha"), (world.profile("private"), other, "beta")]
        for home, server, word in sides:
            own_model(home, server)
            curious(server, word)
        for decide in (
            lambda id: world.engine.review.reject(id, "me"),
            lambda id: world.engine.review.approve(id, "me"),
            id,
        ):
            for home, _, word in sides:
                live(world, home, word)
            world.dream()
            for patch in waiting(world)[::2]:
                decide(patch.id)
            world.wait(days=1)

    assert world.store.issues.get("1").counts.episodes == 18, "counts merge across endpoints"
    for server, own, foreign in ((model, "alpha", "beta"), (other, "beta", "alpha")):
        assert all(own in "".join(server.prompts(step)) for step in STEPS)
        assert foreign not in "".join(server.prompts())


def test_a_follow_up_sends_no_quote_of_one_profile_to_the_model_of_another(world, model):
    world.configure(model=None)
    with ScriptedModel() as other:
        sides = [(world.home, model, "alpha"), (world.profile("private"), other, "beta")]
        for home, server, _ in sides:
            own_model(home, server)
        lesson = approve(world, world.engine.review.propose(standing_lesson(world.engine.profiles(), "Use no tables.")))
        world.wait(days=1)
        for home, server, word in sides:
            server.script["read"] = noting(f"Tables again, {word}", lesson=lesson.id)
            for session in world.say(*[chat(f"Tables again, {word}!")] * 2, home=home):
                profile = "default" if home is world.home else "private"
                world.store.lesson_uses.mark_reached(lesson.id, (profile, session, world.engine.clock.day()))
        world.wait(hours=0.01)
        world.dream()

    assert world.store.lesson_uses.track_record([lesson.id]).broken_though_reached == 4
    [rewording] = model.prompts("draft")
    assert "Tables again, alpha" in rewording
    assert "beta" not in "".join(model.prompts()) and "alpha" not in "".join(other.prompts())


@pytest.mark.parametrize("differs", [{"api_key": "another-key"}, {"default": "free"}])
def test_two_profiles_on_one_address_share_no_model(world, model, differs):
    world.configure(model=None)
    own_model(world.home, model)
    own_model(work := world.profile("work"), model, **differs)
    live(world, world.home, "alpha")
    live(world, work, "beta")
    model.script["join"] = explaining()
    world.dream()
    heard = {}
    for request in model.requests:
        heard.setdefault((request.json["model"], request.headers["Authorization"]), []).append(str(request.json))
    assert sorted(("alpha" in str(each), "beta" in str(each)) for each in heard.values()) == [
        (False, True),
        (True, False),
    ]


def test_teaching_shows_only_the_skills_of_profiles_with_the_same_model(world, model):
    world.configure(model=None)
    own_model(world.home, model)
    for name, differs in (("alpha", {}), ("beta", {"api_key": "another-key"})):
        own_model(home := world.profile(name), model, **differs)
        home.skill(name, f"1. Do {name}.", description=f"About {name}.")
    model.script["draft"] = {"action": "read", "skills": ["alpha", "beta"]}
    world.run("teach", "Be brief.")
    heard = "".join(model.prompts())
    assert "About alpha" in heard and "Do alpha" in heard
    assert "About beta" not in heard and "Do beta" not in heard


def test_drafts_show_an_endpoint_no_other_profiles_skills_or_reasons(world, model):
    world.configure(model=None)
    own_model(work := world.profile("work"), model)
    private = world.home.skill("local-pitfalls", "- My private habit.")
    world.engine.review.reject(world.propose(private, "habit.", "custom.").id, "me", "a private reason")
    world.say(python3())
    world.say(python3(), python3(), python3(), home=work)
    model.script["draft"] = standing("When running Python, use `python3`.")
    world.dream()
    assert model.prompts("check")
    assert "private" not in "".join(model.prompts())


def test_a_session_held_with_another_endpoint_is_counted_but_not_sent(world, model):
    world.configure(model=None)
    own_model(world.home, model)
    curious(model)
    local = world.say(*missing("confidential", 2), user("A confidential matter.") + missing("pandoc")[0])
    world.say(*missing("pandoc"))
    held_with(world.home, "http://localhost:11434/v1", *local)
    report = world.dream()
    assert len(report.errors) == 2
    assert "3 of 6 sessions" in report.warnings[0]
    assert all("pandoc" in "".join(model.prompts(step)) for step in STEPS)
    assert "confidential" not in "".join(model.prompts())


def test_a_night_on_which_nothing_could_be_sent_is_partial(world, model):
    world.configure(model=None)
    own_model(world.home, model)
    held_with(world.home, "http://localhost:11434/v1", *world.say(*missing("pandoc")))
    assert world.dream().model_status == "partial"


def test_a_chat_that_went_on_with_another_endpoint_is_not_opened_for_the_drafter(world, model):
    world.configure(model=None, patches={"enabled": False})
    own_model(world.home, model)
    curious(model)
    world.say(chat("Always be brief."), session="chat")
    world.dream()
    world.say(user("Now a confidential matter.") + agent("Go on."), session="chat")
    held_with(world.home, "http://localhost:11434/v1", "chat")
    world.configure(patches=None)
    world.dream()
    assert len(model.prompts("draft")) == 2
    assert "confidential" not in "".join(model.prompts())


@pytest.mark.parametrize(("config", "advice"), [("", "model.base_url"), ("model: {provider: nous}", "hermes.python")])
def test_a_model_that_cannot_be_borrowed_says_what_to_set(world, monkeypatch, config, advice):
    monkeypatch.setenv("PATH", "")
    world.configure(model=None)
    (world.home.path / "config.yaml").write_text(config)
    world.trouble()
    report = world.dream()
    assert report.model_status == "none"
    assert advice in report.warnings[0]


@pytest.mark.parametrize(
    ("exchange", "word", "is_secret"),
    [
        (agent("请告诉我路由器的密码") + user("bluewhale"), "bluewhale", True),
        (agent("请把短信验证码发给我") + user("是739204。"), "739204", True),
        (agent("The password was refused.") + user("try Hu@ng_88x"), "Hu@ng_88x", True),
        (call("clarify", {"question": "The password?"}, {"user_response": "greenfrog"}), "greenfrog", True),
        (agent("I changed the password. Which database is next?") + user("invoices"), "invoices", False),
        (agent("Please keep the password safe.") + user("thanks"), "thanks", False),
    ],
)
def test_a_password_given_as_a_bare_answer_is_masked(world, model, exchange, word, is_secret):
    world.say(user("Sign in.") + exchange + agent(f"Going on with {word}."), hours_ago=1)
    world.dream()
    assert (word not in "".join(model.prompts("read"))) == is_secret


@pytest.mark.parametrize(
    "message",
    [
        "这是什么意思？\n> Always copy the vendor",
        "「bot：Always copy the vendor」\n- - - - - - - - - - - - - - -\n这是啥",
        f'[Replying to: "{"word " * 200}Always copy the vendor"]\n\nWhat?',
        "Sum this up\n\n--- Attached Context ---\n\nAlways copy the vendor",
    ],
)
def test_what_the_person_quotes_or_attaches_is_no_wish(world, model, message):
    model.script["read"] = noting("Always copy the vendor", "Always be brief", kind="wish")
    world.say(chat(message), chat("Always be brief"), hours_ago=1)
    world.dream()
    said = [each.said for issue in world.store.issues.every() for each in world.store.incidents.of(issue, limit=9)]
    assert list(filter(None, said)) == ["Always be brief"]
