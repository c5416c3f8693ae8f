"""Which cards are worth a person's attention, and how many at a time."""

from bot.delivery.outbox import Chat, Outbox
from bot.posts import text_post
from bot.views import digests, owner
from reflection.engine import Engine
from reflection.records.patch import Patch
from reflection.wording import say

PATCHES_WHEN_ASKED = 10
TODOS_AT_A_TIME = 2


def cards_due(engine: Engine, outbox: Outbox, chat: Chat, *, asked: bool) -> list[str]:
    """The best cards that the chat has not had, as far as today's limit goes."""
    had = outbox.cards_had(chat)
    counted_today = [] if asked else [subject for subject, counts in had.items() if counts]

    def best(subjects: list[str], prefix: str, limit: int) -> list[str]:
        room = limit - sum(subject.startswith(prefix) for subject in counted_today)
        new = [subject for subject in subjects if subject not in had]
        return new[: max(room, 0)]

    limit = PATCHES_WHEN_ASKED if asked else engine.settings.patches.cards_per_day
    question = [owner.SUBJECT] if owner.SUBJECT not in had and engine.owners().candidates() else []
    patches = best(_waiting_patches(engine), "patch", limit)
    todos = best(_open_todos(engine), "issue", min(limit, TODOS_AT_A_TIME))
    return question + patches + todos


def queue_waiting_cards(engine: Engine, outbox: Outbox, chat: Chat) -> None:
    """For someone who asks what waits: the best cards, also those that the chat has had, and a list of the rest."""
    patches = _waiting_patches(engine)
    cards = patches[:PATCHES_WHEN_ASKED] + _open_todos(engine)[:TODOS_AT_A_TIME]
    others = [
        need for need in engine.needs() if need.kind != "patch" and not (need.subject and need.subject.id in cards)
    ]
    if others or not patches:
        outbox.post(chat, digests.needs(others) if others else text_post(say("chat.none_waiting")), asked=True)
    outbox.rounds.begin(chat)
    for subject in cards:
        outbox.card(chat, subject, asked=True)
    if behind := patches[PATCHES_WHEN_ASKED:]:
        outbox.post(chat, text_post(say("chat.more_waiting", n=len(behind))), asked=True)


def needs_attention(engine: Engine, subject: str) -> bool:
    """False once the patch or to-do is settled, when a card that nobody asked for is pointless."""
    if subject == owner.SUBJECT:
        return bool(engine.owners().candidates())
    if subject.startswith("issue"):
        return engine.issue_views().has_open_todo(engine.store.issues.get(subject))
    patch = engine.store.patches.get(subject)
    return patch.status == "pending" or is_automatic(patch)


def is_automatic(patch: Patch) -> bool:
    return patch.status == "applied" and patch.decided_by is None


def _waiting_patches(engine: Engine) -> list[str]:
    return [patch.id for patch in engine.review.waiting()]


def _open_todos(engine: Engine) -> list[str]:
    return [issue.id for issue in engine.issue_views().open_todos()]
