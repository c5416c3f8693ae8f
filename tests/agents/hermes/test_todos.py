import json

import pytest

from reflection.agents.hermes.set_up.todos import todo_for
from reflection.records.issue import Issue
from reflection.wording import speak
from tests.agents.hermes.test_tools import BRAVE, SEARXNG, set_up


def todo(world, cause, name="", tool="terminal", profiles=("ops",)):
    return todo_for(
        Issue(cause=cause, name=name, tool=tool, profiles=profiles),
        world.hermes_homes(),
        {},
    )


def test_idle_profiles_are_named_and_a_key_is_not_shown(world):
    set_up(world, "default", *BRAVE)
    set_up(world, "ops")
    set_up(world, "sales")
    said = todo(world, "tool_missing", "web_search")
    assert "but not in ops, sales" in said
    assert "Copy BRAVE_SEARCH_API_KEY from the .env of default" in said
    assert "invented" not in said


@pytest.mark.parametrize(("language", "china"), [("en", "mainland China"), ("zh", "中国大陆")])
@pytest.mark.parametrize(("tool", "variable"), [("web_search", "SEARXNG_URL"), ("web_extract", "FIRECRAWL_API_URL")])
def test_where_no_profile_has_it_the_choices_are_given(world, language, china, tool, variable):
    set_up(world, "ops")
    profiles = world.hermes_homes()
    speak(language)
    said = todo_for(Issue(cause="not_configured", name=tool, tool=tool, profiles=["ops"]), profiles, {})
    assert all(words in said for words in (china, variable, "TAVILY_API_KEY", "default", "ops"))


MCP = "mcp_servers: {my-db: {command: x}, old: {enabled: false}}"


@pytest.mark.parametrize(
    ("config", "cause", "name", "expected"),
    [
        (BRAVE[0], "not_configured", "web_search", "ops uses brave-free, so add BRAVE_SEARCH_API_KEY"),
        ("platform_toolsets: {wecom: [web]}", "tool_missing", "browser_click", "enable browser --platform wecom"),
        ("agent: {disabled_toolsets: [tts]}", "tool_missing", "text_to_speech", "tts under agent.disabled_toolsets"),
        ("platform_toolsets: 3", "tool_missing", "terminal", "hermes -p ops gateway restart"),
        ("", "memory_full", "USER.md", "memory.user_char_limit"),
        ("", "memory_full", "MEMORY.md", "memory.memory_char_limit"),
        (MCP, "mcp_down", "my_db", "hermes -p ops mcp test my-db"),
        (MCP, "mcp_down", "old", "old has enabled: false"),
        ("mcp_servers: [a]", "mcp_down", "a", "ops has no MCP server a"),
        (MCP, "login_expired", "my_db", "hermes -p ops mcp login my-db"),
        (MCP, "login_expired", "gh", "Log in to gh again"),
        ("", "browser_down", "browser", "agent-browser install"),
        ("", "fake_ip", "curl", "fake-ip-filter"),
        ("", "module_missing", "yaml", "pip install PyYAML"),
        ("terminal: {backend: docker}", "command_missing", "jq", "ops runs its commands through docker"),
    ],
)
def test_a_fault_gets_the_step_that_fits_the_profile(world, config, cause, name, expected):
    set_up(world, "ops", config)
    assert expected in todo(world, cause, name)


def test_a_name_from_a_log_is_never_offered_as_a_package_or_a_toolset(world):
    set_up(world, "ops")
    assert "pip install" not in todo(world, "module_missing", "reqeusts")
    assert todo(world, "tool_missing", "make_coffee") is None


def test_searxng_is_blamed_only_where_it_is_the_backend(world):
    set_up(world, "ops", *SEARXNG)
    assert "search.formats" in todo(world, "http", "403", "web_search")
    assert "baidu" in todo(world, "empty_search", "web_search")
    assert todo(world, "http", "403", "web_search", ["default"]) is None
    assert "SearXNG" not in todo(world, "empty_search", "web_search", profiles=["default"])


def test_the_cron_job_that_names_a_lost_skill_is_found(world):
    jobs = set_up(world, "ops").path / "cron" / "jobs.json"
    jobs.parent.mkdir()
    jobs.write_text(json.dumps({"jobs": [{"id": "a1", "skills": ["my news"]}, {"id": "b2", "skills": None}]}))
    assert todo(world, "cron_skill_missing", "my news").split("\n")[1:] == [
        "hermes -p ops cron edit a1 --remove-skill 'my news'"
    ]
    jobs.write_text("{")
    assert "cron edit" not in todo(world, "cron_skill_missing", "my news")
