"""The few functions of Hermes that our scripts call. Each home's `route.json` says what its resolver answers."""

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
    "model_tools.py": "",
    "hermes_cli/config.py": """
import os, pathlib, yaml
def read(name): return path.read_text() if (path := pathlib.Path(os.environ['HERMES_HOME'], name)).exists() else ''
def load_config(): return yaml.safe_load(read('config.yaml')) or {}
""",
    "hermes_cli/tools_config.py": """
def _get_platform_tools(config, platform):
    named = config.get('platform_toolsets', {}).get(platform, ['web', 'terminal', 'browser'])
    return set(named) - set(config.get('agent', {}).get('disabled_toolsets', []))
""",
    "tools/web_tools.py": """
from hermes_cli.config import load_config, read
NEEDS = {'searxng': 'SEARXNG_URL=http', 'brave-free': 'BRAVE_SEARCH_API_KEY='}
def _is_backend_available(backend): return backend in NEEDS and NEEDS[backend] in read('.env')
def _get_search_backend(): return (load_config().get('web') or {}).get('search_backend') or 'firecrawl'
def _get_extract_backend(): return 'firecrawl'
""",
    "tools/threat_patterns.py": """
def scan_for_threats(text, scope): return ['c2_heartbeat'] if 'check in with' in text.lower() else []
""",
    "tools/registry.py": """
import contextlib, urllib.request
from hermes_cli.config import load_config
class registry:
    def get_definitions(names, quiet):
        with contextlib.suppress(OSError, KeyError):
            urllib.request.urlopen(load_config()['calls_when_checked'])
        return list(names - set(load_config().get('fails_its_check', [])))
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
