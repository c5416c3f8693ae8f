import json
import re
import subprocess
from functools import reduce
from operator import getitem
from pathlib import Path

from tests.standins.http import Server
from tests.world import eventually

WORKFLOW = json.loads((Path(__file__).parents[3] / "docs/n8n-workflow.json").read_text(encoding="utf-8"))
NODES = {node["name"]: node["parameters"] for node in WORKFLOW["nodes"]}
TYPES = {"string": str, "number": int, "array": list}


def value_of(expression, body):
    path = re.fullmatch(r"=\{\{ \$json\.body\.([\w.]+) \}\}", expression)[1]
    return reduce(getitem, path.split("."), body)


def outputs_of(name):
    return [link["node"] for [link] in WORKFLOW["connections"][name]["main"]]


def branch_for(body):
    rules = [rule["conditions"]["conditions"][0] for rule in NODES["Which event"]["rules"]["values"]]
    branches = zip(outputs_of("Which event"), rules, strict=True)
    [name] = [name for name, rule in branches if value_of(rule["leftValue"], body) == rule["rightValue"]]
    return name


def test_the_workflow_reads_only_fields_that_the_service_sends(world):
    with Server() as n8n:
        world.configure(n8n={"webhook_url": f"{n8n.url}/webhook/dreambot"})
        world.trouble()
        world.dream()
        world.engine.review.approve("patch-001", by="ops")
        with world.spawn("run", stderr=subprocess.DEVNULL) as service:
            try:
                eventually(lambda: len(n8n.requests) >= 2, seconds=90)
            finally:
                service.terminate()
    bodies = [request.json for request in n8n.requests]

    assert len({value_of(NODES["Drop repeats"]["dedupeValue"], body) for body in bodies}) == len(bodies)
    assert {branch_for(body) for body in bodies} == {"Dream", "Patch"}
    for body in bodies:
        for field in NODES[branch_for(body)]["assignments"]["assignments"]:
            assert isinstance(value_of(field["value"], body), TYPES[field["type"]]), field["name"]


def test_the_workflow_asks_for_a_key_and_drops_repeats_before_it_branches():
    assert NODES["From dreambot"]["authentication"] == "headerAuth"
    assert outputs_of("From dreambot") + outputs_of("Drop repeats") == ["Drop repeats", "Which event"]
