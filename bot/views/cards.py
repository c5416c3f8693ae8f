"""The card for a patch or a to-do: its view, laid out for a phone, with buttons."""

import os
from collections.abc import Iterator

from bot.actions.decisions import NO_STOP
from bot.posts import NO_LIMITS, Button, ButtonLimits, Post, TextBlock, blocks_of, quote, text
from bot.views import owner
from reflection.agents.base import Profile
from reflection.engine import Engine
from reflection.patches import aiming
from reflection.patches.transitions import allows
from reflection.privacy.audience import Audience, may_see
from reflection.records.issue import Issue
from reflection.records.patch import Patch
from reflection.report.patch_views import PatchView
from reflection.report.titles import cause_of, plain, title_of
from reflection.wording import say

REASONS = ("wrong", "wrong_skill", "too_wordy", "one_off")


def card_for(
    engine: Engine, subject: str, audience: Audience = Audience.OWNER, limits: ButtonLimits = NO_LIMITS
) -> Post:
    """The card as a chat may see it, with the buttons that its channel can show."""
    if subject == owner.SUBJECT:
        return owner.card(engine, limits)
    about = engine.store.issues.get(subject) if subject.startswith("issue") else engine.store.patches.get(subject)
    card = todo_card(engine, about) if isinstance(about, Issue) else patch_card(engine, about, audience)
    if not may_see(audience, about):
        title = card.blocks[0]
        return Post(blocks=[title, text(say("card.private"))])
    return card.model_copy(update={"buttons": limits.applied_to(card.buttons)})


def patch_card(engine: Engine, patch: Patch, audience: Audience = Audience.OWNER) -> Post:
    """What will change, why, and when it takes effect. The buttons that matter least come last."""
    view = engine.patch_views().view(patch, audience)
    blocks = [TextBlock("title", view.title), text(view.scope), quote(view.lead), *_diffs(view)]
    blocks += [*blocks_of([*view.why, *view.stop, *view.cautions]), text(view.takes_effect)]
    rows = _decisions(patch)
    connect = [_button("connect", patch.number)] if view.needs_plugin else []
    if last_row := [*connect, *_profile_buttons(engine, patch)]:
        rows.append(last_row)
    if button := _person_button(engine, patch):
        rows.append([button])
    return Post(blocks=[each for each in blocks if each.text], footer=view.outcome, buttons=rows)


def todo_card(engine: Engine, issue: Issue) -> Post:
    if issue.is_erased:
        return Post(blocks=[TextBlock("title", issue.id)], footer=say("card.erased"))
    views = engine.issue_views()
    title = TextBlock("title", say("card.todo_title", id=issue.id, title=plain(title_of(issue))))
    if issue.cleared_at:
        return Post(blocks=[title], footer=say("card.cleared"))
    blocks = [title, text(cause_of(issue) if issue.cause.is_outage else views.how_often(issue))]
    if todo := views.todo(issue):
        blocks += [text(say("card.todo_steps")), quote(todo)]
    done, mute, unmute = (_button(verb, issue.number) for verb in ("done", "mute", "unmute"))
    if issue.muted:
        return Post(blocks=blocks, footer=say("card.muted"), buttons=[[unmute]])
    if issue.done_at:
        return Post(blocks=blocks, footer=say("card.done"), buttons=[[mute]])
    return Post(blocks=blocks, buttons=[[done, mute]])


def _diffs(view: PatchView) -> Iterator[TextBlock]:
    """A space follows each sign, or it would run into the `-` of a Markdown list."""
    for diff in view.diffs:
        if len(view.diffs) > 1 or view.patch.kind == "settings":
            names_the_file = view.patch.kind == "settings" or len({each.file for each in view.diffs}) > 1
            wording = "settings_patch.in_file" if names_the_file else "card.in_profiles"
            yield text(say(wording, file=diff.file, profiles=[*map(plain, diff.profiles)]))
        yield TextBlock("diff", "\n".join(sign if sign == "⋯" else f"{sign} {line}" for sign, line in diff.lines))


def _decisions(patch: Patch) -> list[list[Button]]:
    verbs = ("approve", "reject", "why", "revise", "undo", "reopen")
    approve, reject, why, revise, undo, reopen = (_button(verb, patch.number) for verb in verbs)
    if patch.status == "pending":
        second_row = [why] if patch.kind in ("settings", "project") else [why, revise]
        words_only = Button(say("button.no_stop"), f"{approve.command} {NO_STOP}")
        without_stop = [[words_only]] if patch.stop and not patch.stop_for else []
        return [[approve._replace(style="success"), reject._replace(style="danger")], *without_stop, second_row]
    if patch.status == "applied":
        retry = [approve._replace(label=say("button.retry"))] if allows(patch, "approve") else []
        return [[why, *retry, undo]]  # Undo is not where Approve was, or a slow double tap would hit it
    if patch.status == "rejected" and not patch.rejected_for and patch.kind != "settings":
        labels = [say(f"reason.{name}") for name in REASONS]
        reasons = [Button(label, f"{reject.command} {label}") for label in labels]
        return [reasons[:2], reasons[2:], [reopen]]
    return [[reopen, why] if allows(patch, "reopen") else [why]]


def _profile_buttons(engine: Engine, patch: Patch) -> Iterator[Button]:
    """Widens a lesson that another profile could take, and narrows one that several would get."""
    if patch.status != "pending" or not patch.teaches or patch.origin.has_fixed_files:
        return
    if any(target.edit for target in patch.targets):  # its files are the very thing that it changes
        return
    profiles = engine.profiles()
    own = {each.agent for each in aiming.profiles_in(patch.targets, profiles)}
    others = _other_profiles_it_suits(profiles, patch)
    if any(each.agent not in own for each in others) and _suits_any_agent(engine, patch, profiles):
        yield Button(say("button.all_agents"), f"/profiles {patch.number} all", short_label=say("button.all_profiles"))
    elif any(each.agent in own for each in others):
        whom = "all" if all(each.agent in own for each in profiles) else " ".join(sorted(own))
        yield Button(say("button.all_profiles"), f"/profiles {patch.number} {whom}")
    if len(patch.targets) > 1:
        first = patch.first_target.profile
        label = say("button.only", profile=plain(first))
        yield Button(label, f"/profiles {patch.number} {first}", short_label=say("button.only_first"))


def _person_button(engine: Engine, patch: Patch) -> Button | None:
    """Widens a person's lesson to everyone, and narrows one that others would hear."""
    if patch.status != "pending" or patch.kind != "standing" or not patch.places or patch.origin.has_fixed_files:
        return None
    if patch.scope.person:
        return Button(say("button.everyone"), f"/scope {patch.number} everyone")
    owners = engine.owners()
    is_shared = any(owners.is_shared(place.profile) for place in patch.places)
    return Button(say("button.only_me"), f"/scope {patch.number} me") if is_shared else None


def _other_profiles_it_suits(profiles: list[Profile], patch: Patch) -> list[Profile]:
    names = {target.profile for target in patch.targets}
    own = {os.path.realpath(target.path) for target in patch.targets}  # profiles may link to one file
    paths = {each: os.path.realpath(each.home / patch.skill_name) for each in profiles if each.name not in names}
    needs_no_file = not patch.old_text_pattern and (patch.kind == "standing" or patch.type == "create")
    return [
        profile
        for profile, path in paths.items()
        if path not in own and (needs_no_file or os.path.exists(path))  # noqa: PTH110 - Path's may raise
    ]


def _suits_any_agent(engine: Engine, patch: Patch, profiles: list[Profile]) -> bool:
    """A wish does. What was learnt from a failed call, or names a tool, is a fact about one agent."""
    is_about_a_call = patch.issue and engine.store.issues.get(patch.issue).kind in ("failure", "loop")
    return not (is_about_a_call or any(aiming.foreign_tools(patch, each, profiles) for each in profiles))


def _button(verb: str, number: int) -> Button:
    return Button(say(f"button.{verb}"), f"/{verb} {number}")
