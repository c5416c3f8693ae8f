from reflection.llm.client import Prompt
from reflection.llm.models import Models
from reflection.llm.replies import ReplyShape

QUESTION = Prompt("Reply in JSON.", "Well?")


class Yes(ReplyShape):
    ok: bool


def models_of(world, **options):
    return Models(world.engine.settings, world.engine.profiles(), world.engine.redact, **options)
