"""Ian Jackson's seven Books of Pumpkins, each beside the official books of its colour.

For a book of your own, copy this file (`playtest new experiment pumpkin-books`) and edit BOOKS.
"""

import math
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

import sim

QUESTION = "Is each Book of Pumpkins worth buying, is its price right, and does it break anything?"
GAME = "quacks"
GAMES, TRACE = 20_000, 4000  # For each of about 420 conditions.
PRICE_FACTORS = 0.4, 0.6, 0.8, 1.25, 1.5
RUNAWAY, BIG_SCORE = 0.05, 3  # Changes in the halfway leader's wins and in score that are news.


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
WORTH, CHANGE, PRICE = "What is it worth?", "What does it change?", "What should it cost?"
COMBINING, WORDING = "What does it combine with?", "Does the wording matter?"
LOST = "Points of win rate lost by a bot that may not buy the colour"
ALIKE = "worth buying, about as the official books are"
REUSED = "The bots here reuse the worths that were tuned for each single book at its printed price."


class Estimate(NamedTuple):
    size: float
    low: float
    high: float

    @property
    def reach(self) -> float:
        return max(self.size - self.low, self.high - self.size)

    @property
    def points(self) -> "Estimate":
        return Estimate(*(100 * value for value in self))

    def less(self, *others: "Estimate") -> "Estimate":
        """As if they were independent, which for games with the same luck errs on the wide side."""
        size = self.size - sum(other.size for other in others)
        reach = math.hypot(*(own.reach for own in (self, *others)))
        return Estimate(size, size - reach, size + reach)

    def __format__(self, spec: str) -> str:
        places = 1 if self.reach >= 0.1 else 2
        reach = np.ceil(self.reach * 10**places) / 10**places
        return f"{self.size:{spec}z.{places}f} ± {reach:.{places}f}"


class Table:
    """All that is measured at one size of table."""

    def __init__(self, lab: sim.Study, players: int) -> None:
        self.lab, self.players, self.name = lab, players, f"{players} players"
        self.worths: dict[Book, dict[str, Estimate]] = {}
        self.runs: dict[Book, Any] = {}
        self.breaks: dict[Book, list[str]] = {book: [] for book in BOOKS}
        self.fair_prices: dict[Book, tuple[float, float] | None] = {}

    def run(self, name: str, rules: dict[str, dict[str, Any]], **options: Any) -> Any:
        variants = {variant: {"rules": own} for variant, own in rules.items()}
        options = {"bots": ["default"], "trace": 0, "players": self.players} | options
        return self.lab.run(f"{name} {self.name}", variants=variants, **options)

    def worth(
        self, name: str, book: Book, rules: dict[str, dict[str, Any]]
    ) -> tuple[dict[str, Estimate], Any]:
        """The share of wins lost by one bot that may not buy the colour, among bots that may."""
        without = f"without=default:never=buy_{book.colour},worths=without_{book.colour}"
        run = self.run(f"{book.colour} {name}", rules, bots=[without, "default"])
        rates, share = run.win_rates(by="bot").query("bot == 'without'"), 1 / self.players
        return {
            row.variant: Estimate(share - row.win, share - row.high, share - row.low)
            for row in rates.itertuples()
        }, run

    def standing(self, book: Book, worth: Estimate) -> str:
        """Stronger or weaker means clearly so, by half the tolerance, beside every official one."""
        margin = self.lab.tolerance / 2
        gaps = [worth.less(self.worths[book][name]) for name in book.official]
        if worth.low <= 0:
            return "not worth buying" if worth.high < margin else "not clearly worth buying"
        if all(gap.high < -margin for gap in gaps):
            return "worth buying, but weaker than the official books"
        if all(gap.low > margin for gap in gaps):
            return "stronger than the official books"
        return ALIKE


def study(**options: Any) -> Any:
    lab = sim.Study(GAME, QUESTION, **{"games": GAMES} | options)
    tables = [Table(lab, players) for players in ([lab.players] if lab.players else [2, 3, 4])]
    for ask in (worths, changes, prices, pairs_of_books, mixes_of_books, wordings):
        ask(lab, tables)
    verdicts(lab, tables)
    return lab.finish(first=VERDICT)


def worths(lab: sim.Study, tables: list[Table]) -> None:
    for book in BOOKS:
        for table in tables:
            names = [*book.official, book.name]
            found, run = table.worth("worth", book, {name: book.rules(name) for name in names})
            table.worths[book], table.runs[book], own = found, run, found[book.name]
            official = ", ".join(f"{name} {found[name].points}" for name in book.official)
            answer = (
                f"With {table.name}, {book.title} is worth {own.points} points: "
                f"{table.standing(book, own)} ({official})."
            )
            lab.find(WORTH, answer, own, run, "the win share lost without it")
        shown = {t.name: {name: e.points for name, e in t.worths[book].items()} for t in tables}
        lab.show(WORTH, f"What each {book.colour} book is worth", shown, label=LOST)


def changes(lab: sim.Study, tables: list[Table]) -> None:
    for book in BOOKS:
        columns = {
            "score": "Score",
            "explosions": "Explosions",
            "pumpkins_bought": "Pumpkins bought",
            f"{book.colour}_bought": f"{book.colour.capitalize()} bought",
        }
        shown: dict[str, dict[str, Estimate]] = {}
        for table in tables:
            names = [*book.official, book.name]
            rules = {name: book.rules(name) for name in names}
            run = table.run(f"{book.colour} changes", rules, trace=TRACE)
            found = {title: differences(run, column) for column, title in columns.items()}
            seats, leader = differences(run, "win"), differences(run, "leader_50")
            found["A seat's wins (points)"] = {name: e.points for name, e in seats.items()}
            found["Halfway leader's wins (points)"] = {n: e.points for n, e in leader.items()}
            for title, by_book in found.items():
                shown.setdefault(title, {}).update(
                    {f"{name}, {table.name}": own for name, own in by_book.items()}
                )
            if max(seats[book.name].low, -seats[book.name].high) > lab.tolerance:
                table.breaks[book].append("shifts the seats' odds")
            if found["Score"][book.name].low > BIG_SCORE:
                table.breaks[book].append(f"raises scores by over {BIG_SCORE}")
            if found["Score"][book.name].high < -BIG_SCORE:
                table.breaks[book].append(f"lowers scores by over {BIG_SCORE}")
            if leader[book.name].low > RUNAWAY:
                table.breaks[book].append("lets the leader run away")
            moved = "; ".join(f"{title.lower()} {own[book.name]:+}" for title, own in found.items())
            answer = f"With {table.name}, {book.title} against {names[0]}: {moved}."
            lab.find(CHANGE, answer, found["Score"][book.name], run, "the change in score")
        title = f"Each {book.colour} book against {book.official[0]}"
        lab.show(CHANGE, title, shown, kind="table")


def differences(run: Any, column: str) -> dict[str, Estimate]:
    """Each variant's, against the first. Of the seats' wins, the one that moves most."""
    rows = run.compare(column).sort_values("difference", key=abs, kind="stable")
    rows = rows.drop_duplicates("condition", keep="last").sort_values("condition")
    return {row.variant: Estimate(row.difference, row.low, row.high) for row in rows.itertuples()}


def prices_at(book: Book, factor: float) -> list[int]:
    return [round(factor * price) for price in book.prices.values()]


def price_tag(book: Book, factor: float) -> str:
    return "/".join(map(str, prices_at(book, factor)))


def prices(lab: sim.Study, tables: list[Table]) -> None:
    for book in BOOKS:
        cells = [f"prices.{chip}_{book.name}.coins" for chip in book.prices]
        rules = {
            price_tag(book, f): book.rules() | dict(zip(cells, prices_at(book, f), strict=True))
            for f in PRICE_FACTORS
        }
        curves = {}
        for table in tables:
            found, run = table.worth("prices", book, rules)
            curve = {factor: found[price_tag(book, factor)] for factor in PRICE_FACTORS}
            curve = dict(sorted((curve | {1: table.worths[book][book.name]}).items()))
            curves[table.name] = {round(100 * f): worth.points for f, worth in curve.items()}
            factors = np.linspace(min(curve), max(curve), 111)
            tried, asked = ([sum(prices_at(book, f)) for f in own] for own in (curve, factors))
            lines = (np.interp(asked, tried, ends) for ends in np.array([*curve.values()]).T)
            standings = [table.standing(book, Estimate(*at)) for at in zip(*lines, strict=True)]
            fair = factors[np.array(standings) == ALIKE]
            table.fair_prices[book] = (fair.min(), fair.max()) if len(fair) else None
            ends = table.fair_prices[book] or (math.nan, math.nan)
            answer = (
                f"With {table.name}, {book.title} matches the official books "
                f"{price_range(book, table.fair_prices[book])}. It costs {price_tag(book, 1)}."
            )
            lab.find(PRICE, answer, (sum(ends) / 2, *ends), run, "a fair price, over the printed")
        label = f"Price, in percent of {price_tag(book, 1)} | {LOST}"
        lab.show(
            PRICE, f"The worth of {book.title} by its price", curves, label=label, kind="curves"
        )
    lab.note(
        PRICE,
        "A range holds the prices at which the book is clearly worth buying, and is not clearly "
        f"weaker or stronger, by half the tolerance, than every official book. {REUSED}",
    )


def price_range(book: Book, fair: tuple[float, float] | None) -> str:
    cheapest, dearest = price_tag(book, min(PRICE_FACTORS)), price_tag(book, max(PRICE_FACTORS))
    if fair is None:
        return f"at no price from {cheapest} to {dearest}"
    low, high = (price_tag(book, factor) for factor in fair)
    ends = [low + " or less" * (low == cheapest), high + " or more" * (high == dearest)]
    return f"at {ends[0]}" if low == high else f"from {ends[0]} to {ends[1]}"


def pairs_of_books(lab: sim.Study, tables: list[Table]) -> None:
    pairs = {f"{a.colour} + {b.colour}": (a, b) for a, b in combinations(BOOKS, 2)}
    if not pairs:
        return
    rules: dict[str, dict[str, Any]] = {"set1": {}}
    rules |= {book.colour: book.rules() for book in BOOKS}
    rules |= {name: one.rules() | other.rules() for name, (one, other) in pairs.items()}
    shown = {}
    for table in tables:
        run = table.run("pairs", rules)
        scores = differences(run, "score")
        extra = shown[table.name] = {
            n: scores[n].less(scores[a.colour], scores[b.colour]) for n, (a, b) in pairs.items()
        }
        worst, best = (end(extra, key=extra.__getitem__) for end in (min, max))
        answer = (
            f"With {table.name}, {best} do most for each other: the mean score is {extra[best]:+} "
            f"on the sum of the two alone. {worst.capitalize()} do least, {extra[worst]:+}."
        )
        lab.find(COMBINING, answer, extra[best], run, "the score beyond the sum of the two")
    label = "Mean score, less the sum of the two books' own effects"
    lab.show(COMBINING, "What each pair adds", shown, label=label)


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
                f"pumpkins bought {bought[name]:+}; a seat's wins {seats[name].points:+} points; "
                f"the halfway leader's wins {leader[name].points:+} points."
            )
            lab.find(COMBINING, answer, score[name], run, "the change in score")
        shown[table.name] = {
            book.colour: table.worth("together", book, {"all": TOGETHER})[0]["all"].points
            for book in BOOKS
        }
    lab.show(COMBINING, "What each book is worth with all the others in play", shown, label=LOST)
    lab.note(COMBINING, REUSED)


def wordings(lab: sim.Study, tables: list[Table]) -> None:
    shown: dict[str, dict[str, Estimate]] = {table.name: {} for table in tables}
    for book, reading in ((own, other) for own in BOOKS for other in own.readings):
        (ruling, value), *needs = reading.items()
        name, ours = f"{ruling}={str(value).lower()}", book.rules() | dict(needs)
        for table in tables:
            found, run = table.worth(ruling, book, {"ours": ours, name: ours | reading})
            gain = run.compare("win", by="bot").query("bot == 'without'").iloc[0]
            change = Estimate(-gain["difference"], -gain["high"], -gain["low"])
            shown[table.name][name] = change.points
            before, after = (table.standing(book, found[own]) for own in ("ours", name))
            answer = (
                f"With {table.name} and {name}, the worth of {book.title} moves by "
                f"{change.points:+} points. It {'stays' if before == after else 'becomes'} {after}."
            )
            if found[name].high < 0:
                answer += " The bots still buy it as if nothing had changed, which overstates that."
            lab.find(WORDING, answer, change, run, "the change in its worth")
    lab.show(WORDING, "What the other reading adds to a book's worth", shown, label="Points")
    lab.note(WORDING, f"{REUSED} For yellow_uses_up_red, the pumpkin red is in play too.")


def by_table(said: dict[Table, list[str]]) -> list[str]:
    """Each thing once, with the sizes of table at which it holds unless that is all of them."""
    things = dict.fromkeys(thing for things in said.values() for thing in things)
    counts = {thing: [str(t.players) for t in said if thing in said[t]] for thing in things}
    return [
        thing + f" (with {' or '.join(own)} players)" * (len(own) < len(said))
        for thing, own in counts.items()
    ]


def verdicts(lab: sim.Study, tables: list[Table]) -> None:
    last, counts = tables[-1], " / ".join(str(table.players) for table in tables)
    for book in BOOKS:
        own = {table: table.worths[book][book.name] for table in tables}
        sizes = " / ".join(f"{100 * worth.size:z.1f}" for worth in own.values())
        reach = math.ceil(1000 * max(worth.reach for worth in own.values())) / 10
        standings = by_table({table: [table.standing(book, own[table])] for table in tables})
        broken = by_table({table: table.breaks[book] for table in tables})
        answer = (
            f"{book.title.capitalize()}, at {price_tag(book, 1)}, is {'; '.join(standings)}: "
            f"{sizes} points with {counts} players, each ± {reach:.1f}. With "
            f"{last.players} it matches the official books "
            f"{price_range(book, last.fair_prices[book])}. "
            f"It {' and '.join(broken) or 'shows no harm to the seats, the race or the scores'}."
        )
        lab.find(VERDICT, answer, own[last], last.runs[book], f"its worth with {last.name}")
    shown = {t.name: {b.colour: t.worths[b][b.name].points for b in BOOKS} for t in tables}
    lab.show(VERDICT, "What each Book of Pumpkins is worth", shown, label=LOST)
    lab.note(
        VERDICT,
        f"{LOST} is its worth: near 0, it is not worth buying. The other colours are Set 1. The "
        "bot that does without and the bots that may buy were tuned alike for each book, with 3 "
        "players and on other seeds. Their worths are our own numbers.",
    )
