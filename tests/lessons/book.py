"""What the tests of the rule book share."""

from bot.demo.home import agent, user
from bot.views import digests
from bot.views.cards import card_for
from reflection.records.scope import ScopeChoice
from reflection.workshop import Workshop
from tests.agents.hermes.log import describe
from tests.scenes import approve

WISH = "Sign every letter as the east office."


def teach(world, words=WISH, *profiles, skill="", **choice):
    chosen = world.engine.profiles_named(list(profiles))
    return Workshop(world.engine).teacher.teach(words, chosen, skill, ScopeChoice(**choice), exactly=bool(profiles))


def taught(world, *words, **choice):
    return approve(world, teach(world, *words, **choice))


def rescope(world, patch, *profiles, **choice):
    chosen = world.engine.profiles_named(list(profiles)) if profiles else []
    return world.engine.scoper().change(patch.id, chosen, ScopeChoice(**choice))


def listed(world):
    """Each lesson's words, with the parts of its scope that set a limit."""
    world.engine.follow_files()
    views = world.engine.lesson_views()
    lessons = [(each.patch.words, views.published(each)["scope"]) for each in views.learnt()]
    return sorted(((words, *filter(None, scope.values())) for words, scope in lessons), key=str)


def common(home):
    return home.path / "skills/local-pitfalls/SKILL.md"


def personal(home, name="owner"):
    return home.path / f"personal-lessons/{name}.md"


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def card(world, patch):
    return "\n".join(block.text for block in card_for(world.engine, patch.id).blocks)


def list_in_chat(world):
    return "\n".join(block.text for block in digests.lessons(world.engine).blocks)


def said_by(world, person, conversation):
    [session] = world.say(conversation)
    describe(world, session, source="telegram", user_id=person)
    return session


def share(world):
    """The owner is telegram:1, and telegram:2 talks to the default profile too."""
    world.configure(owners=["telegram:1"])
    for person in "12":
        said_by(world, person, user("Hello.") + agent("Hello."))
