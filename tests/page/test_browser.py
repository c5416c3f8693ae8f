import shutil

import pytest
from playwright.sync_api import sync_playwright

from bot.demo.home import shell, user
from bot.page import render
from tests.world import STEPS

CHROMIUM = shutil.which("chromium")
HOSTILE = "Error: <img src=x onerror=alert(1)><script>alert(2)</script> " + "unbreakable" * 12

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")


def test_on_a_phone_the_page_fits_fetches_nothing_and_keeps_text_as_text(cured):
    cured.say(*[user("Deploy.") + shell("deploy", HOSTILE, 1) for _ in range(2)])
    cured.dream()
    cured.propose(cured.home.skill("long" * 15, STEPS), new="2. " + "unbreakable" * 12, reason=HOSTILE)
    file = cured.folder / "page.html"
    cured.run("report", "--out", file)
    requests, complaints = [], []

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(viewport={"width": 320, "height": 640}, offline=True)
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))  # such as a style that the policy blocks
        page.goto(file.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")

        assert page.evaluate("document.documentElement.scrollWidth") == 320
        assert page.locator("#issue-002 samp").first.inner_text() == HOSTILE
        assert page.locator("img, script").count() == 0
        assert (requests, complaints) == ([file.as_uri()], [])

        background = "getComputedStyle(document.body).backgroundColor"
        light = page.evaluate(background)
        page.emulate_media(color_scheme="dark")
        assert page.evaluate(background) != light

        # Should markup ever get past the escaping, the policy still keeps it from running.
        file.write_text(file.read_text().replace("<main>", "<main><script>document.title = 'ran'</script>"))
        page.reload()
        assert page.locator("script").count() == 1
        assert page.title() != "ran"


def test_stacked_accents_do_not_draw_over_other_cards(world):
    world.dream()
    world.propose(world.home.skill("notes", STEPS), new="2. Write ZZZ up.", reason="ZZZ", suggested_change="ZZZ")
    plain = render(world.engine)

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page(viewport={"width": 320, "height": 1200})

        def neighbours(html, overflow=""):
            page.set_content(html)
            page.evaluate("document.body.style.fontFamily = 'Arial'")  # not every font stacks them
            page.evaluate(
                "to => document.querySelectorAll('main *').forEach(each => each.style.overflow = to)", overflow
            )
            return [page.locator(heading).screenshot() for heading in ("#needs_you", "#waiting")]

        stacked = plain.replace("ZZZ", "Z" + "\u0301" * 25)
        if neighbours(stacked, overflow="visible") == neighbours(plain, overflow="visible"):
            pytest.skip("no font here stacks accents")
        assert neighbours(stacked) == neighbours(plain)
