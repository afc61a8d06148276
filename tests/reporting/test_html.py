import base64
import html
import json
import re
import shlex
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
from support import playtest, playtest_process, run
from toys import guess_with

import sim
from sim.games.tulpenmania.rules import DATA
from sim.reporting.format import mean, rate

pytestmark = pytest.mark.xdist_group("html")


class Page(HTMLParser):
    def __init__(self, results):
        super().__init__()
        self.tags, self.words, self.source = [], [], results.report().read_text("utf-8")
        self.feed(self.source)
        self.text = " ".join("".join(self.words).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.words.append(data)

    def figures(self):
        return [attributes for tag, attributes in self.tags if tag == "img"]


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    return Page(run("tulpenmania", games=2000, out=tmp_path_factory.mktemp("run")))


def test_the_page_needs_nothing_outside_itself(page):
    links = [a[name] for _, a in page.tags for name in ("src", "href") if name in a]
    anchors = {f"#{a['id']}" for _, a in page.tags if "id" in a}
    assert links and all(link.startswith("data:") or link in anchors for link in links)
    assert "script" not in {tag for tag, _ in page.tags}
    assert "url(" not in page.source


def test_every_figure_is_a_picture_with_a_title(page):
    assert len(page.figures()) == 13
    for figure in page.figures():
        assert figure["alt"]
        assert ElementTree.fromstring(base64.b64decode(figure["src"].split(",")[1])).tag.endswith(
            "svg"
        )


def test_the_page_opens_with_its_stand_ins_and_its_answers(page):
    top = html.unescape(page.source[page.source.index("<body") : page.source.index("</section")])
    for words in ("Stand-ins", "seat favoured?", "playing wins?", "with chaser at the table"):
        assert words in top


def test_the_page_names_what_it_rests_on(page):
    for words in (
        "Bids to be paid",
        "tokens_leave: on_turn",
        "tulips: 8 rows stand-in",
        "futures: 24 rows stand-in",
        "None is wild",
        "leaves out the worth of selling and drawing",
        "association",
    ):
        assert words in page.text


def test_a_users_text_stays_text():
    label = "_<script>$\\frac$ & [red]'日本"
    results = run(bots=[f"{label}=hold_at", "random"], seating="mixes", games=200)
    page = Page(results)
    assert label in page.text and label in repr(results)
    assert "script" not in {tag for tag, _ in page.tags}
    assert "<script>" not in results._repr_html_()


def test_the_pages_command_repeats_the_run():
    Path("mine.csv").write_text((DATA / "tulips-stand-in.csv").read_text().replace(",16,", ",18,"))
    first = run(
        "tulpenmania",
        games=60,
        players=3,
        bots=["it's me=value:mood=0.1", "chaser:jump=3", "Rentier"],
        rules={"tulips": "mine.csv", "starting_money@3": 55, "history": "last_ten"},
    )
    command = html.unescape(re.search("<pre><code>(.*)</code>", Page(first).source)[1])
    again = playtest_process(*shlex.split(command)[1:], "--json")
    assert "already stored" in again.stderr
    assert json.loads(again.stdout) == first.summary()


def write_tulips(file, old=",16,", new=",18,"):
    Path(file).write_text((DATA / "tulips-stand-in.csv").read_text().replace(old, new))


@pytest.mark.parametrize("edit", [(",16,", ",18,"), ("Semper Augustus", "Black Parrot")])
def test_a_users_own_table_is_named_and_is_no_stand_in(edit):
    write_tulips("mine.csv", *edit)
    results = run("tulpenmania", games=20, bots="value", rules={"tulips": "mine.csv"})
    said, page = " ".join(repr(sim.load(results.out)).split()), Page(results)
    assert "usual rules: tulips=mine.csv." in said and "rulebook is silent: futures." in said
    assert "Your own tables tulips: 8 rows from mine.csv" in page.text
    assert "--set tulips=mine.csv" in page.text


def test_our_table_stays_a_stand_in_when_it_is_copied_or_has_a_cell_set_or_is_in_a_sweep():
    write_tulips("copy.csv", "", "")
    write_tulips("mine.csv")
    for options in (
        {"rules": {"tulips": "copy.csv"}},
        {"rules": {"tulips.semper_augustus.price_1": 20}},
        {"sweep": {"tulips": ["mine.csv", "copy.csv"]}},
    ):
        results = run("tulpenmania", games=20, bots="value", **options)
        assert "silent: tulips and futures" in " ".join(repr(results).split())
    assert "tulips=mine.csv." in repr(sim.load(results.out, conditions=0))


def test_a_studys_command_finds_a_users_table_and_the_cells_set_on_it(undrawn):
    write_tulips("mine.csv", "Semper Augustus", "Black Parrot")
    rules = {"tulips": "mine.csv", "tulips.black_parrot.price_1": 20}
    study = sim.Study("tulpenmania", games=20, rules=rules, progress=False, report=False)
    first = study.run("two", bots="value", variants={"a": {}, "b": {"players": 3}})
    study.find("Which?", "This.", run=first)
    (command,) = study.finish().findings["command"]
    again = playtest(*shlex.split(command)[1:], "--json")
    assert json.loads(again.stdout)["conditions"] == first.summary()["conditions"]


def test_an_interval_is_never_rounded_inwards():
    assert rate({"win": 0, "low": 0, "high": 0.0004}) == "0.0% (0.0–0.1)"
    assert mean(pd.Series({"mean": 20, "low": 19.99, "high": 20.01})) == "20.0 ± 0.1"


def rare_fortunes(state, rules, scores):
    scores.points[0] = 1e20 if state.right[0] == 6 else 1 + state.right[0]


def test_a_few_vast_scores_get_a_caution_and_short_numbers(install):
    install(guess_with(score=rare_fortunes))
    usual, vast = (
        run("guess", players=2, bots="random", games=2000, rules={"turns": n}) for n in (4, 12)
    )
    assert "vast" not in repr(usual)
    assert "1 round in every game" in repr(usual)
    text = Page(vast).text
    assert "A few vast scores" in text
    assert "1e+20" in text
