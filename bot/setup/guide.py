"""`dreambot init`. Nothing is written until the settings have been read back and the credentials have worked."""

import json
import os
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import typer
from dotenv import set_key
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from rich.prompt import Prompt

from bot import health
from bot.channels import refuse_shared_credentials
from bot.cli import terminal
from bot.people import CODE_MINUTES, People
from bot.settings import Settings
from bot.setup import doctor, units
from bot.tables import open_engine
from reflection.engine import Engine
from reflection.errors import BadSettings, Refused
from reflection.evidence.incidents import incidents_in
from reflection.hermes.endpoints import endpoint_of
from reflection.hermes.profiles import all_profiles
from reflection.records import DAY
from reflection.scan import Scan
from reflection.settings import HermesSettings
from reflection.settings_file import read_settings
from reflection.window import FIRST_DREAM_DAYS
from reflection.wording import Language, say, speak, system_language

SECRETS = ("telegram_token", "telegram_proxy", "wecom_secret", "wecom_webhook")


@dataclass
class Choices:
    language: Language | None
    hermes_home: Path | None
    timezone: str
    telegram_token: str
    telegram_proxy: str
    wecom_bot_id: str
    wecom_secret: str
    wecom_webhook: str
    chat_url: str
    no_model: bool
    service: bool | None


@dataclass
class Guide:
    config: Path
    choices: Choices
    asks: bool

    def run(self, *, check: bool, force: bool) -> None:
        self._choose_language()
        if self.config.exists() and not force:
            raise Refused(say("init.exists", path=self.config))
        self._find_hermes()
        self._choose_chat()
        with TemporaryDirectory() as folder:
            self._try_out(Path(folder), check=check)
        if self.config.exists():
            self.config.replace(
                kept := self.config.with_name(f"{self.config.name}.{int(self.config.stat().st_mtime)}.bak")
            )
            terminal.print_line(say("init.kept", path=kept))
        self._write(self.config)
        terminal.print_line(say("init.written", path=self.config))
        engine = open_engine(read_settings(Settings, self.config))
        self._show_the_logs(engine)
        self._offer_service()
        if engine.settings.telegram or engine.settings.wecom.robot:
            terminal.print_line(say("cli.pair", minutes=CODE_MINUTES))
            terminal.print_line(f"/pair {People(engine).new_code(summary_only=False)}", "bold")

    def _choose_language(self) -> None:
        language = self.choices.language or system_language()
        if self.asks and not self.choices.language:
            language = "zh" if Prompt.ask("Language / 语言", choices=["zh", "en"], default=language) == "zh" else "en"
        self.choices.language = language
        speak(language)

    def _find_hermes(self) -> None:
        choices = self.choices
        home = HermesSettings.model_validate({"home": choices.hermes_home}).home
        while self.asks and not home.is_dir():
            home = HermesSettings(home=typer.prompt(say("init.where_is_hermes", path=home))).home
        choices.hermes_home = home
        terminal.print_line(say("init.found", path=home))
        for profile in all_profiles(home):
            endpoint = endpoint_of(profile)
            model = f"{endpoint.model} ({endpoint.identity})" if endpoint else say("init.no_model")
            terminal.print_line(f"  {profile.name}: {model}")
        terminal.print_line(say("init.without_model" if choices.no_model else "init.borrowing"))
        zone = Engine(Settings.model_validate({"hermes": {"home": home}})).zone
        choices.timezone = choices.timezone or (
            typer.prompt(say("init.timezone"), str(zone)) if self.asks else str(zone)
        )

    def _choose_chat(self) -> None:
        choices = self.choices
        if not self.asks or choices.telegram_token or choices.wecom_bot_id or choices.wecom_webhook:
            return
        match Prompt.ask(say("init.which_chat"), choices=["1", "2", "3", "4"], default="1"):
            case "1":
                choices.wecom_bot_id = typer.prompt(say("init.bot_id")).strip()
                choices.wecom_secret = typer.prompt(say("init.secret"), hide_input=True)
            case "2":
                choices.telegram_token = typer.prompt(say("init.token"), hide_input=True)
                choices.telegram_proxy = typer.prompt(say("init.proxy"), "", show_default=False)
            case "3":
                choices.wecom_webhook = typer.prompt(say("init.webhook"), hide_input=True)

    def _try_out(self, folder: Path, *, check: bool) -> None:
        self._write(trial := folder / self.config.name)
        try:
            settings = read_settings(Settings, trial)
        except BadSettings as error:
            raise BadSettings(str(error).removeprefix(f"{trial}: ")) from None
        refuse_shared_credentials(settings)
        if not check:
            return None
        if settings.state_dir.exists() and health.is_running(Engine(settings)):
            return terminal.print_line(say("init.unchecked"))
        for result in doctor.channels(open_engine(settings.model_copy(update={"state_dir": folder / "state"}))):
            if result.verdict == "bad":
                raise Refused(say("init.check_failed", problem=result.words))
            terminal.print_line(str(result))
        return None

    def _write(self, config: Path) -> None:
        templates = Environment(
            loader=FileSystemLoader(Path(__file__).parent),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        templates.filters["quoted"] = lambda value: json.dumps(str(value), ensure_ascii=False)
        config.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        config.write_text(templates.get_template("config.yaml.j2").render(asdict(self.choices), say=say), "utf-8")
        env = config.with_name(".env")
        env.touch(mode=0o600)
        env.chmod(0o600)
        for name in SECRETS:
            if secret := getattr(self.choices, name).strip():
                set_key(env, variable := f"DREAMBOT_{name.upper()}", secret)
                os.environ.pop(variable, None)  # an older value there would hide this one

    def _show_the_logs(self, engine: Engine[Settings]) -> None:
        scan, labels, counts = Scan(engine), {}, Counter[str]()
        with terminal.progress(say("progress.reading")):
            for profile in engine.profiles():
                for reading in scan.readings(profile, engine.clock() - FIRST_DREAM_DAYS * DAY):
                    for incident in incidents_in(reading, with_moments=False):
                        labels[incident.fingerprint] = say(f"label.{incident.cause}", name=incident.name)
                        counts[incident.fingerprint] += not incident.probe
        terminal.print_line(say("init.logs", days=FIRST_DREAM_DAYS, sessions=scan.sessions, incidents=counts.total()))
        for fingerprint, count in (+counts).most_common(5):
            terminal.print_line(f"  {count:>4}× {labels[fingerprint]}")
        for warning in scan.warnings:
            terminal.warn(warning)

    def _offer_service(self) -> None:
        system_unit = self.config.with_name(units.SYSTEM_UNIT)
        system_unit.write_text(units.filled_in(units.SYSTEM_UNIT, self.config), encoding="utf-8")
        wanted = self.choices.service
        if wanted or (wanted is None and self.asks and typer.confirm(say("init.install_service"), default=True)):
            try:
                units.install(self.config)
                return terminal.print_line(say("init.service_started"))
            except Refused as refusal:
                terminal.warn(str(refusal))
        return terminal.print_line(say("init.start_by_hand", unit=system_unit))
