"""What `dreambot init` was told, and the two files that say the same."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml
from dotenv import set_key
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from bot.channels import CHANNEL_KEYS
from bot.channels.settings import ChannelSettings
from reflection.errors import BadSettings
from reflection.settings import ModelSettings
from reflection.wording import Language, say

MODEL_KEY = "DREAMBOT_MODEL_KEY"


@dataclass
class Choices:
    answers: dict[str, str] = field(repr=False)  # the channels' options that were given, by flag
    chat_url: str
    language: Language | None
    hermes_home: Path | None
    timezone: str
    no_model: bool
    service: bool | None
    connect: bool | None = None
    state_dir: Path | None = None
    model: ModelSettings | None = None
    other_homes: dict[str, Path] = field(default_factory=dict)  # by the agent's key in the settings

    @property
    def asks_only_for_the_service(self) -> bool:
        others = (self.answers, self.language, self.hermes_home, self.timezone, self.no_model, self.connect)
        return bool(self.service) and not (any(others) or self.other_homes)

    def config_text(self) -> str:
        templates = Environment(
            loader=FileSystemLoader(Path(__file__).parent),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        templates.filters["quoted"] = lambda value: json.dumps(str(value), ensure_ascii=False)
        template = templates.get_template("config.yaml.j2")
        return template.render(vars(self), channel_sections=self._channel_sections(), key_variable=MODEL_KEY, say=say)

    def secrets(self) -> dict[str, str]:
        """The secrets, under the names that they have in `.env`."""
        of_model = {MODEL_KEY: self.model.api_key} if self.model and self.model.api_key else {}
        return of_model | {
            option.variable: values[option.key]
            for kind, values in self._channels().items()
            for option in kind.init_options
            if option.is_secret and option.key in values
        }

    def write_secrets(self, env_file: Path) -> None:
        """Sets the secrets in the file, and leaves its other lines."""
        env_file.touch(mode=0o600)
        env_file.chmod(0o600)
        for name, value in self.secrets().items():
            set_key(env_file.resolve(), name, value)

    def _channels(self) -> dict[type[ChannelSettings], dict[str, str]]:
        """The settings of each channel that was given an option."""
        chosen = {}
        for kind in CHANNEL_KEYS:
            if given := {each.key: self.answers[each.flag] for each in kind.init_options if each.flag in self.answers}:
                chosen[kind] = given
        if self.chat_url and chosen:
            takers = [kind for kind in chosen if kind.chat_url_key]
            if len(takers) != 1:  # or one platform's credentials would go to another's address
                raise BadSettings(say("init.one_chat_url"))
            chosen[takers[0]][takers[0].chat_url_key] = self.chat_url
        return {kind: kind.init_defaults(given) | given for kind, given in chosen.items()}

    def _channel_sections(self) -> str:
        """Their YAML, with a reference to `.env` in place of each secret."""
        sections: dict[str, Any] = {}
        for kind, values in self._channels().items():
            references = {each.key: f"${{{each.variable}}}" for each in kind.init_options if each.is_secret}
            section = sections
            for key in CHANNEL_KEYS[kind]:
                section = section.setdefault(key, {})
            section.update({key: references.get(key, value) for key, value in values.items()})
        return yaml.safe_dump(sections, allow_unicode=True, sort_keys=False) if sections else ""
