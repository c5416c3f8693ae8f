"""The few functions of Hermes that the relay calls. Each home's `route.json` says what its resolver answers."""

import json
import sys

MODULES = {
    "hermes_cli/env_loader.py": "def load_hermes_dotenv(): print('noise', end='')",
    "hermes_cli/auth.py": "PROVIDER_REGISTRY = {'nous': type('Login', (), {'auth_type': 'oauth'})}",
    "hermes_cli/models.py": "def get_default_model_for_provider(provider): return ''",
    "hermes_cli/model_normalize.py": "def normalize_model_for_provider(name, to): return name.removeprefix(to + '/')",
    "hermes_cli/runtime_provider.py": """
import json, os, pathlib
def resolve_runtime_provider(): return json.loads(pathlib.Path(os.environ['HERMES_HOME'], 'route.json').read_text())
def _get_model_config(): return {}
""",
    "agent/auxiliary_client.py": """
import json, urllib.request
from types import SimpleNamespace
from hermes_cli.runtime_provider import resolve_runtime_provider
class OpenAI:
    def __init__(self, url): self.base_url, self.chat, self.completions = url, self, self
    def create(self, extra_body, **request):
        try:
            body = urllib.request.urlopen(self.base_url, json.dumps(request | extra_body).encode()).read()
        except urllib.error.HTTPError as error:
            error.status_code = error.code
            raise
        return SimpleNamespace(model_dump_json=body.decode)
def resolve_provider_client(provider, model, explicit_base_url, explicit_api_key, api_mode):
    return OpenAI(resolve_runtime_provider().get('falls_through_to', explicit_base_url)), model
""",
}


def install(folder):
    """Returns its Python, which adds a line to `starts` beside it each time that it runs."""
    for name, source in MODULES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(source)
    run = f'exec {sys.executable} "$1" -c "import sys; sys.path.insert(0, \'{folder}\'); exec(sys.argv[1])" "$3"'
    return program(folder / "python", f"#!/bin/sh\necho >> {folder}/starts\n{run}\n")


def program(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


def resolves_to(home, base_url, **more):
    route = {"provider": "lab", "api_mode": "chat_completions", "api_key": "key-from-hermes", "model": "m"}
    (home.path / "route.json").write_text(json.dumps(route | {"base_url": base_url} | more))
    (home.path / "config.yaml").write_text("model: {provider: lab}")
