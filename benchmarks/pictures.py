"""Makes docs/page.en.png and docs/page.zh.png: the page's first screen on a phone, at the end of the demo.

    python -m benchmarks.pictures

Needs `chromium` on PATH, and a Chinese font.
"""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from bot.demo.weeks import TwoWeeks
from bot.page import render
from reflection.wording import say, speak

DOCS = Path(__file__).parents[1] / "docs"


def demo_page() -> str:
    with TemporaryDirectory() as folder:
        weeks = TwoWeeks(Path(folder))
        weeks.teach()
        weeks.first()
        for patch in weeks.engine.review.waiting():
            weeks.engine.review.approve(patch.id, by=say("demo.you"))
        weeks.second()
        return render(weeks.engine)


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        phone = browser.new_page(viewport={"width": 390, "height": 720}, device_scale_factor=1.5)
        for language in ("en", "zh"):
            speak(language)
            phone.set_content(demo_page())
            phone.screenshot(path=DOCS / f"page.{language}.png")


if __name__ == "__main__":
    main()
