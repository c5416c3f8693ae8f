"""Reads the page as a tree, so that a test can ask what one part of it says."""

from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

from bot.demo.home import shell, user
from bot.page import render

NEVER_CLOSED = ("meta", "br")


class _Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tree = TreeBuilder()

    def handle_starttag(self, tag, attributes):
        self.tree.start(tag, dict(attributes))
        if tag in NEVER_CLOSED:
            self.tree.end(tag)

    def handle_endtag(self, tag):
        assert self.tree.end(tag).tag == tag

    def handle_data(self, text):
        self.tree.data(text)


def page_of(world):
    parser = _Parser()
    parser.feed(render(world.engine))
    return parser.tree.close().find("body")


def part(page, name):
    """The card with that id, or the section under that heading. None if the page has neither."""
    found = page.find(f".//*[@id='{name}']")
    return page.find(f".//h2[@id='{name}']/..") if found is not None and found.tag == "h2" else found


def words(element):
    return " ".join(" ".join(element.itertext()).split())


def texts(element, path):
    return [words(each) for each in element.findall(f".//{path}")]


def figures(page):
    return [each.text.strip() for each in page.findall(".//nav/a/b")]


def links(element):
    return [link.get("href").removeprefix("#") for link in element.findall(".//a")]


def missing(program):
    return user("Pack it.") + shell(f"{program} notes", f"bash: {program}: command not found", 127)


def working(program):
    return user("Pack it.") + shell(f"{program} notes", "packed")


def rejected_push():
    return user("Push it.") + shell("git push", "error: failed to push some refs to 'origin'", 1)
