"""Which cards are worth a person's attention, and how many at a time."""

from bot.delivery.outbox import Chat, Outbox
from bot.views import owner
from reflection.engine import Engine
from reflection.records.patch import Patch

PATCHES_WHEN_ASKED = 10
TODOS_AT_A_TIME = 2


def cards_due(engine: Engine, outbox: Outbox, chat: Chat, *, asked: bool) -> list[str]:
    """The best cards that the chat has not had, as far as today's limit goes."""
    had = outbox.cards_had(chat)

    def best(subjects: list[str], prefix: str, limit: int) -> list[str]:
        used = 0 if asked else sum(is_todays for subject, is_todays in had.items() if subject.startswith(prefix))
        return [subject for subject in subjects if subject not in had][: max(limit - used, 0)]

    limit = PATCHES_WHEN_ASKED if asked else engine.settings.patches.cards_per_day
    patches = best([patch.id for patch in engine.review.waiting()], "patch", limit)
    question = [owner.SUBJECT] if owner.SUBJECT not in had and engine.owners().candidates() else []
    return question + patches + best(open_todos(engine), "issue", min(limit, TODOS_AT_A_TIME))


def open_todos(engine: Engine) -> list[str]:
    return [issue.id for issue in engine.issue_views().open_todos()]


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
