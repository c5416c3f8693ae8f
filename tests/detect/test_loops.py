import pytest

from bot.demo.home import call, shell, user
from reflection.report.quotes import evidence_line
from tests.detect.reading import incidents

FLAGS = ("-s", "-sL", "-s --compressed")


def joined(calls):
    return [message for each in calls for message in each]


def searches(*patterns):
    return joined(call("search_files", {"pattern": each, "path": "src"}, {"total_count": 0}) for each in patterns)


def test_failures_of_one_cause_are_a_loop_in_the_same_issue(world):
    tries = joined(shell(f"curl {flags} https://a.example/x", "<title>403 Forbidden</title>") for flags in FLAGS)
    found = incidents(world, tries)
    assert [each.kind for each in found] == ["failure"] * 3 + ["loop"]
    assert len({each.fingerprint for each in found}) == 1
    assert sum(each.wasted for each in found) == 3


def test_tries_that_differ_a_little_and_get_the_same_unmarked_answer_are_a_loop(world):
    pages = (f"<p>Loading, visit {n:016x}</p>" for n in range(3))
    tries = joined(shell(f"curl {flags} https://a.example/x", page) for flags, page in zip(FLAGS, pages, strict=True))
    [loop] = incidents(world, tries)
    assert (loop.kind, loop.name, loop.wasted) == ("loop", "curl", 2)


def test_a_search_that_keeps_finding_nothing_is_a_loop(world):
    [loop] = incidents(world, searches("parse date", "parse_date", "date parse"))
    assert evidence_line(loop).startswith("3× search_files")


NO_LOOPS = {
    "two tries": searches("a", "a"),
    "a try in each turn": joined(user("Look again.") + searches("a") for _ in range(3)),
    "different questions": joined(shell(f"grep {words}", "", 1) for words in ("a b c", "d e f", "g h i")),
    "different answers": joined(shell("cat counter", f"value {n}") for n in range(4)),
    "writing files": joined(call("write_file", {"path": f"a/{n}.txt"}, {"bytes_written": 1}) for n in range(4)),
    "posting": joined(shell(f"curl -d n={n} https://a.example/x", "ok") for n in range(4)),
    "waiting": joined(shell("sleep 5; curl -s https://a.example/job", "running") for _ in range(4)),
    "polling": joined(call("process", {"action": "poll"}, {"status": "running"}) for _ in range(4)),
    "cancelled calls": joined(call("read_file", {"path": "a"}, "[Tool execution skipped]") for _ in range(4)),
}


@pytest.mark.parametrize("messages", NO_LOOPS.values(), ids=NO_LOOPS)
def test_repetition_with_a_purpose_is_no_loop(world, messages):
    assert incidents(world, messages) == []
