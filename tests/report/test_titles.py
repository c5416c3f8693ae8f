from bot.demo.home import call, user
from tests.scenes import events


def test_a_group_hears_that_a_server_is_down_but_not_its_name(world):
    down = user("Book it.") + call("mcp_clinic_book", {}, {"error": "MCP server 'clinic' is not connected"})
    world.say(down, down, down, hours_ago=1)
    world.dream()
    assert "MCP server (unnamed) is down" in events(world, "dream")[-1].shared_summary.text
