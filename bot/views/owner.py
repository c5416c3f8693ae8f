"""The card that asks which of the people who talk to the agent is the owner."""

from bot.actions.owner import NOBODY, short_id, speakers
from bot.posts import NO_LIMITS, Button, ButtonLimits, Post, TextBlock, quote, text, text_post
from reflection.engine import Engine
from reflection.records.speaker import Speaker
from reflection.report.titles import plain
from reflection.wording import cut, say

SUBJECT = "owner"  # of its card, where other cards have a patch or an issue
MAX_LISTED = 30
LABEL_CHARS = 16


def card(engine: Engine, limits: ButtonLimits = NO_LIMITS) -> Post:
    listed = speakers(engine)[:MAX_LISTED]
    if not listed:
        return text_post(say("owner.nobody"))
    lines = "\n".join(f"{number}. {_described(person)}" for number, person in enumerate(listed, 1))
    blocks = [TextBlock("title", say("owner.title")), text(say("owner.why")), quote(lines)]
    with_button = listed[: limits.count - 1]  # the last button is "None of them"
    if len(with_button) < len(listed):
        blocks.append(text(say("owner.by_id")))
    buttons = [_button(number, person) for number, person in enumerate(with_button, 1)]
    buttons.append(Button(say("owner.none"), f"/owner {NOBODY}"))
    pairs = [buttons[at : at + 2] for at in range(0, len(buttons), 2)]
    footer = "" if engine.owners().candidates() else _who_is_owner(listed)
    return Post(blocks=blocks, footer=footer, buttons=limits.applied_to(pairs))


def answer(engine: Engine) -> str:
    """Who now counts as the owner."""
    return _who_is_owner(speakers(engine))


def _who_is_owner(listed: list[Speaker]) -> str:
    names = [plain(person.name or person.id) for person in listed if person.is_owner]
    return say("owner.is", names=names) if names else say("owner.is_none")


def _described(person: Speaker) -> str:
    platform = person.id.partition(":")[0]
    is_phone_number = person.name.startswith(f"{platform}:…")
    words = person.name if is_phone_number else f"{person.name} {person.id}".strip()
    return f"{words} ✓" if person.is_owner else words


def _button(number: int, person: Speaker) -> Button:
    name = cut(plain(person.name or person.id.partition(":")[2]), LABEL_CHARS)
    return Button(f"{number}. {name}", f"/owner {short_id(person)}", short_label=str(number))
