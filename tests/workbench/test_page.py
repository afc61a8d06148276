"""The workbench, as a designer uses it in a browser."""

import io
import json
import re
from pathlib import Path

import openpyxl
import pytest
from pig_solver import hold_at, win_rates
from playwright.sync_api import expect
from support import near, playtest, wait_until

from sim import Estimate

NASTY = "<img src=x onerror=alert(1)> $$x$$"
# Whenever a figure is drawn, this notes the try that the page names and the figure's rows.
SPY = """() => {
  const all = (root, what) => [...root.querySelectorAll("*")].flatMap(node => [
    ...(node.matches(what) ? [node] : []),
    ...(node.shadowRoot ? all(node.shadowRoot, what) : []),
  ]);
  window.seen = new Set();
  const [named] = all(document, "div.changes").map(node => node.getRootNode());
  const [answers] = all(document, ".answers").map(node => node.shadowRoot);
  const note = () => window.seen.add(JSON.stringify([
    named.querySelector(".changes").innerText,
    [...answers.querySelectorAll(".value")].slice(0, 2).map(node => node.innerText),
  ]));
  for (const root of [named, answers])
    new MutationObserver(note).observe(root, {childList: true, subtree: true});
}"""


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def type_in(box, text):
    box.fill(text)
    box.press("Enter")


def settled(page, change=""):
    """Wait for the final figures of the try that has this change."""
    expect(page.locator("div.changes").first).to_contain_text(change)
    expect(page.locator(".status.done")).to_be_visible()
    expect(page.locator("body.veiled")).to_have_count(0)


def values(page, title):
    figure = page.locator(".figure", has=page.get_by_role("heading", name=title))
    return figure.locator(".line:not(.axis) .value")


def numbers(cells):
    return [float(re.match(r"[\d.]+", text)[0]) for text in cells.all_inner_texts()]


def cell(page, row, column):
    return page.locator(".tabulator-row").nth(row).locator(f"[tabulator-field=c{column}]")


def edit_cell(page, row, column, text):
    cell(page, row, column).click()
    type_in(cell(page, row, column).locator("input"), text)


def upload(page, name, contents):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": contents}
    page.locator("input[type=file]").set_input_files(file)


def keep(page, name):
    page.get_by_placeholder("A name for this try").fill(name)
    click(page, "Keep this try")
    expect(page.locator(".kept b", has_text=name)).to_be_visible()


def assert_the_saved_file_gives_the_figures(page, file):
    settled(page)
    click(page, "Save as an experiment file")
    expect(page.locator(".saved")).to_contain_text(f"playtest run {file}")
    done = playtest("run", file, "--json", "--jobs", 1)
    conditions = json.loads(done.stdout)["conditions"]
    seats = [each["seats"][seat] for seat in range(2) for each in conditions]
    rates = [f"{Estimate(seat['win'], seat['low'], seat['high']):%}" for seat in seats]
    assert values(page, "Are the seats fair?").all_inner_texts() == rates
    rounds = [each["measures"]["rounds"] for each in conditions]
    lengths = [str(Estimate(each["mean"], each["low"], each["high"])) for each in rounds]
    assert values(page, "How long is a game?").all_inner_texts() == lengths


def test_a_designer_evens_out_pig_keeps_the_try_and_watches_a_game(open_page, undrawn):
    page = open_page("pig", bots="hold_at")
    verdict, head_start = page.locator(".headline").first, page.locator(".of-head_start")
    settled(page, "This is the baseline")
    expect(verdict).to_contain_text("The seats are tilted towards seat 1.")

    slider = head_start.locator(".noUi-base")
    slider.click(position={"x": slider.bounding_box()["width"] * 6 / 20, "y": 3})
    settled(page, "Head start: 0 → 6")
    expect(verdict).to_contain_text("The seats are fair")
    shown = numbers(values(page, "Are the seats fair?"))
    for rate, start in zip(shown, (0, 6), strict=False):
        assert near(rate / 100, win_rates([hold_at(20)] * 2, head_start=start)[0], 20_000)

    type_in(head_start.locator("input"), "lots")
    expect(page.locator(".refusal")).to_have_text('Head start must be a number, not "lots"')
    expect(head_start.locator("input")).to_have_value("6")
    assert numbers(values(page, "Are the seats fair?")) == shown
    type_in(head_start.locator("input"), "100")
    expect(page.locator(".status")).to_have_text("head_start must be less than target (100)")
    expect(page.locator(".figure")).to_have_count(0)
    type_in(head_start.locator("input"), "6")
    settled(page, "0 → 6")

    click(page, "Keep a try")
    keep(page, NASTY)
    head_start.get_by_role("button", name="Reset").click()
    expect(head_start.locator("input")).to_have_value("0")
    click(page, "Bots")
    type_in(page.locator(".control", has_text="Total").locator("input"), "5")
    expect(page.locator("div.changes").first).to_contain_text("Total of hold_at: 20 → 5")
    page.reload()
    click(page, "Keep a try")
    keep(page, "Timid")
    assert_the_saved_file_gives_the_figures(page, "pig-tries.toml")
    assert numbers(values(page, "Are the seats fair?"))[:2] == shown[:2]

    named = page.locator("div.changes").first
    click(page, "Reset all")
    expect(named).to_contain_text("This is the baseline")
    page.locator(".kept").last.get_by_role("button", name="Remove").click()
    expect(page.locator(".kept")).to_have_count(1)
    click(page, "Go back to it")
    expect(named).to_contain_text("Head start: 0 → 6")
    click(page, "Make it the baseline")
    expect(named).to_contain_text("This is the baseline")
    click(page, "Watch a game")
    expect(page.locator(".turn pre")).to_have_text("Scores: 0, 6")
    settled(page)
    click(page, "Next")
    expect(page.locator(".turn .moves")).to_contain_text("Seat 1 (hold_at) rolls on 0")
    point = page.locator(".turning-point").last
    turn = re.search(r"in turn (\d+)", point.get_by_role("button").inner_text())[1]
    point.click()
    expect(page.locator(".turn h2")).to_contain_text(f"Turn {turn} of")


def test_no_figure_is_shown_under_another_try_and_closing_the_page_stops_play(open_page):
    """A head start of 0 leaves seat 1 about half of the games, and one of 99 almost none."""
    page = open_page("pig", games="1000M", rules={"head_start": 50})
    expect(values(page, "Are the seats fair?")).to_have_count(2)
    page.evaluate(SPY)
    for start in ("99", "0", "99", "0"):
        type_in(page.locator(".of-head_start input"), start)
        expect(page.locator("div.changes")).to_contain_text(f"50 → {start}")
        expect(values(page, "Are the seats fair?")).to_have_count(4)
    seen = [json.loads(text) for text in page.evaluate("[...window.seen]")]
    tried = [(named.split()[-1], rows[1]) for named, rows in seen if rows and "→" in named]
    drawn = {(start, float(rate.split("%")[0]) > 33) for start, rate in tried}
    assert drawn == {("0", True), ("99", False)}

    (runner,) = (each.runner for each in page.server.pages)
    assert runner.wanted is not None
    page.close()
    wait_until(lambda: runner.wanted is None and not runner.turn.locked())


def test_a_designer_changes_their_own_cards_and_their_games_file(open_page, fair, undrawn):
    page = open_page(fair, games=1000)
    settled(page)
    expect(page.locator(".caution")).to_contain_text(
        "Stand-ins, which we invented: bonus and cards"
    )
    page.locator(".of-may_swap .bk-knob").click()
    settled(page, "May swap: yes → no")
    click(page, "Tables")
    edit_cell(page, 2, 1, "20")
    settled(page, "Pie, points: 4 → 20")
    # With no swaps, each of four days gives the mean card, and half the time the bonus of 2.
    assert numbers(values(page, "Final score"))[1] == pytest.approx(4 * (26 / 4 + 1), abs=1.5)
    expect(values(page, "Who wins, by guild?")).to_have_count(4)

    cell(page, 1, 2).click()
    page.locator(".tabulator-edit-list-item", has_text="bakers").click()
    settled(page, "Nail, guild: smiths → bakers")
    expect(page.locator(".headline").first).to_contain_text("wins, by")  # Its sides come first.

    edit_cell(page, 0, 1, "21")
    expect(page.locator(".refusal")).to_have_text("Bun, points must be from 0 to 20, not 21")
    expect(cell(page, 0, 1)).to_have_text("1")
    upload(page, "game.py", Path(fair).read_bytes())
    expect(page.locator(".refusal")).to_contain_text('"game.py"')
    book, contents = openpyxl.Workbook(), io.BytesIO()
    for row in (["Name", "Points", "Guild"], [NASTY, 7, "Bakers"], ["Mr. A@2", 2, "Smiths"]):
        book.active.append(row)
    book.save(contents)
    upload(page, "My cards.xlsx", contents.getvalue())
    expect(cell(page, 0, 0)).to_have_text(NASTY)
    edit_cell(page, 1, 1, "7")
    expect(cell(page, 1, 1)).to_have_text("7")
    page.locator(".column select").select_option(label="Prices")
    expect(values(page, "Prices").last).to_have_text("7.0 ± 0.0")
    page.locator(".column select").select_option(label="How often a price has a bubble")
    expect(values(page, "has a bubble").last).to_contain_text("100.0%")

    click(page, "Keep a try")
    keep(page, "Sevens")
    assert_the_saved_file_gives_the_figures(page, "fair-tries.toml")

    click(page, "Answers")
    expect(page.locator(".kept")).to_have_count(0)
    settled(page)
    source, shown = Path(fair).read_text(), page.locator(".value").all_inner_texts()
    Path(fair).write_text(source.replace("class State(BaseState):", "class State(BaseState)"))
    line = source.splitlines().index("class State(BaseState):") + 1
    expect(page.locator(".mistake")).to_contain_text(f"fair.py, line {line}: expected ':'")
    assert page.locator(".value").all_inner_texts() == shown
    Path(fair).write_text(source.replace('printed(4, "Days', 'printed(6, "Days'))
    expect(values(page, "How long is a game?")).to_have_text(["6.0 ± 0.0"] * 2)
    expect(page.locator(".mistake")).to_have_count(0)

    page.set_viewport_size({"width": 360, "height": 740})
    click(page, "Watch a game")
    expect(page.get_by_text("Who is winning")).to_be_visible()
    click(page, "Next")
    expect(page.locator(".turn .moves")).to_contain_text("Seat 1 (default) takes")
    assert page.locator(".turn img").evaluate("image => image.decode().then(() => image.width)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
