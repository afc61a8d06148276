"""An experiment's report: its figures, its files, and the page in a real browser."""

import csv
import html
import io
import json
import os
import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright
from support import playtest, run

import sim
from sim.reporting.blocks import DataTable

NASTY = "=1+1 <script>$\\frac$ [red]" + "W" * 80
EXPERIMENTS = {
    "curve": {"game": "pig-head-start", "games": 2000},
    "heat map": {"sweep": {"target": [50, 60, 70], "head_start": "0..4"}, "games": 200},
    "plain run": {"game": "tulpenmania", "games": 200},
    "forest": {
        "game": "tulpenmania",
        "games": 100,
        "question": NASTY,
        "bots": ["default", "-$x$ <b>=chaser", "value"],
        "variants": {NASTY: {}, "@b": {"rules": {"tokens": 9}}, "c": {"players": 3}},
    },
}
STUDIES = {
    "audit": lambda: sim.audit("pig", games=200, players=2, report=False),
    "tune": lambda: sim.tune("pig", games=200, trials=3, report=False),
}


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, chromium_sandbox=os.geteuid() != 0)


@pytest.mark.xdist_group("browser")
@pytest.mark.parametrize("name", [*EXPERIMENTS, *STUDIES])
def test_the_page_opens_cleanly_at_desktop_and_phone_widths(name, browser):
    results = STUDIES[name]() if name in STUDIES else run(**EXPERIMENTS[name])
    address = results.report().absolute().as_uri()
    with browser.new_context(offline=True) as context:
        page, errors, requests = context.new_page(), [], []
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: requests.append(request.url))
        for width in (1280, 360):
            page.set_viewport_size({"width": width, "height": 800})
            page.goto(address)
            page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            assert page.evaluate(
                "document.images.length && [...document.images].every(i => i.naturalWidth)"
            )
        assert page.locator("a[download$='.csv']").count() == page.locator("table").count()
        assert page.locator("a[download$='.svg']").count() == page.locator("img").count()
        assert not page.locator("script, b").count()
        with page.expect_download() as saved:
            page.get_by_text("Save as CSV").first.click()
        assert len(pd.read_csv(saved.value.path())) > 1
    assert not errors
    assert {url for url in requests if not url.startswith("data:")} == {address}


def test_one_number_is_a_curve_two_a_heat_map_and_names_a_forest():
    results = run(bots="hold_at", games=300, sweep={"head_start": [9, 0, 4]})
    first_seat = results.win_rates().query("seat == 1").sort_values("head_start")
    line = results.plot.win_rates().axes[0].lines[0]
    assert list(line.get_xdata()) == [0, 4, 9]
    assert list(line.get_ydata()) == pytest.approx(list(100 * first_seat["win"]))

    results = run(bots="hold_at", games=300, sweep={"target": [60, 30], "head_start": [0, 4, 9]})
    expected = results.win_rates().query("seat == 1").pivot_table("win", "target", "head_start")
    (image,) = results.plot.win_rates().axes[0].images
    assert image.get_array().data == pytest.approx(100 * expected.to_numpy() - 50)

    results = run(bots="hold_at", games=300, variants={"a": {}, "b": {"rules": {"head_start": 50}}})
    (axes,) = results.plot.win_rates().axes
    assert [tick.get_text() for tick in axes.get_yticklabels()] == ["a", "b"]
    assert list(axes.lines[0].get_xdata()) == pytest.approx(
        list(100 * results.win_rates().query("seat == 1")["win"])
    )


def test_every_table_and_figure_is_exported_with_text_as_text_and_numbers_unrounded():
    results = run(**EXPERIMENTS["forest"], out="run")
    assert playtest("report", "run", "--export", "files").returncode == 0
    source = Path("run/report.html").read_text("utf-8")
    for kind, tag in (("csv", "<table"), ("svg", "<img"), ("png", "<img")):
        assert len(list(Path("files").glob(f"*.{kind}"))) == source.count(tag)
    rates = pd.read_csv("files/fair-win-rate-by-seat-and-condition.csv")
    assert rates["variant"].tolist() == [f"'{NASTY}", "'@b", "c"]
    expected = results.win_rates().query("seat == 1")[["win", "low", "high"]].to_numpy()
    assert rates[["Seat 1", "Seat 1 low", "Seat 1 high"]].to_numpy() == pytest.approx(expected)
    assert NASTY[:20] in repr(results)


@pytest.mark.parametrize("text", ["=A1", "+1+1", "-cmd", "@x", " =A1", "\t=A1"])
def test_no_text_becomes_a_formula(text):
    rows = csv.reader(
        io.StringIO(DataTable("", [text], [[text], ["-3"]]).as_csv().decode("utf-8-sig"))
    )
    assert list(rows) == [[f"'{text}"], [f"'{text}"], ["-3"]]


def test_control_codes_in_a_question_do_not_reach_the_terminal():
    assert "\x1b" not in repr(run(games=5, question="\x1b[2Jwhy?"))


@pytest.mark.parametrize(
    "options",
    [
        {
            "sweep": {"players": [3, 2], "starting_money": "40..70:10"},
            "rules": {"starting_money@2": 9},
        },
        {
            "sweep": {"value.mood": [0.5, 0.1]},
            "bots": ["value:mood=1", "me=chaser:jump=3"],
            "precision": 30,
        },
        {
            "variants": {
                'a "b"': {"players": 2},
                "c": {"rules": {"tulips.Semper Augustus.r": 1}, "bots": "value"},
            }
        },
    ],
)
def test_the_pages_command_repeats_the_experiment(options, request):
    first = run("tulpenmania", games=10, trace=0, **options)
    end = first.report().read_text("utf-8").partition("To repeat this")[2]
    shown = re.search("<pre><code>(.*)</code></pre>", end, re.DOTALL)
    command, _, file = html.unescape(shown[1]).partition("\n")
    Path("variants.toml").write_text(file)
    request.getfixturevalue("undrawn")
    again = playtest(*shlex.split(command)[1:], "--out", first.out, "--json")
    assert json.loads(again.stdout) == first.summary()


def test_one_condition_in_detail_leaves_the_whole_report_alone():
    results = run(games=50, sweep={"target": [30, 40]}, report=True)
    whole = (results.out / "report.html").read_bytes()
    assert "Pig: target=40, 50 games" in sim.load(results.out, conditions="1").report().read_text(
        "utf-8"
    )
    assert (results.out / "report.html").read_bytes() == whole


@pytest.mark.parametrize(
    "options",
    [
        {"games": 1, "sweep": {"target": [9, 9]}},
        {"games": 3, "sweep": {"max_moves": [1, 2], "players": [2, 6]}, "trace": 0},
        {"games": 2, "variants": {"a": {"bots": "random"}, "b": {"bots": ["default", "hold_at"]}}},
        {"games": 9, "sweep": {"sides": [4, 6], "target": [9, 20], "default.pace": [0, 1]}},
    ],
)
def test_the_smallest_experiments_still_report(options):
    results = run(**options)
    json.dumps(results.summary(), allow_nan=False)
    assert not re.search(
        r"\bnan\b", repr(results) + re.sub('"data:.*?"', "", results.report().read_text("utf-8"))
    )
