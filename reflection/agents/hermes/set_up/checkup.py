"""`doctor`'s checks of Hermes's own set-up."""

import re
from collections.abc import Iterator
from shlex import quote

from reflection.agents.hermes.homes import HermesHome
from reflection.agents.hermes.log.sessions import KNOWN_SCHEMA, newer_schema
from reflection.agents.hermes.runtime import Runtime
from reflection.agents.hermes.set_up.cron import running_jobs
from reflection.agents.hermes.set_up.searxng import try_searxng
from reflection.agents.hermes.set_up.tools import TOOLSET_OF, Answers, ask_hermes, state_of
from reflection.agents.set_up import CheckResult
from reflection.wording import say

DREAM_MODE = re.compile(r"(?i)dream[-_ ]?mode|\bdream_.{0,30}\.json|梦境模式|做梦模式")


def check_hermes(homes: list[HermesHome], runtime: Runtime | None) -> Iterator[CheckResult]:
    for home in homes:
        if version := newer_schema(home.path):
            yield CheckResult("warning", say("scan.newer", profile=home.name, found=version, known=KNOWN_SCHEMA))
    answers = ask_hermes(runtime, homes)
    if unasked := [home.name for home in homes if home.name not in answers]:
        yield CheckResult("warning", say("tools.unasked", profiles=unasked))
    yield from _uneven_tools(homes, answers)
    yield from try_searxng(homes, answers)
    for home in homes:
        for job in running_jobs(home):
            if DREAM_MODE.search(f"{job.name} {job.prompt} {job.skills}"):
                yield CheckResult("warning", say("tools.dream_job", profile=quote(home.name), id=quote(job.id)))


def _uneven_tools(homes: list[HermesHome], answers: Answers) -> Iterator[CheckResult]:
    for tool in TOOLSET_OF:
        having = [home.name for home in homes if state_of(tool, home, answers).is_there]
        if having and (lacking := [home.name for home in homes if home.name not in having]):
            yield CheckResult("warning", say("tools.uneven", tool=tool, having=having, lacking=lacking))
