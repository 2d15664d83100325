"""Pages in a real browser, figures as files, and dates."""

import json
import random
import shutil
import subprocess
import sys
from datetime import date
from importlib.util import find_spec
from io import BytesIO
from xml.etree import ElementTree

import pandas as pd
import pytest
from conftest import require, run

from spacy_unsed import UnsedError
from spacy_unsed.analysis.report.table.dates import Dates

MARKUP = "<script>alert(1)</script></svg>$x$"
PHONE = {"width": 375, "height": 700}
CHAPTERS = [
    "The girl was happy. " * 100,
    f"A {MARKUP} horrible day. " + "The door is there. " * 99,
    "The girl was sad. " * 100,
]
BOOK = "".join(f"Chapter {n}\n\n{text}\n\n" for n, text in enumerate(CHAPTERS, 1))
TABLE = f"""text,shop,day
I am glad,{MARKUP},25/01/2024
I am so sad about the {MARKUP},b,01/03/2024
I am glad,B ,02/03/2024
"""


@pytest.fixture
def book(tmp_path):
    (path := tmp_path / "book.txt").write_text(BOOK)
    return path


@pytest.fixture
def table(tmp_path):
    (path := tmp_path / "a.csv").write_text(TABLE)
    return path


@pytest.fixture(scope="module")
def browser():
    require(find_spec("playwright") and shutil.which("chromium"), "playwright and chromium")
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)


@pytest.fixture
def show(browser, tmp_path):
    def show(*arguments):
        run("report", *arguments, "-o", path := tmp_path / "report.html")
        page, requests = browser.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        assert requests == [path.as_uri()]
        assert page.locator("img, script").count() == 0
        for size in (PHONE, {"width": 1280, "height": 800}):
            page.set_viewport_size(size)
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert "checksum" in page.inner_text("footer") and not set("{[") & set(page.inner_text("footer"))
        # Only a mark has a tooltip, and a switch shows that too.
        assert page.locator("[title]:not(mark), svg title").count() == 0
        return page

    return show


def printed(page):
    """The text of the page as a PDF on A4, and the colours that are drawn in it."""
    require(find_spec("pypdf"), "pypdf")
    from pypdf import PdfReader

    margins = dict.fromkeys(("top", "right", "bottom", "left"), "0.4in")
    sheets = PdfReader(BytesIO(page.pdf(format="A4", margin=margins))).pages
    colours = [
        "#" + "".join(f"{round(255 * value):02x}" for value in values)
        for sheet in sheets
        for values, operator in sheet.get_contents().operations
        if operator == b"rg"
    ]
    return " ".join(" ".join(sheet.extract_text() for sheet in sheets).split()), colours


def test_a_books_page(book, show):
    page = show(book, "--bins", 10)
    assert page.inner_text(".text").split() == BOOK.split()
    assert page.locator(".text h3").all_inner_texts() == ["Chapter 1", "Chapter 2", "Chapter 3"]
    assert "Gaussian" in page.inner_text("footer")
    page.locator(".parts a").nth(8).click()
    assert page.inner_text(".text :target mark") == "sad"
    page.check("#naming")
    assert "sadness" in page.eval_on_selector(".text :target mark", "m => getComputedStyle(m, '::after').content")


def test_a_keyboard_reaches_a_peak(book, show):
    page = show(book)
    for key in ["Tab"] * 5 + ["Enter", "Tab"]:
        page.keyboard.press(key)
    assert page.inner_text(":focus").startswith("Chapter 3")
    page.keyboard.press("Enter")
    assert page.inner_text(".text :target") == "The girl was sad."


def test_a_printed_book_has_its_arcs_but_not_its_text(book, show):
    text, _ = printed(show(book))
    assert "Emotions through book.txt" in text and "Chapter 3" in text
    assert text.count("The door is there") < 10


def test_books_on_a_shelf_share_their_scales(book, show):
    (other := book.with_name("other.txt")).write_text("The girl was happy. " + "The door is there. " * 99)
    page = show(book, "--compare", other)
    scales = [
        [t for t in svg.locator("text").all_text_contents() if t.isdigit()] for svg in page.locator(".cards svg").all()
    ]
    assert "200" in scales[1] and set(scales[1]) <= set(scales[0])


def test_a_share_opens_onto_its_rows(table, show):
    page = show(table, "--group", "shop", "--date", "day", "--period", "month")
    assert MARKUP in page.inner_text("#groups-1 ~ .scroll") and "No texts" in page.inner_text("#trend ~ .scroll")
    page.locator("#groups-1 ~ .scroll tr", has_text="50.0%").first.locator("td > button").nth(1).press("Enter")
    opened = page.inner_text(":popover-open")
    assert "sadness in b: 1 of 2 texts" in opened
    assert f"I am so sad about the {MARKUP}\nRow 2 · b · 2024-03-01" in opened


def test_on_a_phone_a_row_keeps_its_name(table, show):
    page = show(table, "--group", "shop")
    page.set_viewport_size(PHONE)
    scroller = page.locator("#groups-1 ~ .scroll").first
    assert scroller.evaluate("table => (table.scrollLeft = 1e4, table.scrollLeft)") > 0
    name, last = (scroller.locator(f"tbody {cell}").last.bounding_box() for cell in ("th", "td"))
    assert 0 <= name["x"] < name["x"] + name["width"] <= last["x"] < last["x"] + last["width"] <= PHONE["width"]


def test_a_printed_table_keeps_its_bars_and_every_column(table, show):
    page = show(table, "--group", "shop", "--emotions", "goemotions")
    page.add_style_tag(content="figure, .key, mark { display: none }")
    text, colours = printed(page)
    by_shop = text.partition("By shop")[2]
    assert all(label in by_shop for label in ("admiration", "disapproval", "surprise", "neutral"))
    assert "#e69f00" in colours and "#0072b2" in colours
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 717, "height": 1000})
    assert page.eval_on_selector_all("table", "all => all.every(t => t.getBoundingClientRect().right <= innerWidth)")


def test_each_chart_can_be_saved(table, show):
    page = show(table, "--group", "shop", "--date", "day")
    assert (
        page.locator("figure:has(a[download$='.svg']):has(a[download$='.png'])").count()
        == page.locator("svg").count()
        == 4
    )
    with page.expect_download() as saved:
        page.locator("a[download='by shop.svg']").click()
    assert "Share of texts" in "".join(ElementTree.parse(saved.value.path()).getroot().itertext())


def test_real_pages(shared, show, tmp_path):
    novel = show(shared / "samples/books/1342-0.txt")
    assert novel.inner_text("h1") == "Emotions in Pride and Prejudice"
    counted = novel.eval_on_selector_all(
        "main table >> nth=0 >> tbody td:nth-child(2)", "all => all.map(td => td.innerText)"
    )
    assert novel.locator(".text mark").count() == sum(int(count.replace(",", "")) for count in counted) > 2000
    assert "Gutenberg" not in novel.inner_text(".text")
    draw, lines = random.Random(0), (shared / "benchmarks/airline.jsonl").read_text("utf-8").splitlines()
    tweets = [{**json.loads(line), "day": date(2024, draw.randint(1, 12), 9)} for line in lines]
    pd.DataFrame(tweets).to_csv(path := tmp_path / "tweets.csv", index=False)
    body = show(path, "-e", "feedback", "--group", "label", "--date", "day").inner_text("body")
    assert "positive: more satisfaction" in body and "No change over time" in body and "&amp;" not in body


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ([], ["Emotions in a.csv", "Share of 3 texts"]),
        (["--group", "shop"], ["by shop", "95% interval", MARKUP[:20]]),
        (["--date", "day", "--period", "month"], ["by month", "2024-02", "Number of texts"]),
        (["--group", "shop", "--date", "day", "--period", "week"], ["by shop and week", "All groups"]),
    ],
)
def test_a_tables_main_figure(table, tmp_path, options, words):
    run("report", table, *options, "-o", path := tmp_path / "a.svg")
    text = " ".join(ElementTree.parse(path).getroot().itertext())
    assert [word for word in words if word not in text] == []


@pytest.mark.parametrize(("suffix", "opening"), [("svg", b"<?xml"), ("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_figures_are_the_same_each_time(book, tmp_path, suffix, opening):
    paths = [tmp_path / f"{n}.{suffix}" for n in range(2)]
    for path in paths:
        run("report", book, "-o", path)
    assert paths[0].read_bytes() == paths[1].read_bytes() and paths[0].read_bytes().startswith(opening)


def test_a_figure_never_shows_boxes_for_letters(tmp_path):
    (path := tmp_path / "a.csv").write_text("text,city\nI am glad,東京\n", encoding="utf-8")
    assert "as .svg" in run("report", path, "--group", "city", "-o", tmp_path / "a.png", fails=True).stderr
    assert "東京" in run("report", path, "--group", "city").stdout


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "a.jpg"], ".html, .svg, .png, .pdf, .csv"),
        (["--show", "means"], "A page shows everything"),
        (["--group", "shop"], "are for tables"),
    ],
)
def test_mistakes(book, options, message):
    assert message in run("report", book, *options, fails=True).stderr


def test_other_commands_start_without_matplotlib():
    subprocess.run(
        [sys.executable, "-c", "import sys, spacy_unsed.cli; assert 'matplotlib' not in sys.modules"], check=True
    )


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-05T10:00:00Z",
        "2024/03/05",
        "05.03.2024",
        "3/25/24 9:15",
        "5 March 2024",
        "2024-03",
        1709640000,
        "45356",
        date(2024, 3, 5),
    ],
)
def test_months(cell):
    assert Dates([cell]).of(cell).replace(day=1) == date(2024, 3, 1)


@pytest.mark.parametrize(
    ("cells", "message"),
    [(["01/02/2024"], "ambiguous"), (["25/01/2024", "01/25/2024"], "orders"), (["March"], "Cannot read")],
)
def test_dates_are_never_guessed(cells, message):
    with pytest.raises(UnsedError, match=message):
        Dates(cells)
    assert Dates(["01/02/2024"], "%d/%m/%Y").of("01/02/2024") == date(2024, 2, 1)
