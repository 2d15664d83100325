import csv
import shutil
from datetime import date
from importlib.util import find_spec

import numpy as np
import pytest
from conftest import require, run

from spacy_unsed import UnsedError
from spacy_unsed.analysis.report.arcs import smooth
from spacy_unsed.analysis.report.months import Dates
from spacy_unsed.analysis.report.shares import wilson

MARKUP = "<img src=x onerror=alert(1)></p>"
BOOK = "The girl was happy. " * 100 + f"\n\nA {MARKUP} horrible day.\n\n" + "The girl was sad. " * 100
TABLE = f"""text,shop,size,day
I am glad,{MARKUP},S,25/01/2024
I am so sad about the {MARKUP},b,S,01/02/2024
I am glad,B ,L,02/02/2024
,b,L,03/02/2024
"""


def numbers(tmp_path, *arguments):
    run("report", *arguments, "-o", tmp_path / "numbers.csv")
    with (tmp_path / "numbers.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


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
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert "checksum" in page.inner_text("footer")
        return page

    return show


def test_shares_by_group_and_month(tmp_path):
    (path := tmp_path / "a.csv").write_text(TABLE)
    rows = numbers(tmp_path, path, "--group", "shop", "--group", "size", "--date", "day")
    joy = {(r["by"], r["group"]): (r["texts"], r["count"], r["share"]) for r in rows if r["emotion"] == "joy"}
    assert joy["all", "all"] == ("3", "2", "0.6667")
    assert joy["shop", "b"] == joy["month of day", "2024-02"] == ("2", "1", "0.5")
    assert joy["shop / size", "b / L"] == ("1", "1", "1.0")


def test_each_column_keeps_its_own_spelling_of_a_group(tmp_path):
    (path := tmp_path / "a.csv").write_text("text,country,team\nI am glad,IT,it\n")
    rows = numbers(tmp_path, path, "--group", "country", "--group", "team")
    assert {row["group"] for row in rows} == {"all", "IT", "it", "IT / it"}


def test_wilsons_interval():
    assert wilson(8, 10) == pytest.approx((0.490, 0.943), abs=1e-3)
    assert wilson(0, 10) == pytest.approx((0, 0.278), abs=1e-3)


def test_arcs_compare_across_lengths(tmp_path):
    (shelf := tmp_path / "shelf").mkdir()
    for name, times in (("short.txt", 10), ("long.txt", 100)):
        (shelf / name).write_text("The girl was happy. " * times + "The girl was sad. " * times)
    rows = numbers(tmp_path, shelf, "--bins", 4)
    for book in ("short.txt", "long.txt"):
        assert [float(r["rate"]) for r in rows if (r["book"], r["emotion"]) == (book, "joy")] == [250, 250, 0, 0]
    assert run("report", shelf).stdout.count("<svg") == 12


def test_smoothing_keeps_a_level_arc_level_at_its_ends():
    sizes = np.array([10, 11] * 50)
    assert smooth(3.0 * sizes[:, None], sizes) == pytest.approx(3)
    spike = smooth(np.eye(100)[:, [50]], np.ones(100))[:, 0]
    assert spike[55] / spike[50] == pytest.approx(np.exp(-2))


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
    assert Dates([cell]).month(cell) == "2024-03"


@pytest.mark.parametrize(
    ("cells", "message"),
    [(["01/02/2024"], "ambiguous"), (["25/01/2024", "01/25/2024"], "orders"), (["March"], "Cannot read")],
)
def test_dates_are_never_guessed(cells, message):
    with pytest.raises(UnsedError, match=message):
        Dates(cells)
    assert Dates(["01/02/2024"], "%d/%m/%Y").month("01/02/2024") == "2024-02"


def test_a_books_page(tmp_path, show):
    (path := tmp_path / "book.txt").write_text(BOOK)
    page = show(path, "--bins", 10)
    assert page.inner_text(".text").split() == BOOK.split()
    page.locator("svg a").nth(8).click()
    assert page.inner_text(".text span:has(i:target) mark") == "sad"
    assert "Gaussian" in page.inner_text("footer")


def test_a_tables_page(tmp_path, show):
    (path := tmp_path / "a.csv").write_text(TABLE)
    assert show(path, "--group", "shop").inner_text("body").count(MARKUP) == 2


def test_real_pages(shared, show):
    novel = show(shared / "samples/books/1342-0.txt")
    assert novel.locator(".text mark").count() > 3000
    assert "Gutenberg" not in novel.inner_text(".text")
    assert "7,666 texts" in show(shared / "benchmarks/isear.jsonl", "-e", "isear", "--group", "label").inner_text(
        "body"
    )
