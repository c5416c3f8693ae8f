import pytest

from reflection.agents.hermes.runtime import find_runtime
from reflection.agents.hermes.set_up.tools import ask_hermes, state_of
from reflection.agents.hermes.set_up.web_tools import plan_for
from tests.standins import hermes
from tests.standins.http import Server

SEARXNG = ("web: {search_backend: searxng}", "SEARXNG_URL=http://127.0.0.1:8888\n")
BRAVE = ("web: {search_backend: brave-free}", "BRAVE_SEARCH_API_KEY=BSA-invented-9f8e7d6c5b4a\n")


def set_up(world, name, config="", env=""):
    home = world.home if name == "default" else world.profile(name)
    (home.path / "config.yaml").write_bytes(config.encode())
    (home.path / ".env").write_bytes(env.encode())
    return home


def install_hermes(world):
    python = hermes.install(world.folder / "install")
    world.configure(hermes={"home": str(world.home.path), "python": str(python)})


def ask(world):
    return ask_hermes(find_runtime(world.home.path, world.engine.settings.hermes.python), world.hermes_homes())


def having(world, tool):
    answers = ask(world)
    return [profile.name for profile in world.hermes_homes() if state_of(tool, profile, answers).is_there]


def cure(world, tool="web_search"):
    return plan_for(tool, world.hermes_homes(), {})


def files(cure):
    return [f"{profile.name}/{name}" for profile, name in cure.files()]


@pytest.mark.parametrize("is_installed", [True, False])
def test_a_tool_needs_its_toolset_and_a_backend_with_its_key(world, is_installed):
    set_up(world, "default", *SEARXNG)
    set_up(world, "bare")
    set_up(world, "keyless", BRAVE[0])
    set_up(world, "off", SEARXNG[0] + "\nagent: {disabled_toolsets: [web]}", SEARXNG[1])
    set_up(world, "unlisted", SEARXNG[0] + "\nplatform_toolsets: {cli: [terminal]}", SEARXNG[1])
    set_up(world, "wecom", SEARXNG[0] + "\nplatform_toolsets: {cli: [], wecom: [web]}", SEARXNG[1])
    if is_installed:
        install_hermes(world)
    assert len(ask(world)) == 6 * is_installed
    assert having(world, "web_search") == ["default", "wecom"]


def test_hermes_is_believed_over_the_settings_and_a_profile_that_breaks_it_is_unknown(world):
    set_up(world, "default", "fails_its_check: [browser_navigate]")
    set_up(world, "broken", "a: [")
    install_hermes(world)
    assert list(ask(world)) == ["default"]
    assert having(world, "browser_navigate") == ["broken"]


def test_hermes_reaches_no_service_while_it_is_asked(world):
    with Server() as service:
        set_up(world, "default", f"calls_when_checked: {service.url}")
        install_hermes(world)
        assert having(world, "browser_navigate") == ["default"]
    assert service.requests == []


def test_a_backend_that_only_searches_cannot_extract(world):
    set_up(world, "default", "", SEARXNG[1])
    assert (having(world, "web_search"), having(world, "web_extract")) == (["default"], [])


def test_a_cure_fills_gaps_and_overrides_no_choice(world):
    set_up(world, "default", *SEARXNG)
    set_up(world, "bare")
    set_up(world, "half", SEARXNG[0])
    set_up(world, "off", "agent: {disabled_toolsets: [web]}")
    set_up(world, "other", BRAVE[0])
    assert cure(world).values == {"web.search_backend": "searxng", "SEARXNG_URL": "http://127.0.0.1:8888"}
    assert files(cure(world)) == ["bare/config.yaml", "bare/.env", "half/.env"]


@pytest.mark.parametrize(
    ("env", "secret"),
    [
        (BRAVE[1], "BRAVE_SEARCH_API_KEY"),
        ("SEARXNG_URL=https://me:pw@search.example", "SEARXNG_URL"),
        ("SEARXNG_URL=https://search.example/?t=abc", "SEARXNG_URL"),
        ("SEARXNG_URL=https://search.example/k3J9x7Qp2", "SEARXNG_URL"),
        ("FIRECRAWL_API_URL=http://crawl:3002\nFIRECRAWL_API_KEY=k", "FIRECRAWL_API_KEY"),
    ],
)
def test_a_cure_that_needs_a_secret_names_it_and_changes_nothing(world, env, secret):
    set_up(world, "default", "", env)
    set_up(world, "ops")
    assert (cure(world).secrets, files(cure(world))) == ([secret], [])
    assert secret not in cure(world).values


def test_a_cure_without_a_secret_is_preferred(world):
    set_up(world, "default", *BRAVE)
    set_up(world, "ops")
    set_up(world, "work", *SEARXNG)
    assert cure(world).source.name == "work"
    assert cure(world, "terminal") is None


def test_a_backend_chosen_for_both_web_tools_is_not_overridden(world):
    set_up(world, "default", *SEARXNG)
    set_up(world, "other", "web: {backend: Tavily}")
    set_up(world, "same", "web: {backend: searxng}")
    assert files(cure(world)) == ["same/.env"]


def test_a_backend_that_only_searches_is_no_choice_for_reading_pages(world):
    set_up(world, "default", "", "FIRECRAWL_API_URL=http://127.0.0.1:3002")
    set_up(world, "ops", "web: {backend: searxng}", SEARXNG[1])
    assert files(cure(world, "web_extract")) == ["ops/config.yaml", "ops/.env"]


def test_a_backend_without_its_key_gives_way_to_the_one_for_both_tools(world):
    set_up(world, "default", "web: {search_backend: tavily, backend: searxng}", SEARXNG[1])
    assert having(world, "web_search") == ["default"]
