"""How dreambot is doing, as JSON and in words."""

from datetime import datetime
from typing import Any

from bot import health, schedule
from bot.posts import Post, quote, text
from bot.settings import BotSettings
from reflection import pausing
from reflection.engine import Engine
from reflection.records.base import DAY
from reflection.report.titles import plain
from reflection.store.episodes import UnreadEpisode
from reflection.wording import say

WARNINGS_SHOWN = 5


def facts_of(engine: Engine[BotSettings]) -> dict[str, Any]:
    store, now = engine.store, engine.clock.now()
    last = store.dreams.last(until=now)
    unread = _still_to_be_read(engine)

    def iso(at: float) -> str:
        return engine.clock.local(at).isoformat(timespec="seconds")

    return {
        "running": health.is_running(store),
        "last_dream": iso(last.at) if last else None,
        "model_status": last.model_status if last else None,
        "next_dream": iso(max(schedule.next_dream(engine), now)),
        "channels": health.of_channels(store, engine.settings.channels),
        "plugin": {profile.name: profile.plugin_state().status for profile in engine.profiles()},
        "patches_waiting": len(engine.review.waiting()),
        "posts_waiting": health.posts_waiting(store),
        "conversations_unread": len(unread),
        "messages_unread": sum(each.requests for each in unread),
        "tokens_last_dream": last.metrics.tokens if last else 0,
        "tokens_30_days": store.dreams.tokens_between(now - 30 * DAY, now),
        "warnings": last.warnings if last else [],
    }


def status(engine: Engine[BotSettings]) -> Post:
    facts = facts_of(engine)
    last_dream = say("digest.no_dream")
    if facts["last_dream"]:
        model = say(f"model_status.{facts['model_status']}")
        last_dream = say("digest.last_dream", time=_to_the_minute(facts["last_dream"]), model=model)
    lines = [
        say("digest.running" if facts["running"] else "digest.not_running"),
        last_dream,
        say("digest.next_dream", time=_to_the_minute(facts["next_dream"])),
        say("digest.queue", **facts),
    ]
    if until := pausing.paused_until(engine.store, engine.clock):
        lines.append(say("pause.begun", time=engine.clock.short(until)))
    if facts["posts_waiting"]:
        lines.append(say("digest.unsent", **facts))
    if facts["conversations_unread"]:
        lines.append(say("digest.unread", **facts))
    if facts["tokens_30_days"]:
        lines.append(say("digest.tokens", **facts))
    blocks = [text("\n".join(lines)), *map(text, _plugin_lines(engine))]
    for name, problem in facts["channels"].items():
        channel = say(f"channel.{name}")
        if problem:
            blocks += [text(say("digest.channel_problem", channel=channel)), quote(problem)]
        else:
            blocks.append(
                text(say("digest.channel_ok" if facts["running"] else "digest.channel_idle", channel=channel))
            )
    if warnings := facts["warnings"][:WARNINGS_SHOWN]:
        blocks += [text(say("digest.warnings")), quote("\n".join(warnings))]
    return Post(blocks=blocks)


def _still_to_be_read(engine: Engine) -> list[UnreadEpisode]:
    if engine.settings.model == "none":
        return []
    unread = engine.store.episodes.unread()
    if engine.settings.model is None:  # a borrowed model reads only the conversations that were held with it
        return [each for each in unread if each.endpoint]
    return unread


def _plugin_lines(engine: Engine) -> list[str]:
    alike: dict[str, list[str]] = {}
    for profile in engine.profiles():
        state = profile.plugin_state()
        alike.setdefault(state._replace(error=plain(state.error)).describe(), []).append(plain(profile.name))
    return [say("digest.plugin", profiles=profiles, state=state) for state, profiles in alike.items()]


def _to_the_minute(iso_time: str) -> str:
    return f"{datetime.fromisoformat(iso_time):%Y-%m-%d %H:%M}"
