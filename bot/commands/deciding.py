"""Commands about one patch or to-do, or a few: approving, rejecting, undoing, revising and the like."""

from contextlib import suppress
from dataclasses import dataclass

from bot.actions import decisions
from bot.commands import wishes
from bot.commands.parsing import ids_and_text
from bot.commands.replies import Replies, explain
from bot.commands.request import Request
from bot.commands.scopes import stop_options, with_short_forms
from bot.commands.shown_cards import ShownCards
from bot.delivery.router import Router
from bot.ids import half_width, leading_ids
from bot.jobs.for_chats import FAILURES, ChatJobs
from bot.posts import text_post
from reflection.agents.base import Profile
from reflection.engine import Engine
from reflection.errors import BadSettings, Refused
from reflection.ids import number_in
from reflection.patches.sources.scoping import profiles_chosen_by
from reflection.privacy.audience import may_see
from reflection.records.scope import NO_CHOICE, ScopeChoice
from reflection.report.titles import plain
from reflection.wording import say


@dataclass
class Deciding:
    engine: Engine
    replies: Replies
    router: Router
    jobs: ChatJobs
    awaited: wishes.AwaitedWishes

    def decide(self, request: Request) -> None:
        """Checks every id before it touches one. If a write then fails, it stops and says how far it got."""
        names, reason = self._checked_ids(request)
        self._carry_out(request, [(request.command.verb, name) for name in names], reason)

    def decide_on_cards_shown(self, request: Request) -> None:
        """Likewise for `1 批准 2 拒绝` and `approve all`."""
        if not request.command.decisions:  # typed as `/decide`
            raise Refused(say("chat.hint"))
        self.awaited.cancel(request.incoming)
        verbs = ShownCards(self.engine, self.replies.outbox, request).verbs_by_id(request.command.decisions)
        for name, verb in verbs.items():
            self._refuse_private(request, [name])
            decisions.checked(self.engine, verb, [name])
        self._carry_out(request, [(verb, name) for name, verb in verbs.items()], "")

    def _carry_out(self, request: Request, steps: list[tuple[str, str]], reason: str) -> None:
        """Each step is a verb and an id."""
        names = [name for _, name in steps]
        lines, has_problem = [], False
        for position, (verb, name) in enumerate(steps):
            try:
                decided = self._decide_one(request, verb, name, reason)
            except FAILURES as failure:
                cause = explain(failure)
                lines.append(say("ids.stopped", id=name, cause=cause) if len(names) > 1 else cause)
                if untried := names[position + 1 :]:
                    lines.append(say("ids.untried", ids=untried))
                has_problem = True
                break
            lines.append(decided.line)
            has_problem |= decided.has_problem
        if has_problem or not request.is_answered_by_its_card:
            self.replies.tell(request, "\n".join(lines))
        self.replies.refresh_pressed_card(request, names[0])  # other cards follow from the decision's event

    def fix(self, request: Request) -> None:
        names, _ = ids_and_text(request.command)
        if len(names) > 1:
            raise Refused(say("chat.one_at_a_time"))
        self._refuse_private(request, names)
        issue = self.engine.store.issues.get(names[0])
        if issue.cause.is_outage:  # no lesson mends one, and its card says what does
            self.replies.card(request, issue.id)
        else:
            self.jobs.fix(request.chat, issue.id, request.audience)
            self.replies.post(request, text_post(say("chat.teaching")))

    def revise(self, request: Request) -> None:
        names, wish = self._checked_ids(request)
        if len(names) > 1:
            raise Refused(say("chat.one_at_a_time"))
        name = names[0]
        if wish:
            self.jobs.revise(request.chat, name, wish)
            answer = say("chat.revising", id=name)
        else:
            self.awaited.expect(request.incoming, name)
            question = "chat.ask_wish" if request.incoming.is_private else "chat.ask_wish_in_group"
            answer = say(question, id=name, number=number_in(name, "patch"), minutes=wishes.WISH_MINUTES)
        self.replies.post(request, text_post(answer))
        if self.engine.store.patches.get(name).status != "pending":  # only an outdated card has this button
            self.replies.refresh_pressed_card(request, name)

    def stop(self, request: Request) -> None:
        first, _, rest = request.command.argument.partition(" ")
        ids, after_id = leading_ids(half_width(first), "patch")
        if after_id or len(ids) != 1 or not (options := stop_options(rest)):
            raise Refused(say("chat.which_stop"))
        self._refuse_private(request, ids)
        self.jobs.stop(request.chat, ids[0], options)
        self.replies.post(request, text_post(say("chat.teaching")))

    def cancel(self, request: Request) -> None:
        self.awaited.cancel(request.incoming)
        self.replies.tell(request, say("chat.cancelled"))

    def profiles(self, request: Request) -> None:
        ids, words = leading_ids(half_width(request.command.argument), "patch")
        if not ids and request.command.patch:
            ids = [request.command.patch]
        known = self.engine.profiles()
        if len(ids) != 1 or not (chosen := profiles_chosen_by(words, known)):
            raise Refused(say("chat.which_profiles", known=[plain(profile.name) for profile in known]))
        self._change_scope(request, ids[0], chosen, NO_CHOICE)

    def scope(self, request: Request) -> None:
        first, _, rest = request.command.argument.partition(" ")
        ids, after_id = leading_ids(half_width(first), "patch")
        if after_id or not ids:  # it replies to a card, and names no id
            ids, rest = [request.command.patch], request.command.argument
        typed = with_short_forms(rest)
        if len(ids) != 1 or not ids[0] or not typed.options:
            raise Refused(say("chat.which_scope"))
        try:
            profiles = self.engine.profiles_named(typed.profiles) if typed.profiles else []
            choice = self.engine.scope_choice(typed.project, typed.person, typed.until)
        except BadSettings as mistake:
            raise Refused(str(mistake)) from None
        self.engine.follow_files()
        self._change_scope(request, ids[0], profiles, choice)

    def _change_scope(self, request: Request, patch: str, profiles: list[Profile], choice: ScopeChoice) -> None:
        self._refuse_private(request, [patch])
        try:
            changed = self.engine.scoper().change(patch, profiles, choice)
            self.replies.card(request, changed.id)
            self.router.route_events()  # now, or its event would send the new card a second time
        finally:
            self.replies.refresh_pressed_card(request, patch)

    def _decide_one(self, request: Request, verb: str, name: str, reason: str) -> decisions.Decided:
        """Asking the agent takes seconds, so a job does it and then answers in the chat."""
        if verb == "done" and self.engine.set_ups().can_check(self.engine.store.issues.get(name)):
            self.jobs.done_if_mended(request.chat, name)
            return decisions.Decided(say("settings_patch.checking", id=name))
        with_stop = not request.command.leaves_out_stop
        decided = decisions.decide(self.engine, verb, name, request.incoming.name, reason, with_stop=with_stop)
        if decided.needs_check:
            with suppress(Refused):  # too many jobs; it is applied all the same, and its card says what to restart
                self.jobs.check_patch(request.chat, name)
        return decided

    def _checked_ids(self, request: Request) -> tuple[list[str], str]:
        """The command's ids, and its reason or wish. Raises Refused unless it can be carried out on all of them."""
        verb = request.command.verb
        self.awaited.cancel(request.incoming)
        names, text = ids_and_text(request.command)
        self._refuse_private(request, names)
        try:
            return decisions.checked(self.engine, verb, names, text), text
        except Refused:
            self.replies.refresh_pressed_card(request, names[0])  # it was out of date
            raise

    def _refuse_private(self, request: Request, names: list[str]) -> None:
        """What is not shown in a group cannot be decided there either."""
        store = self.engine.store
        for name in names:
            subject = store.issues.get(name) if name.startswith("issue") else store.patches.get(name)
            if not may_see(request.audience, subject):
                raise Refused(say("card.private"))
