import csv
import random
import re
from datetime import date, timedelta
from html import unescape
from io import StringIO

import numpy as np
import pandas as pd
import pytest
from conftest import pipeline, run
from hypothesis import given
from hypothesis import strategies as st

from spacy_unsed import UnsedError, report_table
from spacy_unsed.analysis.analyser import Analyser
from spacy_unsed.analysis.report.choices import Period
from spacy_unsed.analysis.report.quotes import QUOTE_CHARACTERS, quotes
from spacy_unsed.analysis.report.statistics import design_effect, log_likelihood, wilson
from spacy_unsed.analysis.report.table.groups import natural_order
from spacy_unsed.analysis.report.table.periods import calendar_of

GLAD, ANGRY, CALM = "I am glad", "I am furious", "The door is there"
TABLE = """text,shop,size,day
I am glad,a,S,25/01/2024
I am so sad,b,S,01/03/2024
I am glad,B ,L,02/03/2024
,b,L,03/03/2024
I am glad,a,L,N/A
"""


@pytest.fixture(scope="module")
def report():
    nlp = pipeline()
    return lambda data, *column, **options: report_table(data, *column, **{"nlp": nlp, **options})


def numbers(tmp_path, text, *options):
    (path := tmp_path / "a.csv").write_text(text)
    run("report", path, *options, "-o", tmp_path / "numbers.csv")
    with (tmp_path / "numbers.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def rows(angry_share, size=100, groups="abcd", seed=0):
    """`angry_share` gives the chance of anger for a group and a month."""
    draw = random.Random(seed).random
    return [
        {"text": ANGRY if draw() < angry_share(group, month) else CALM, "shop": group, "day": date(2024, month, 9)}
        for group in groups
        for month in range(1, 13)
        for _ in range(size)
    ]


def test_shares_by_group_and_month(tmp_path):
    found = numbers(tmp_path, TABLE, "--group", "shop", "--group", "size", "--date", "day")
    joy = {(r["by"], r["group"]): (r["texts"], r["count"], r["share"]) for r in found if r["emotion"] == "joy"}
    assert joy["all", "all"] == ("4", "3", "0.75")
    assert joy["shop", "b"] == joy["month of day", "2024-03"] == ("2", "1", "0.5")
    assert joy["shop / size", "b / L"] == joy["month of day", "(blank)"] == ("1", "1", "1.0")
    assert joy["month of day", "2024-02"] == ("0", "0", "")


def test_each_groups_trend(tmp_path):
    found = numbers(tmp_path, TABLE, "--group", "shop", "--date", "day", "--period", "week", "--show", "group-trends")
    joy = [(r["period"], r["texts"], r["count"]) for r in found if (r["group"], r["emotion"]) == ("b", "joy")]
    assert (joy[0], joy[-1], len(joy)) == (("2024-01-22", "0", "0"), ("2024-02-26", "2", "1"), 6)


def test_each_column_keeps_its_own_spelling_of_a_group(tmp_path):
    found = numbers(tmp_path, "text,country,team\nI am glad,IT,it\n", "--group", "country", "--group", "team")
    assert {row["group"] for row in found} == {"all", "IT", "it", "IT / it"}


@pytest.mark.parametrize(
    "names",
    [
        ["Gate 2", "gate 10", "Gate 10b", "(blank)"],
        ["-3", "1.25", "1.5", "2", "10", "1,000"],
        ["v1.2", "v1.10", "v2"],
        ["1.2.3", "1.2.10", "1.10.1"],
        ["Mon", "Tuesday", "fri", "(blank)"],
        ["Ebba", "Émile", "Zoe"],
    ],
)
def test_groups_are_in_the_order_that_people_expect(names):
    assert natural_order(names[::-1]) == list(reversed(range(len(names))))


def test_groups_by_share_or_size(report):
    data = [{"text": text, "shop": shop} for text, shop in [(GLAD, "a"), (ANGRY, "b"), (ANGRY, "c"), (GLAD, "c")]]
    for sort, order in (("anger", "bca"), ("size", "cab"), ("name", "abc")):
        found = report(data, group="shop", sort=sort).records("groups")
        assert [(r["group"], r["count"]) for r in found if r["emotion"] == "anger"] == [(g, g != "a") for g in order]


@pytest.mark.parametrize(
    ("days", "each", "period"),
    [(20, 30, "day"), (200, 30, "week"), (200, 1, "month"), (700, 9, "month"), (2500, 9, "quarter"), (9000, 1, "year")],
)
def test_the_period_suits_the_span(days, each, period):
    assert calendar_of(np.arange(days).repeat(each) + date(2000, 1, 1).toordinal(), None).period == period


@given(st.lists(st.dates(date(1965, 1, 1), date(1975, 1, 1)), min_size=1, max_size=5), st.sampled_from(Period))
def test_each_date_is_in_its_own_period(days, period):
    calendar = calendar_of(np.array([day.toordinal() for day in days]), period)
    for day, place in zip(days, calendar.places, strict=True):
        assert (
            calendar.names[place]
            == {
                "day": str(day),
                "week": str(day - timedelta(day.weekday())),
                "month": f"{day:%Y-%m}",
                "quarter": f"{day.year}-Q{(day.month + 2) // 3}",
                "year": str(day.year),
            }[period]
        )


@pytest.mark.parametrize(("other", "periods"), [("2024-03-05", ["2024"]), ("1971-03-05", ["1970", "1971"])])
def test_a_placeholder_is_not_a_date(report, other, periods):
    data = [{"text": GLAD, "day": day} for day in ("1970-01-01", other, "9999-12-31")]
    trend = report(data, date="day", period="year").records("trend")
    assert [record["period"] for record in trend if record["emotion"] == "joy"] == periods


def test_statistics():
    assert wilson(8, 10) == pytest.approx((0.490, 0.943), abs=1e-3)
    assert wilson(0, 10) == pytest.approx((0, 0.278), abs=1e-3)
    # As scipy's chi2_contingency([[30, 70], [20, 180]], lambda_="log-likelihood") gives.
    assert log_likelihood([30, 20], [100, 200], 50, 300) == pytest.approx([16.80, -16.80], abs=0.01)
    assert design_effect([3, 0] * 500, [3] * 1000) == pytest.approx(3, rel=0.01)


def test_what_stands_out(report):
    def share(group, month):
        return 0.5 if (group == "a" and month >= 9) or (group, month) == ("b", 4) else 0.1

    made = report(rows(share), group="shop", date="day")
    found = {
        (r["kind"], r["group"], r["first"], r["last"], r["share"] > r["other_share"]) for r in made.records("findings")
    }
    assert found >= {
        ("group", "a", None, None, True),
        ("step", "a", "2024-09", "2024-12", True),
        ("spell", "b", "2024-04", "2024-04", True),
    }
    assert not [finding for finding in found if finding[0] != "group" and finding[1] in "cd"]


def test_a_small_group_that_stands_out_is_drawn(report):
    data = [{"text": CALM, "shop": f"big {n}"} for n in range(40)] * 30 + [{"text": ANGRY, "shop": "small"}] * 12
    made = report(data, group="shop")
    assert "But 11 of those 12 are duplicates" in made.page()
    names = [label.get_text() for label in made.figure().axes[0].get_yticklabels()]
    assert (len(names), names[-1]) == (30, "small (12)")


def test_chance_alone_seldom_gives_a_finding(report):
    tables = (rows(lambda *_: 0.15, size=6, groups="abcdefghijkl", seed=seed) for seed in range(40))
    assert sum(bool(report(table, group="shop", date="day").records("findings")) for table in tables) <= 2


def test_topics(report):
    angry = [f"I am furious about the {'hold time' if n % 2 else 'Zorblat'}, no. {n}" for n in range(40)]
    mixed = [f"I am glad about the crew. I am furious about my seat{'s' * (n % 3 == 0)} ({n})" for n in range(30)]
    copies = ["I am furious about the lamp"] * 50
    surprised = [f"I am surprised ({n})" for n in range(20)]
    made = report([*angry, *mixed, *copies, *surprised, *(f"The door is there ({n})" for n in range(200))])
    found = {(r["emotion"], r["topic"]): r["sentences"] for r in made.records("topics")}
    assert found == {("anger", "hold time"): 20, ("anger", "Zorblat"): 20, ("anger", "seat"): 30, ("joy", "crew"): 30}
    assert "49 (14.4%) repeat an earlier one" in made.page()


def test_an_unpleasant_thing_is_a_topic_and_a_vague_word_is_not(report):
    texts = [f"I am furious about the terrible refund for {n} hours" for n in range(30)]
    made = report([*texts, *(f"I am glad ({n})" for n in range(100))])
    assert [record["topic"] for record in made.records("topics")] == ["refund"]


def test_causes(parser, tmp_path):
    angry = [f"On day {n} the bus came and I was furious about the fare" for n in range(30)]
    glad = [f"On day {n} the train came and I was happy about the view" for n in range(30)]
    found = numbers(tmp_path, "\n".join(["text", *angry, *glad]), "--show", "causes")
    assert {(r["emotion"], r["topic"]) for r in found} == {("anger", "fare"), ("joy", "view")}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tom &amp; I are <b>furious</b> &lt;3", r"Tom & I are furious <3"),
        ("12345 67890. " * 30 + f"{ANGRY}. " + "12345 67890. " * 30, rf"… {ANGRY}\.( 12345 67890\.)+ …"),
        ("12345 " * 40 + "so furious " + "12345 " * 40, r"… (12345 )+so furious( 12345)+ …"),
    ],
    ids=["entities", "sentences", "words"],
)
def test_quotes_show_what_gave_the_label(text, expected):
    nlp = pipeline()
    [quote] = quotes([text], [None], Analyser(nlp, nlp.get_pipe("unsed")))
    plain = unescape(re.sub("<[^>]*>", "", str(quote)))
    assert re.fullmatch(expected, plain) and len(plain) <= QUOTE_CHARACTERS + 4
    assert "furious</mark>" in quote


def test_by_sentence_keeps_the_complaint_in_a_mixed_review(tmp_path):
    review = "I am delighted. So happy! =I am furious<br>Cons\nI am terrified"
    pd.DataFrame({"review": [review, None], "row": ["x", "y"]}).to_csv(path := tmp_path / "a.csv", index=False)
    result = run("label", path, "--by", "sentence")
    found = list(csv.DictReader(StringIO(result.stdout)))
    assert [(r["row"], r["sentence_row"]) for r in found] == [("x", "1")] * 5 + [("y", "2")]
    assert [found[n]["emotion"] for n in (0, 2, 4, 5)] == ["joy", "anger", "fear", ""]
    assert review[int(found[1]["sentence_start"]) : int(found[1]["sentence_end"])] == found[1]["review"] == "So happy!"
    assert found[2]["review"] == "'=I am furious"
    assert "Read 2 rows: 1 labelled, 1 skipped" in result.stderr and "5 sentences" in result.stderr
    run("label", path, "--by", "sentence", "-o", workbook := tmp_path / "a.xlsx")
    assert pd.read_excel(workbook, engine="openpyxl")["sentence_row"].tolist() == [1] * 5 + [2]
    assert "would be lost" in run("label", path, "--by", "sentence", "-o", path, fails=True).stderr


def test_sentences_that_agree_count_for_no_more_than_their_rows(report):
    texts = [f"{ANGRY}. " * 4, f"{GLAD}. " * 4] * 100
    [by_row], [by_sentence] = (
        [r for r in report(texts, by=by).records() if r["emotion"] == "anger"] for by in (None, "sentence")
    )
    assert (by_row["texts"], by_sentence["texts"]) == (200, 800)
    assert by_sentence["low"] == pytest.approx(by_row["low"], abs=0.001)


def test_a_data_frame_with_missing_values(report):
    frame = pd.DataFrame(
        {
            "review": pd.array([GLAD, None, ANGRY], dtype="string"),
            "stars": pd.array([5, 1, None], dtype="Int64"),
            "day": pd.to_datetime(["2024-01-05", "2024-01-06", None]),
        }
    )
    found = pd.DataFrame(report(frame, group="stars", date="day", period="year").records())
    assert found.query("count > 0 and by != 'all'")["group"].tolist() == ["5", "(blank)", "2024", "(blank)"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"period": "week"}, "needs a column of dates"),
        ({"date": "day", "period": "hour"}, "must be one of day"),
        ({"date": "day", "period": "day"}, "longer --period"),
        ({"sort": "stars"}, "sorted by name, size or a label"),
        ({"by": "chapter"}, "by sentence, line or paragraph"),
        ({"group": "shop"}, "no column 'shop'"),
    ],
)
def test_mistakes(report, options, message):
    with pytest.raises(UnsedError, match=message):
        report([{"text": GLAD, "day": "1924-01-05"}, {"text": GLAD, "day": "2024-01-05"}], **options)


def test_a_page_stays_under_ten_megabytes(report):
    draw = random.Random(0)
    feelings = ["glad", "furious", "afraid", "sad", "disgusted", "astonished", "here"]
    data = [
        {
            "text": f"I am {draw.choice(feelings)} {n} " + "<&> 𝔸𝔸𝔸𝔸𝔸𝔸𝔸𝔸 " * 20,
            "shop": f"{draw.randrange(300)} " + "<" * 150,
            "day": date(2020, 1, 1) + timedelta(draw.randrange(1500)),
        }
        for n in range(8000)
    ]
    page = report(data, "text", group="shop", date="day", period="day").page()
    assert 9e6 < len(page.encode()) < 1e7
    assert "</h4></div>" not in page, "a share opens onto nothing"
