"""`doctor`'s checks of Hermes's own set-up."""

import re
from collections.abc import Iterator
from shlex import quote

from reflection.agents.hermes.homes import Profile
from reflection.agents.hermes.set_up.cron import running_jobs
from reflection.agents.hermes.set_up.searxng import Finding, try_searxng
from reflection.agents.hermes.set_up.tools import TOOLSET_OF, Answers, ask_hermes, state_of
from reflection.settings import HermesSettings
from reflection.wording import say

DREAM_MODE = re.compile(r"(?i)dream[-_ ]?mode|\bdream_.{0,30}\.json|梦境模式|做梦模式")


def check_hermes(settings: HermesSettings, profiles: list[Profile]) -> Iterator[Finding]:
    answers = ask_hermes(settings, profiles)
    if unasked := [profile.name for profile in profiles if profile.name not in answers]:
        yield "note", say("tools.unasked", profiles=unasked)
    yield from _uneven_tools(profiles, answers)
    yield from try_searxng(profiles, answers)
    for profile in profiles:
        for job in running_jobs(profile):
            if DREAM_MODE.search(f"{job.name} {job.prompt} {job.skills}"):
                yield "note", say("tools.dream_job", profile=quote(profile.name), id=quote(job.id))


def _uneven_tools(profiles: list[Profile], answers: Answers) -> Iterator[Finding]:
    for tool in TOOLSET_OF:
        having = [profile.name for profile in profiles if state_of(tool, profile, answers).is_there]
        if having and (lacking := [profile.name for profile in profiles if profile.name not in having]):
            yield "note", say("tools.uneven", tool=tool, having=having, lacking=lacking)
