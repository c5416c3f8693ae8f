"""States that several tests of the page start from."""

from bot.actions.connecting import connect_profiles
from reflection.patches.aiming import standing_lesson
from reflection.records.scope import Scope
from tests.page.pages import missing, working
from tests.standins.plugin_host import PluginHost

LESSONS = {  # of a usual length, and each with a blank that tells it from the others
    "zh": "改 {} 的配置之前先用 `cp -a` 备份一份，改完运行 `nginx -t`，确认没有报错再重新加载。",
    "en": "Before you change {}, back it up with `cp -a`, then run `nginx -t` and reload only if that passes.",
}


def connect(world):
    connect_profiles(world.engine)
    PluginHost(world.home.path)


def quiet_night(world):
    world.say(working("ls"))
    world.dream()


def two_weeks(world, before, now):
    """Each is the conversations of one week."""
    world.say(*before)
    world.dream()
    world.wait(days=8)
    world.say(*now)
    world.dream()


def calls(failing, of):
    return [missing("zipper") if number < failing else working("ls") for number in range(of)]


def offer(world, words, old="", stop=None, source="teach", **scope):
    patch = standing_lesson(world.engine.profiles(), words, old, Scope(**scope), source=source, stop=stop)
    return world.engine.review.propose(patch)


def teach(world, *words, **more):
    return world.engine.review.approve(offer(world, *words, **more).id, by="ops")


def judge(world, patch, *, kept=0, broken=0, reached=True):
    """Records what a model saw of the lesson today."""
    uses = world.store.lesson_uses
    for number, conduct in enumerate(["kept"] * kept + ["broken"] * broken):
        episode = "default", f"session{number}", world.engine.clock.day()
        uses.mark_conduct(patch.id, episode, conduct, "")
        if reached:
            uses.mark_reached(patch.id, episode)
