"""`dreambot init`. Nothing is written until the settings have been read back and the credentials have worked."""

import os
import platform
import shutil
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfoNotFoundError, available_timezones

from bot import health, terminal
from bot.actions.connecting import connect_profiles
from bot.channels import CHANNEL_KEYS, refuse_shared_credentials
from bot.channels.settings import InitOption
from bot.engine import open_engine
from bot.settings import BotSettings
from bot.setup import doctor, launchd, pairing, units
from bot.setup.agents import choose_agents
from bot.setup.choices import Choices
from bot.setup.model import ask_for_a_model, why_some_cannot_be_borrowed
from reflection.detect.incidents import examine
from reflection.engine import Engine
from reflection.errors import BadSettings, Refused
from reflection.issues.counting import FIRST_DREAM_DAYS
from reflection.records.base import DAY
from reflection.settings_file import read_settings, read_variables
from reflection.wording import say, speak, system_language

MENU = sorted((kind for kind in CHANNEL_KEYS if kind.init_options), key=lambda kind: kind.init_position)


@dataclass
class SetupWizard:
    config: Path
    choices: Choices
    asks: bool

    def run(self, *, check: bool, force: bool) -> None:
        if self.config.exists() and not force:
            if not self.choices.asks_only_for_the_service:
                raise Refused(say("init.exists", path=self.config))
            read_settings(BotSettings, self.config)
            self._offer_service()
            return
        self._keep_state_dir()
        self._choose_language()
        found = choose_agents(self.choices, asks=self.asks)
        self._choose_model(found, check=check)
        self._choose_zone(found)
        self._choose_chat(check=check)
        self._write()
        engine = open_engine(read_settings(BotSettings, self.config))
        _show_the_logs(engine)
        try:
            is_plugin_settled = self._offer_plugin(engine)
            self._offer_service()
        finally:
            if pairing.listening_channels(engine.settings):
                pairing.print_code(engine)
        if not is_plugin_settled:
            raise Refused(say("init.not_connected"))

    def _keep_state_dir(self) -> None:
        """Carries `state_dir` over from the settings being replaced, so that history and approvers stay."""
        with suppress(BadSettings):
            earlier = read_settings(BotSettings, self.config)
            if "state_dir" in earlier.model_fields_set:
                self.choices.state_dir = earlier.state_dir

    def _choose_language(self) -> None:
        language = self.choices.language or system_language()
        if self.asks and not self.choices.language:
            language = "zh" if terminal.choose(say("init.language"), ("zh", "en"), language) == "zh" else "en"
        self.choices.language = language
        speak(language)

    def _choose_model(self, engine: Engine[BotSettings], *, check: bool) -> None:
        if self.choices.no_model:
            terminal.print_line(say("init.without_model"))
            return
        if problems := why_some_cannot_be_borrowed(engine):
            terminal.warn("\n".join(problems))
            self.choices.model = ask_for_a_model(engine.settings, check=check) if self.asks else None
        if not self.choices.model and len(problems) < len(engine.settings.agents):
            terminal.print_line(say("init.borrowing"))

    def _choose_zone(self, engine: Engine[BotSettings]) -> None:
        if self.choices.timezone:
            return
        known = available_timezones()
        try:
            zone = str(engine.clock.zone)
        except ZoneInfoNotFoundError:  # such as TZ=CST-8
            zone = ""
        suggested = zone if zone in known else ""
        if self.asks:
            while (answer := terminal.ask(say("init.timezone"), suggested)) not in known:
                terminal.warn(f"{answer} {say('settings.timezone')}")
            self.choices.timezone = answer
        elif suggested:
            self.choices.timezone = suggested
        else:
            raise BadSettings(say("init.no_zone"))

    def _choose_chat(self, *, check: bool) -> None:
        """Asks which channel to use, and asks again if its credentials fail."""
        if self.choices.answers or not self.asks:
            self._try_out(check=check)
            return
        while True:
            self.choices.answers = _ask_for_a_channel()
            try:
                self._try_out(check=check)
                return
            except (BadSettings, Refused) as problem:
                terminal.warn(str(problem))

    def _try_out(self, *, check: bool) -> None:
        with TemporaryDirectory() as folder:
            settings = self._read_back(Path(folder, "config.yaml"))
            refuse_shared_credentials(settings, Engine(settings).all_profiles())
            if not check:
                return
            if settings.state_dir.exists() and health.is_running(Engine(settings).store):
                terminal.print_line(say("init.unchecked"))
                return
            scratch = open_engine(settings.model_copy(update={"state_dir": Path(folder, "state")}))
            for result in doctor.channels(scratch):
                if result.grade == "bad":
                    raise Refused(say("init.check_failed", problem=result.words))
                terminal.print_line(str(result))

    def _read_back(self, trial: Path) -> BotSettings:
        trial.write_text(self.choices.config_text(), encoding="utf-8")
        self.choices.write_secrets(trial.with_name(".env"))
        for name in self.choices.secrets():
            os.environ.pop(name, None)  # an older value there would hide this one
        try:
            return read_settings(BotSettings, trial)
        except BadSettings as error:
            raise BadSettings(str(error).removeprefix(f"{trial}: ")) from None

    def _write(self) -> None:
        env_file, secrets = self.config.with_name(".env"), self.choices.secrets()
        earlier = read_variables(env_file)
        self.config.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if any(name in earlier and earlier[name] != value for name, value in secrets.items()):
            _keep_a_copy(env_file)
        if secrets:
            self.choices.write_secrets(env_file)
            terminal.print_line(say("init.secrets_written", names=list(secrets), path=env_file))
        _replace(self.config, self.choices.config_text())
        terminal.print_line(say("init.written", path=self.config))

    def _offer_plugin(self, engine: Engine[BotSettings]) -> bool:
        """False if it was wanted and a profile was refused."""
        wanted = self.choices.connect
        if wanted is None and all(profile.plugin_state().status == "live" for profile in engine.profiles()):
            return True
        if wanted is None and self.asks:
            for each in {profile.agent: profile for profile in engine.profiles() if profile.can_stop_calls}.values():
                terminal.print_line(
                    say("init.about_hooks" if each.instructions_name else "init.about_plugin", agent=each.agent)
                )
            wanted = terminal.confirm(say("init.install_plugin"))
        if not wanted:
            terminal.print_line(say("init.connect_later"))
            return True
        outcome = connect_profiles(engine)
        terminal.print_outcome(outcome.done, outcome.refused)
        return not outcome.refused

    def _offer_service(self) -> None:
        is_mac, by_hand = platform.system() == "Darwin", say("init.start_by_hand")
        if not is_mac:
            system_unit = self.config.with_name(units.SYSTEM_UNIT)
            _replace(system_unit, units.filled_in(units.SYSTEM_UNIT, self.config))
            by_hand += "\n" + say("init.system_unit", unit=system_unit)
        wanted = self.choices.service
        if wanted is None:
            wanted = self.asks and terminal.confirm(say("init.install_service"))
        if not wanted:
            terminal.print_line(by_hand)
            return
        try:
            (_start_launchd_job if is_mac else _start_user_unit)(self.config)
        except Refused as refusal:
            raise Refused(f"{refusal}\n{by_hand}") from None
        terminal.print_line(say("init.service_started"))


def _start_launchd_job(config: Path) -> None:
    _replace(launchd.job_path(), launchd.job_text(config))
    launchd.start()


def _start_user_unit(config: Path) -> None:
    _replace(units.user_unit_path(), units.filled_in(units.USER_UNIT, config))
    units.start()
    try:
        units.linger()
    except Refused:
        terminal.warn(say("init.no_linger", user=units.user_name()))


def _ask_for_a_channel() -> dict[str, str]:
    kinds = {str(number): kind for number, kind in enumerate([*MENU, None], 1)}
    labels = [*(say(f"init_menu.{kind.name}") for kind in MENU), say("init.no_chat")]
    menu = "\n".join(f"  {number} {label}" for number, label in zip(kinds, labels, strict=True))
    kind = kinds[terminal.choose(say("init.which_chat", menu=menu), list(kinds), default="1")]
    answers = {option.flag: _ask_for(option) for option in kind.init_options} if kind else {}
    return {flag: answer for flag, answer in answers.items() if answer}


def _ask_for(option: InitOption) -> str:
    while True:
        answer = terminal.ask(say(f"init.{option.flag}"), hidden=option.is_secret)
        if answer or option.is_optional:
            return answer


def _show_the_logs(engine: Engine[BotSettings]) -> None:
    scan, counts = engine.scanner(), Counter[str]()
    with terminal.progress(say("progress.reading")):
        for profile in engine.profiles():
            for transcript, redact in scan.transcripts(profile, engine.clock.now() - FIRST_DREAM_DAYS * DAY):
                _, incidents = examine(transcript, redact, with_context=False)
                faults = [each for each in incidents if each.kind == "failure" and not each.probe]
                counts.update(say(f"label.{each.cause}", name=each.name, tool=each.tool) for each in faults)
    terminal.print_line(say("init.logs", days=FIRST_DREAM_DAYS, sessions=scan.sessions, incidents=counts.total()))
    for label, times in counts.most_common(5):
        terminal.print_line(f"  {times:>4}× {label}")
    for warning in scan.warnings:
        terminal.warn(warning)


def _replace(path: Path, text: str) -> None:
    """Writes the file, after keeping a copy of one that differs."""
    if path.exists() and path.read_bytes() != text.encode():
        _keep_a_copy(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def _keep_a_copy(path: Path) -> None:
    names = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
    copy = next(name for name in names if not name.exists())
    copy.touch(mode=0o600)
    shutil.copyfile(path, copy)
    terminal.print_line(say("init.kept", path=copy))
