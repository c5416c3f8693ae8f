from reflection.llm.client import Prompt
from reflection.llm.models import connect
from reflection.llm.replies import ReplyShape

QUESTION = Prompt("Reply in JSON.", "Well?")


class Yes(ReplyShape):
    ok: bool


def models_of(world, **options):
    return connect(world.engine.settings, world.engine.profiles(), world.engine.redact, **options)
