"""The demo's invented conversations: four kinds of fault, with an agent that goes by its skills and settings."""

from bot.demo.home import Home, Messages, agent, call, shell, user
from reflection.wording import say

NO_SEARCH = "Tool 'web_search' does not exist. Available tools: browser_navigate, patch, skill_view, terminal"
CHALLENGE = "<html><script>var _0x1a=['cookie'];var _0x2b=_0x1a[0];document[_0x2b]=_0x3c();location.reload()</script>"
NO_PYTHON = "bash: python: command not found"


def furnish(home: Home) -> None:
    home.skill("web-research", say("demo.research_skill"))
    home.skill("nginx-config", say("demo.nginx_skill"))


def research(home: Home, topic: str) -> Messages:
    """This agent calls the missing tool unless its skill names the other way."""
    skill = home.load("web-research")
    tripped = [] if "browser_navigate" in skill[1]["content"] else call("web_search", {"query": topic}, NO_SEARCH)
    url = f"https://search.example/?q={topic}"
    found = call("browser_navigate", {"url": url}, {"success": True, "url": url, "title": topic})
    return user(say("demo.look_up", topic=topic)) + skill + tripped + found + agent(say("demo.done"))


def search(home: Home, topic: str) -> Messages:
    """`web_search` works where the profile's settings give it a backend."""
    env = home.path / ".env"
    if not (env.exists() and "SEARXNG_URL" in env.read_text("utf-8")):
        return research(home, topic)
    hits = {"success": True, "data": {"web": [{"title": topic, "url": f"https://{topic}.example"}]}}
    found = call("web_search", {"query": topic}, hits)
    return user(say("demo.look_up", topic=topic)) + home.load("web-research") + found + agent(say("demo.done"))


def anti_bot(page: int) -> Messages:
    flags = ("-s", "-sL", "-sL -A Mozilla/5.0", "-sL --compressed")
    tries = [message for each in flags for message in shell(f"curl {each} https://news.example/{page}", CHALLENGE)]
    return user(say("demo.fetch")) + tries + agent(say("demo.retrying")) + user(say("demo.correction"))


def nginx(home: Home, site: str) -> Messages:
    """This agent tries `python` first, unless its skill names `python3`."""
    skill = home.load("nginx-config")
    tripped = [] if "python3" in skill[1]["content"] else shell(f"python add_route.py {site}", NO_PYTHON, 127)
    return user(say("demo.edit_nginx", site=site)) + skill + tripped + shell(f"python3 add_route.py {site}", "added")


def redeclared(name: str) -> Messages:
    error = f"/tmp/{name}.js:7\nSyntaxError: Identifier '{name}' has already been declared"
    return user(say("demo.run_script")) + shell(f"node /tmp/{name}.js", error, 1)
