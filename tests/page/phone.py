"""The page in a real browser, at the size of a phone."""

from bot.page import render


class Phone:
    WIDTH, HEIGHT = 390, 720

    def __init__(self, tab, world):
        self.tab, self.world = tab, world

    def open(self):
        self.tab.set_content(render(self.world.engine))
        return self

    def unfold(self):
        self.tab.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        return self

    def find(self, selector):
        return self.tab.locator(selector)

    def read(self, selector):
        """The words of each match that is not folded away."""
        return [" ".join(each.split()) for each in self.find(selector).locator("visible=true").all_inner_texts()]

    def words(self, selector="body"):
        [only] = self.read(selector)
        return only

    def bottom_of(self, selector):
        box = self.find(selector).last.bounding_box()
        return box["y"] + box["height"]

    def screens(self, selector):
        return self.find(selector).bounding_box()["height"] / self.HEIGHT

    def style(self, selector, name):
        return self.find(selector).evaluate("(it, name) => getComputedStyle(it)[name]", name)

    def cut_off(self, selector):
        """The words of each match that is wider than its box."""
        wider = "all => all.filter(it => it.clientWidth && it.scrollWidth > it.clientWidth).map(it => it.innerText)"
        return self.find(selector).evaluate_all(wider)

    @property
    def scrolls_sideways(self):
        return self.tab.evaluate("document.documentElement.scrollWidth > innerWidth")
