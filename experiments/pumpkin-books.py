"""Ian Jackson's seven Books of Pumpkins, each beside the official books of its colour.

For a book of your own, copy this file (`playtest new experiment pumpkin-books`) and edit BOOKS.
"""

import math
from dataclasses import dataclass
from typing import Any, cast

import sim
from sim import Estimate

QUESTION = "Is each Book of Pumpkins worth buying, is its price right, and does it break anything?"
GAME = "quacks"
GAMES, TRACE = 20_000, 4000  # For each of about 250 conditions.
RUNAWAY, BIG_SCORE = 5, 3  # Changes that are news, in the halfway leader's wins and in score.


@dataclass(frozen=True, eq=False)
class Book:
    colour: str
    name: str
    official: list[str]  # The first is the one that its effects are measured against.
    prices: dict[str, int]
    readings: list[dict[str, Any]]  # Each sets one ruling the other way, with any rule it needs.

    def rules(self, name: str = "") -> dict[str, Any]:
        return {f"{self.colour}_book": name or self.name}

    @property
    def title(self) -> str:
        return f"{self.name} {self.colour}"


def chips(colour: str, *prices: int) -> dict[str, int]:
    names = [f"{colour}_{value}" for value in (1, 2, 4)] if prices[1:] else [colour]
    return dict(zip(names, prices, strict=True))


SETS = ["set1", "set2", "set3", "set4"]
YELLOW: list[dict[str, Any]] = [{"yellow_closes_gaps": True}]
YELLOW += [{"yellow_uses_up_red": True, "red_book": "pumpkin"}]
BLUE = [{"blue_leaves_pumpkin": True}, {"blue_lower_rows": True}]
PURPLE = [{"purple_own_spaces": True}, {"purple_first_placed": True}]
PURPLE += [{"purple_scores_last_round": False}]
BOOKS = [
    Book("green", "pumpkin", SETS, chips("green", 5, 9, 15), []),
    Book("yellow", "pumpkin", SETS, chips("yellow", 5, 13, 21), YELLOW),
    Book("red", "pumpkin", SETS, chips("red", 4, 9, 16), [{"reds_queue": True}]),
    Book("blue", "pumpkin", SETS, chips("blue", 4, 10, 18), BLUE),
    Book("purple", "pumpkin", SETS, chips("purple", 10), PURPLE),
    Book("black", "pumpkin", ["official"], chips("black", 10), [{"black_needs_both": False}]),
    Book("locoweed", "pumpkin", ["set5", "set6"], chips("locoweed", 8), []),
]
TOGETHER = {rule: name for book in BOOKS for rule, name in book.rules().items()}

VERDICT = "The books at a glance"
WORTH, CHANGE, PRICE = "What is it worth?", "What does it change?", "What should each chip cost?"
COMBINING, WORDING = "What does it combine with?", "Does the wording matter?"
LOST = "Points of win rate lost by a bot that may not buy the colour"
ALIKE = "worth buying, about as the official books are"
REUSED = "The bots here reuse the worths that were tuned for each single book at its printed price."


class Table:
    """All that is measured at one size of table."""

    def __init__(self, lab: sim.Study, players: int) -> None:
        self.lab, self.players, self.name = lab, players, f"{players} players"
        self.worths: dict[Book, dict[str, Estimate]] = {}
        self.runs: dict[Book, sim.Results] = {}
        self.breaks: dict[Book, list[str]] = {book: [] for book in BOOKS}
        self.changes: dict[str, dict[str, Estimate]] = {}  # By colour, and then by column.
        self.worths_together: dict[str, Estimate] = {}  # In points, by colour.
        self.readings: dict[str, Estimate] = {}  # In points of worth, by ruling.

    def run(self, name: str, rules: dict[str, dict[str, Any]], **options: Any) -> sim.Results:
        variants = {variant: {"rules": changed} for variant, changed in rules.items()}
        options = {"bots": ["default"], "trace": 0, "players": self.players} | options
        return self.lab.run(f"{name} {self.name}", variants=variants, **options)

    def worth(
        self, name: str, book: Book, rules: dict[str, dict[str, Any]]
    ) -> tuple[dict[str, Estimate], sim.Results]:
        """Give the win share lost by a bot that may not buy the colour, among bots that may."""
        without = f"without=default:never=buy_{book.colour},worths=without_{book.colour}"
        run = self.run(f"{book.colour} {name}", rules, bots=[without, "default"])
        # `run.seats` would stay in memory for as long as the run is kept.
        seats = cast(sim.Results, sim.load(run.out)).seats.query("bot == 'without'")
        wins = {
            variant: Estimate.of(seats[seats["variant"] == variant], "win") for variant in rules
        }
        return {variant: 1 / self.players - wins[variant] for variant in rules}, run

    def standing(self, book: Book, worth: Estimate) -> str:
        """Stronger or weaker means clearly so, by half the tolerance, beside every official one."""
        margin = self.lab.tolerance / 2
        gaps = [worth - self.worths[book][name] for name in book.official]
        if worth.low <= 0:
            return "not worth buying" if worth.high < margin else "not clearly worth buying"
        if all(gap.high < -margin for gap in gaps):
            return "worth buying, but weaker than the official books"
        if all(gap.low > margin for gap in gaps):
            return "stronger than the official books"
        return ALIKE


def study(**options: Any) -> sim.Findings:
    lab = sim.Study(GAME, QUESTION, **{"games": GAMES} | options)
    investigate(lab)
    return lab.finish(first=VERDICT)


def investigate(lab: sim.Study) -> dict[str, Any]:
    """Answer every question, and give the main estimates, each by the number of players."""
    tables = [Table(lab, players) for players in ([lab.players] if lab.players else [2, 3, 4])]
    for ask in (worths, changes, prices, mixes_of_books, wordings, verdicts):
        ask(lab, tables)
    return {
        "worths": {
            table.players: {book.colour: in_points(table.worths[book]) for book in BOOKS}
            for table in tables
        },
        "changes": {table.players: table.changes for table in tables},
        "worths_together": {table.players: table.worths_together for table in tables},
        "readings": {table.players: table.readings for table in tables},
    }


def in_points(rates: dict[Any, Estimate]) -> dict[Any, Estimate]:
    return {name: 100 * rate for name, rate in rates.items()}


def worths(lab: sim.Study, tables: list[Table]) -> None:
    for book in BOOKS:
        for table in tables:
            names = [*book.official, book.name]
            by_book, run = table.worth("worth", book, {name: book.rules(name) for name in names})
            table.worths[book], table.runs[book], worth = by_book, run, by_book[book.name]
            official = ", ".join(f"{name} {100 * by_book[name]}" for name in book.official)
            answer = (
                f"With {table.name}, {book.title} is worth {100 * worth} points: "
                f"{table.standing(book, worth)} ({official})."
            )
            lab.find(WORTH, answer, worth, run, "the win share lost without it")
        shown = {table.name: in_points(table.worths[book]) for table in tables}
        lab.show(WORTH, f"What each {book.colour} book is worth", shown, label=LOST)


def changes(lab: sim.Study, tables: list[Table]) -> None:
    for book in BOOKS:
        columns = {
            "score": "Score",
            "explosions": "Explosions",
            "pumpkins_bought": "Pumpkins bought",
            f"{book.colour}_bought": f"{book.colour.capitalize()} bought",
            "win": "A seat's wins (points)",
            "leader_50": "Halfway leader's wins (points)",
        }
        shown: dict[str, dict[str, Estimate]] = {}
        for table in tables:
            names = [*book.official, book.name]
            rules = {name: book.rules(name) for name in names}
            run = table.run(f"{book.colour} changes", rules, trace=TRACE)
            moved = table.changes[book.colour] = {}
            for column, title in columns.items():
                by_book = differences(run, column)
                moved[column] = by_book[book.name]
                shown.setdefault(title, {}).update(
                    {f"{name}, {table.name}": change for name, change in by_book.items()}
                )
            if max(moved["win"].low, -moved["win"].high) > 100 * lab.tolerance:
                table.breaks[book].append("shifts the seats' odds")
            if moved["score"].low > BIG_SCORE:
                table.breaks[book].append(f"raises scores by over {BIG_SCORE}")
            if moved["score"].high < -BIG_SCORE:
                table.breaks[book].append(f"lowers scores by over {BIG_SCORE}")
            if moved["leader_50"].low > RUNAWAY:
                table.breaks[book].append("lets the leader run away")
            listed = "; ".join(f"{columns[column].lower()} {moved[column]:+}" for column in moved)
            answer = f"With {table.name}, {book.title} against {names[0]}: {listed}."
            lab.find(CHANGE, answer, moved["score"], run, "the change in score")
        title = f"Each {book.colour} book against {book.official[0]}"
        lab.show(CHANGE, title, shown, kind="table")


def differences(run: sim.Results, column: str) -> dict[str, Estimate]:
    """Give each variant's change on the first, and for wins that of the seat that moves most.

    Rates change in percentage points.
    """
    rows = run.compare(column).sort_values("difference", key=abs, kind="stable")
    rows = rows.drop_duplicates("condition", keep="last").sort_values("condition")
    moved = {row.variant: Estimate(row.difference, row.low, row.high) for row in rows.itertuples()}
    return in_points(moved) if column in ("win", "leader_50") else moved


def price_tag(book: Book) -> str:
    return "/".join(map(str, book.prices.values()))


def prices(lab: sim.Study, tables: list[Table]) -> None:
    """Judge each chip, with all the books in play at the largest table."""
    cells = {chip: f"prices.{chip}_{book.name}.coins" for book in BOOKS for chip in book.prices}
    options = {"rules": TOGETHER, "players": tables[-1].players, "games": max(lab.games // 4, 12)}
    lab.worth(PRICE, bots="default", price=cells, **options)
    lab.note(PRICE, f"All the books are in play, with {tables[-1].name}. {REUSED}")


def mixes_of_books(lab: sim.Study, tables: list[Table]) -> None:
    mixes = {"all together": TOGETHER, "drawn at random": {"books": "random"}}
    mixes["all together, with 32 pumpkins"] = TOGETHER | {"chips.orange_1.in_box": 32}
    shown = {}
    for table in tables:
        run = table.run("mixes", {"set1": {}} | mixes, trace=TRACE)
        score, bought = differences(run, "score"), differences(run, "pumpkins_bought")
        seats, leader = differences(run, "win"), differences(run, "leader_50")
        for name in mixes:
            answer = (
                f"With {table.name} and the books {name}, against Set 1: score {score[name]:+}; "
                f"pumpkins bought {bought[name]:+}; a seat's wins {seats[name]:+} points; "
                f"the halfway leader's wins {leader[name]:+} points."
            )
            lab.find(COMBINING, answer, score[name], run, "the change in score")
        shown[table.name] = table.worths_together = {
            book.colour: 100 * table.worth("together", book, {"all": TOGETHER})[0]["all"]
            for book in BOOKS
        }
    lab.show(COMBINING, "What each book is worth with all the others in play", shown, label=LOST)
    lab.note(COMBINING, REUSED)


def wordings(lab: sim.Study, tables: list[Table]) -> None:
    shown: dict[str, dict[str, Estimate]] = {table.name: {} for table in tables}
    readings = [(book, reading) for book in BOOKS for reading in book.readings]
    for book, reading in readings:
        (ruling, value), *needs = reading.items()
        name, ours = f"{ruling}={str(value).lower()}", book.rules() | dict(needs)
        for table in tables:
            worth, run = table.worth(ruling, book, {"ours": ours, name: ours | reading})
            change = worth[name] - worth["ours"]
            shown[table.name][name] = table.readings[ruling] = 100 * change
            before, after = table.standing(book, worth["ours"]), table.standing(book, worth[name])
            answer = (
                f"With {table.name} and {name}, the worth of {book.title} moves by "
                f"{100 * change:+} points. It {'stays' if before == after else 'becomes'} {after}."
            )
            if worth[name].high < 0:
                answer += " The bots still buy it as if nothing had changed, which overstates that."
            lab.find(WORDING, answer, change, run, "the change in its worth")
    lab.show(WORDING, "What the other reading adds to a book's worth", shown, label="Points")
    lab.note(WORDING, f"{REUSED} For yellow_uses_up_red, the pumpkin red is in play too.")


def by_table(said: dict[Table, list[str]]) -> list[str]:
    """Each thing once, with the sizes of table at which it holds unless that is all of them."""
    things = dict.fromkeys(thing for things in said.values() for thing in things)
    counts = {thing: [str(t.players) for t in said if thing in said[t]] for thing in things}
    return [
        thing + f" (with {' or '.join(players)} players)" * (len(players) < len(said))
        for thing, players in counts.items()
    ]


def verdicts(lab: sim.Study, tables: list[Table]) -> None:
    last, counts = tables[-1], " / ".join(str(table.players) for table in tables)
    for book in BOOKS:
        by_size = {table: table.worths[book][book.name] for table in tables}
        sizes = " / ".join(f"{100 * worth.value:z.1f}" for worth in by_size.values())
        reach = math.ceil(1000 * max(worth.reach for worth in by_size.values())) / 10
        standings = by_table({table: [table.standing(book, by_size[table])] for table in tables})
        broken = by_table({table: table.breaks[book] for table in tables})
        answer = (
            f"{book.title.capitalize()}, at {price_tag(book)}, is {'; '.join(standings)}: "
            f"{sizes} points with {counts} players, each ± {reach:.1f}. "
            f"It {' and '.join(broken) or 'shows no harm to the seats, the race or the scores'}."
        )
        lab.find(VERDICT, answer, by_size[last], last.runs[book], f"its worth with {last.name}")
    shown = {t.name: {b.colour: 100 * t.worths[b][b.name] for b in BOOKS} for t in tables}
    lab.show(VERDICT, "What each Book of Pumpkins is worth", shown, label=LOST)
    lab.note(
        VERDICT,
        f"{LOST} is its worth: near 0, it is not worth buying. The other colours are Set 1. The "
        "bot that does without and the bots that may buy were tuned alike for each book, with 3 "
        "players and on other seeds. Their worths are our own numbers.",
    )
