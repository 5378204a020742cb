"""What the manual names exists, and its generated pages are current."""

import re

from carebench import reference
from support.reference import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]


def read(*paths):
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", read(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_within_the_repository_leads_somewhere():
    links = [
        (page, page.parent / (path or page.name), anchor)
        for page in PAGES
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", read(page))
    ]
    assert links
    assert [
        (page.name, target.name, anchor)
        for page, target, anchor in links
        if not target.exists() or (anchor and anchor not in anchors(target))
    ] == []


def test_every_mart_has_a_row_on_a_page():
    rows = re.findall(r"^\| `(\w+)` \|", read(*ROOT.glob("docs/marts/*.md")), re.MULTILINE)
    assert {path.stem for path in ROOT.glob("models/marts/*/*.sql")} - set(rows) == set()


def test_every_test_that_the_reliability_page_names_exists():
    named = set(re.findall(r"`(test_\w+)`", read(ROOT / "docs/reliability.md")))
    sources = read(*ROOT.glob("tests/**/test_*.py"))
    assert named
    assert named - set(re.findall(r"def (test_\w+)", sources)) == set()


def test_the_reference_pages_follow_the_declarations():
    for name, text in reference.pages().items():
        assert read(ROOT / "docs" / name) == text, "run `make docs`"
