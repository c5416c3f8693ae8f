import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import sync_playwright

from reflection.wording import speak
from tests.page.phone import Phone


@pytest.fixture(scope="package")  # no wider: while Playwright runs, its thread can start no other event loop
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def phone(browser, world):
    with browser.new_page(viewport={"width": Phone.WIDTH, "height": Phone.HEIGHT}, offline=True) as tab:
        tab.set_default_timeout(10_000)
        yield Phone(tab, world)


@pytest.fixture
def model(model, world, monkeypatch):
    """A dream that asks a model starts an event loop, so it runs beside Playwright's thread."""
    dream = world.dream
    with ThreadPoolExecutor(1) as aside:
        monkeypatch.setattr(world, "dream", lambda: aside.submit(dream).result())
        yield model


@pytest.fixture(params=["zh", "en"])
def language(request, world):
    world.configure(language=request.param)
    speak(request.param)
    return request.param
