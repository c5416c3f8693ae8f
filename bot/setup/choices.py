"""What `dreambot init` was told, and the two files that say the same."""

import json
from dataclasses import astuple, dataclass
from pathlib import Path

from dotenv import set_key
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from reflection.wording import Language, say

SECRETS = (
    *("telegram_token", "telegram_proxy", "wecom_secret", "wecom_webhook"),
    *("wecom_app_secret", "wecom_app_token", "wecom_aes_key"),
)
ROBOT = ("wecom_bot_id", "wecom_secret")
APP = ("wecom_corp_id", "wecom_agent_id", "wecom_app_secret", "wecom_app_token", "wecom_aes_key")


@dataclass(repr=False)
class Chat:
    telegram_token: str = ""
    telegram_proxy: str = ""
    wecom_bot_id: str = ""
    wecom_secret: str = ""
    wecom_webhook: str = ""
    wecom_corp_id: str = ""
    wecom_agent_id: str = ""
    wecom_app_secret: str = ""
    wecom_app_token: str = ""
    wecom_aes_key: str = ""

    def __bool__(self) -> bool:
        return any(astuple(self))

    @property
    def has_robot(self) -> bool:
        return any(getattr(self, name) for name in ROBOT)

    @property
    def has_app(self) -> bool:
        return any(getattr(self, name) for name in APP)

    def variables(self) -> dict[str, str]:
        """The secrets, under the names that they have in `.env`."""
        return {_variable(name): getattr(self, name).strip() for name in SECRETS if getattr(self, name)}


@dataclass
class Choices:
    chat: Chat
    chat_url: str
    language: Language | None
    hermes_home: Path | None
    timezone: str
    no_model: bool
    service: bool | None
    state_dir: Path | None = None

    def config_text(self) -> str:
        templates = Environment(
            loader=FileSystemLoader(Path(__file__).parent),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        templates.filters["quoted"] = lambda value: json.dumps(str(value), ensure_ascii=False)
        references = {name: "${" + _variable(name) + "}" if getattr(self.chat, name) else "" for name in SECRETS}
        return templates.get_template("config.yaml.j2").render(vars(self), secrets=references, say=say)

    def write_secrets(self, env_file: Path) -> None:
        """Every other line of the file stays."""
        env_file.touch(mode=0o600)
        env_file.chmod(0o600)
        for name, value in self.chat.variables().items():
            set_key(env_file.resolve(), name, value)


def _variable(name: str) -> str:
    return f"DREAMBOT_{name.upper()}"
