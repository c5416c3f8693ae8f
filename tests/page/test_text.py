"""Text of any kind stays text, and stays on the screen."""

import pytest

from bot.demo.home import shell, user
from bot.page import render
from reflection.records.issue import Explanation
from reflection.records.report import Finding
from reflection.records.stop import Stop
from tests.page.pages import missing
from tests.page.scenes import judge, offer, teach
from tests.world import STEPS

LONG = "unbreakable" * 12
HOSTILE = f"Error: <img src=x onerror=alert(1)><script>alert(2)</script> `ls` {LONG}"


def test_the_page_fetches_nothing_and_keeps_text_from_the_logs_as_text(cured, phone):
    cured.say(*[user("Deploy.") + shell("deploy", HOSTILE, 1) for _ in range(2)])
    cured.dream()
    cured.propose(cured.home.skill("notes", STEPS), reason=HOSTILE, suggested_change=f"`{HOSTILE}`")
    offer(cured, "Leave `<img src=z>` out of <script>alert(3)</script>.")
    teach(cured, "Never write `<img src=x>` or <b>bold</b>.", stop=Stop(commands=["<img src=y>"]))
    file, tab = cured.folder / "page.html", phone.tab
    cured.run("report", "--out", file)
    requests, complaints = [], []
    tab.on("request", lambda request: requests.append(request.url))
    tab.on("console", lambda message: complaints.append(message.text))  # such as a style that the policy blocks
    tab.goto(file.as_uri())

    assert phone.unfold().read("#issue-002 samp")[0] == HOSTILE
    assert "Never write <img src=x> or <b>bold</b>." in phone.read(".lesson .words")
    assert phone.find("img, script").count() == 0
    assert (requests, complaints) == ([file.as_uri()], [])

    light = phone.style("body", "backgroundColor")
    tab.emulate_media(color_scheme="dark")
    assert phone.style("body", "backgroundColor") != light

    # Should markup ever get past the escaping, the policy still keeps it from running.
    file.write_text(file.read_text().replace("<main>", "<main><script>document.title = 'ran'</script>"))
    tab.reload()
    assert phone.find("script").count() == 1
    assert tab.title() != "ran"


def test_long_words_never_make_it_scroll_sideways(language, cured, phone):
    cured.say(*[user("Deploy.") + shell("deploy", HOSTILE, 1) for _ in range(2)], *[missing("x" * 50)] * 2)
    cured.dream()
    cured.propose(cured.home.skill("long" * 15, STEPS), new=f"2. {LONG}", reason=HOSTILE, suggested_change=LONG)
    judge(cured, teach(cured, f"Run `{LONG}`.", project="shop" * 15, stop=Stop(commands=["git" * 15])), broken=9)
    for width in (phone.WIDTH, 320):
        phone.tab.set_viewport_size({"width": width, "height": phone.HEIGHT})
        assert not phone.open().scrolls_sideways
        assert not phone.unfold().scrolls_sideways
        assert phone.cut_off("p:not(.one-line), h3, blockquote, .words, .diff > *") == []


def test_backticks_show_only_in_what_is_quoted_letter_for_letter(language, cured, phone):
    words = "Run `make lint` first."
    cured.say(missing("zipper"), missing("zipper"))
    cured.dream()
    with cured.store.issues.editing("1") as issue:
        issue.explanation = Explanation(title=words, root_cause=words, lesson=words)
    cured.store.findings.save("a", Finding(title=words, detail=words, principle=words, evidence=[], at=cured.now()))
    judge(cured, teach(cured, words), broken=9)
    offer(cured, "Before each commit, and whatever the hurry, be sure to run `make lint test docs pictures` first.")
    fenced = "2. Write them up:\n```\nmake notes\n```"
    patch = cured.propose(cured.home.skill("notes", STEPS), new=fenced, source="teach", suggested_change=words)
    cured.engine.review.approve(patch.id, by="ops")

    phone.open().unfold().find("samp, .diff:not(.prose)").evaluate_all("all => all.forEach(it => it.remove())")
    assert [line for line in phone.find("body").inner_text().splitlines() if "`" in line] == []
    assert "make lint" in phone.read(".lesson code")
    assert phone.read("ins code") == ["make lint test docs pictures"]


def test_stacked_accents_do_not_draw_over_other_cards(world, phone):
    world.dream()
    world.propose(world.home.skill("notes", STEPS), new="2. Write ZZZ up.", reason="ZZZ", suggested_change="ZZZ")
    plain, tab = render(world.engine), phone.tab
    tab.set_viewport_size({"width": 320, "height": 1200})

    def neighbours(html, overflow=""):
        tab.set_content(html)
        tab.evaluate("document.body.style.fontFamily = 'Arial'")  # not every font stacks them
        tab.evaluate("to => document.querySelectorAll('main *').forEach(each => each.style.overflow = to)", overflow)
        return [phone.find(heading).screenshot() for heading in ("#needs_you", "#waiting")]

    stacked = plain.replace("ZZZ", "Z" + "\u0301" * 25)
    if neighbours(stacked, overflow="visible") == neighbours(plain, overflow="visible"):
        pytest.skip("no font here stacks accents")
    assert neighbours(stacked) == neighbours(plain)
