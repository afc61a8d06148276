"""Ian Jackson's seven Books of Pumpkins, each measured just as the official books of its colour.

The other colours' books are drawn at random, as he asks. For a book of your own, copy this file
(`playtest new experiment pumpkin-books`) and edit BOOKS.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, cast

import pandas as pd

import sim
from sim import Estimate

QUESTION = "Is each Book of Pumpkins worth buying, is its price right, and does it break anything?"
GAME = "quacks"
GAMES = 30_000  # For most worths. The other questions play a multiple of them.
RUNAWAY, BIG_SCORE = 0.05, 3  # Changes that are news, in the halfway leader's wins and in score.

Rules = dict[str, Any]
Knobs = dict[str, float]
Estimates = dict[str, Estimate]


@dataclass(frozen=True, eq=False)
class Book:
    colour: str
    name: str
    official: list[str]  # The first is the one that its effects are measured against.
    readings: list[Rules] = field(default_factory=list)  # Other rulings, with any rule they need.
    cheaper: list[int] = field(default_factory=list)  # Prices to try, for a book that seems weak.

    def rules(self, name: str = "") -> Rules:
        return {"books": "random", f"{self.colour}_book": name or self.name}

    @property
    def title(self) -> str:
        return f"{self.name} {self.colour}"

    @property
    def chips(self) -> list[str]:
        has_values = self.colour in ("green", "blue", "red", "yellow")
        return [f"{self.colour}_{value}" for value in (1, 2, 4)] if has_values else [self.colour]

    @property
    def price_cells(self) -> list[str]:
        return [f"prices.{chip}_{self.name}.coins" for chip in self.chips]


SETS = ["set1", "set2", "set3", "set4"]
YELLOW: list[Rules] = [
    {"yellow_closes_gaps": True},
    {"yellow_uses_up_red": True, "red_book": "pumpkin"},
    {"yellow_uses_up_red": False, "red_book": "pumpkin"},
]
BLUE = [{"blue_leaves_pumpkin": True}, {"blue_lower_rows": True}]
PURPLE = [{"purple_own_spaces": True}, {"purple_first_placed": True}]
PURPLE += [{"purple_scores_last_round": False}]
BOOKS = [
    Book("green", "pumpkin", SETS, cheaper=[5, 9, 14]),
    Book("yellow", "pumpkin", SETS, YELLOW),
    Book("red", "pumpkin", SETS, [{"reds_queue": True}]),
    Book("blue", "pumpkin", SETS, BLUE, cheaper=[4, 10, 16]),
    Book("purple", "pumpkin", SETS, PURPLE),
    Book("black", "pumpkin", ["official"], [{"black_needs_both": False}]),
    Book("locoweed", "pumpkin", ["set5", "set6"], cheaper=[6]),
]
TOGETHER = {rule: name for book in BOOKS for rule, name in book.rules().items()}
SETTINGS: dict[str, dict[str, Any]] = {
    "32 pumpkins": {"rules": {"chips.orange_1.in_box": 32}},
    "two players": {"players": 2},
    "beside Set 1": {"rules": {"books": "set1"}},
    "all together": {"rules": TOGETHER},
    "all together, with endless pumpkins": {"rules": TOGETHER | {"chips.orange_1.in_box": 200}},
}

VERDICT, WORDING = "The books at a glance", "Does the wording matter?"
PRICE, SETTING = "Would a lower price help?", "Does the setting matter?"
CHANGE = "What does it change?"
LOST = "Points of win rate lost by a bot that may not buy the colour"
CHEAPER = "cheaper"


def study(**options: Any) -> sim.Findings:
    lab = sim.Study(GAME, QUESTION, **{"games": GAMES} | options)
    investigate(lab)
    return lab.finish()


def investigate(lab: sim.Study) -> dict[str, Any]:
    """Answer every question, and give the estimates by colour. Rates are fractions."""
    buyers = {book: best_buyers(lab, book) for book in BOOKS}
    worths = {book: adapted_worths(lab, book, buyers[book]) for book in BOOKS}
    tell_verdicts(lab, worths, buyers)
    tell_readings(lab, worths)
    tell_prices(lab, worths)
    return {
        "worths": {book.colour: worths[book] for book in BOOKS},
        "standings": {
            book.colour: {name: standing(lab, worth) for name, worth in worths[book].items()}
            for book in BOOKS
        },
        "buyers": {book.colour: bot_with(buyers[book][book.name]) for book in BOOKS},
        "trials": {book.colour: fair_trials(lab, book) for book in BOOKS if book.cheaper},
        "settings": in_other_settings(lab),
        "changes": changes(lab),
    }


# Measuring.


def games_times(lab: sim.Study, factor: float) -> int:
    return max(round(factor * lab.games), 12)


def seats_by_variant(run: sim.Results) -> dict[Any, pd.DataFrame]:
    # `run.seats` would stay in memory for as long as the run is kept.
    seats = cast(sim.Results, sim.load(run.out)).seats
    return dict(iter(seats.groupby("variant", observed=True, sort=False)))


def cases_of(book: Book) -> dict[str, Rules]:
    """Give the rules for each book of the colour, each other reading, and any lower prices."""
    cases = {name: book.rules(name) for name in [*book.official, book.name]}
    cases |= {label_of(reading): book.rules() | reading for reading in book.readings}
    if book.cheaper:
        cases[CHEAPER] = book.rules() | dict(zip(book.price_cells, book.cheaper, strict=True))
    return cases


def label_of(settings: Mapping[str, object], separator: str = ", ") -> str:
    return separator.join(f"{name}={str(value).lower()}" for name, value in settings.items())


def ways_to_buy(book: Book) -> dict[str, Knobs]:
    colour, has_values = book.colour, len(book.chips) > 1
    more = 1 if colour in ("purple", "black") else 0.5  # Their actions are worth more spaces.
    ways: dict[str, Knobs] = {
        "usual": {},
        "warier": {colour: -more},
        "much_warier": {colour: -2 * more},
        "keener": {colour: more},
        "keener_with_pumpkins": {colour: more, "orange": 0.4},
    }
    sizes = {"bigger": {f"{colour}_step": 0.3}, "smaller": {f"{colour}_step": -0.3}}
    return ways | sizes if has_values else ways


def bot_with(knobs: Mapping[str, object]) -> str:
    return f"default:{label_of(knobs, ',')}" if knobs else "default"


def best_buyers(lab: sim.Study, book: Book) -> dict[str, Knobs]:
    """Tune the buyer to each case, in a tournament on a seed of its own.

    The usual buyer stays unless another clearly scores more. Scores are less noisy than wins.
    """
    ways = ways_to_buy(book)
    run = lab.run(
        f"{book.colour} buyers",
        variants={name: {"rules": rules} for name, rules in cases_of(book).items()},
        bots=[f"{way}={bot_with(knobs)}" for way, knobs in ways.items()],
        games=games_times(lab, 1 / 2),
        seed=lab.seed + 1,
        trace=0,
    )
    buyers = {}
    for name, seats in seats_by_variant(run).items():
        seats["lead"] = seats["score"] - seats.groupby("game")["score"].transform("mean")
        leads = {way: Estimate.of(seats[seats["bot"] == way], "lead") for way in ways}
        better = [way for way in ways if (leads[way] - leads["usual"]).low > 0]
        buyers[name] = ways[max(better, key=lambda way: leads[way].value, default="usual")]
    return buyers


def line_up(book: Book, buyer: Knobs) -> list[str]:
    """Seat a bot that may not buy the colour. It may be given it, so it rates it as buyers do."""
    alike = {knob: value for knob, value in buyer.items() if knob.startswith(book.colour)}
    ban = {"never": f"buy_{book.colour}", "worths": f"without_{book.colour}"}
    return [f"without={bot_with(alike | ban)}", f"buyer={bot_with(buyer)}"]


def worths_in(run: sim.Results) -> Estimates:
    """Give what the bot that may not buy the colour loses of its fair share, in each variant."""
    return {
        name: 1 / seats["seat"].max() - Estimate.of(seats[seats["bot"] == "without"], "win")
        for name, seats in seats_by_variant(run).items()
    }


def adapted_worths(lab: sim.Study, book: Book, buyers: dict[str, Knobs]) -> Estimates:
    """Measure each case among its own best buyers, and the book itself most precisely."""
    others = {
        name: {"rules": rules, "bots": line_up(book, buyers[name])}
        for name, rules in cases_of(book).items()
    }
    printed = {book.name: others.pop(book.name)}
    run = lab.run(f"{book.colour} worth", variants=printed, games=games_times(lab, 3), trace=0)
    return worths_in(run) | worths_in(lab.run(f"{book.colour} others", variants=others, trace=0))


def fair_trials(lab: sim.Study, book: Book) -> dict[str, dict[str, str]]:
    """Make a seat buy each chip that it does not want, and give the verdicts by book and chip."""
    verdicts = {}
    for name in [book.name, *book.official]:
        question = f"Which chips of {name} {book.colour} are worth buying?"
        options = {"rules": book.rules(name), "only": book.chips, "games": games_times(lab, 1 / 6)}
        items = lab.worth(question, bots="default", **options).items
        verdicts[name] = dict(zip(items["item"], items["verdict"], strict=True))
    return verdicts


def in_other_settings(lab: sim.Study) -> dict[str, Estimates]:
    worths = {}
    for book in BOOKS:
        variants = {
            name: setting | {"rules": book.rules() | setting.get("rules", {})}
            for name, setting in SETTINGS.items()
            if not (lab.players and "players" in setting)
        }
        options = {"bots": line_up(book, {}), "games": games_times(lab, 2 / 3), "trace": 0}
        run = lab.run(f"{book.colour} settings", variants=variants, **options)
        worths[book.colour] = own = worths_in(run)
        shortage = own["all together"] - own["all together, with endless pumpkins"]
        answer = (
            f"{book.title.capitalize()} is worth {listed(own)}. With all together, the shortage of "
            f"pumpkins makes a difference of {100 * shortage:+} points."
        )
        lab.find(SETTING, answer, shortage, run, "what the shortage of pumpkins adds to its worth")
    shown = {colour.capitalize(): in_points(own) for colour, own in worths.items()}
    lab.show(SETTING, "Each book's worth in other settings", shown, label=LOST, kind="table")
    lab.note(SETTING, "These are the usual buyers. The box has 20 pumpkins, or 32 when expanded.")
    return worths


def changes(lab: sim.Study) -> dict[str, Estimates]:
    """Compare each book with an official one, at a table where all may buy it."""
    changed, games = {}, games_times(lab, 1 / 2)
    for book in BOOKS:
        variants = {name: {"rules": book.rules(name)} for name in (book.official[0], book.name)}
        options = {"bots": "default", "games": games, "trace": games}
        run = lab.run(f"{book.colour} changes", variants=variants, **options)
        seat, leader, score = (change_in(run, name) for name in ("win", "leader_50", "score"))
        changed[book.colour] = {"seat": seat, "leader": leader, "score": score}
        news = {
            "shifts the seats' odds": max(seat.low, -seat.high) > lab.tolerance,
            "lets the leader run away": leader.low > RUNAWAY,
            f"moves scores by over {BIG_SCORE}": max(score.low, -score.high) > BIG_SCORE,
        }
        said = " and ".join(words for words, holds in news.items() if holds) or "shows no harm"
        answer = (
            f"In the place of {book.official[0]}, {book.title} {said}: a seat's wins "
            f"{100 * seat:+} points, the halfway leader's wins {100 * leader:+} points, and scores "
            f"{score:+} victory points."
        )
        lab.find(CHANGE, answer, score, run, "the change in score")
    return changed


def change_in(run: sim.Results, column: str) -> Estimate:
    """Give the second variant's change on the first, and for wins that of the seat most moved."""
    rows = run.compare(column).sort_values("difference", key=abs, kind="stable")
    return Estimate(*map(float, rows.iloc[-1][["difference", "low", "high"]]))


# Telling.


def in_points(rates: Estimates) -> Estimates:
    return {name: 100 * rate for name, rate in rates.items()}


def listed(worths: Estimates) -> str:
    return "; ".join(f"{100 * worth} points ({name})" for name, worth in worths.items())


def standing(lab: sim.Study, worth: Estimate) -> str:
    if worth.low > lab.tolerance / 2:
        return "is worth buying"
    if worth.value < lab.tolerance / 2 and worth.high < lab.tolerance:
        return "adds little"
    return "is undecided"


def tell_verdicts(
    lab: sim.Study, worths: dict[Book, Estimates], buyers: dict[Book, dict[str, Knobs]]
) -> None:
    official = {f"{name} {b.colour}": worths[b][name] for b in BOOKS for name in b.official}
    for book in BOOKS:
        worth, rivals = worths[book][book.name], {n: worths[book][n] for n in book.official}
        answer = (
            f"{book.title.capitalize()} {standing(lab, worth)}, at {100 * worth} points. The "
            f"official books are worth {listed(rivals)}."
        )
        lab.find(VERDICT, answer, worth, measure="the win share lost without it")
    little = sum(standing(lab, worth) == "adds little" for worth in official.values())
    lab.find(VERDICT, f"Of the {len(official)} official books, {little} add little.")
    new = {book.title: worths[book][book.name] for book in BOOKS}
    shown = {"new": in_points(new), "official": in_points(official)}
    lab.show(VERDICT, "What each book is worth, with books drawn at random", shown, label=LOST)
    tuned = [
        f"{bot_with(knobs)} for {book.colour} ({name})"
        for book in BOOKS
        for name, knobs in buyers[book].items()
        if knobs
    ]
    lab.note(
        VERDICT,
        "A book's worth is the win rate lost by one bot that may not buy its colour. Its rivals "
        "buy as default does, unless another way of buying clearly scored more in a tournament on "
        f"other games: {'; '.join(tuned) or 'none did'}.",
    )


def tell_readings(lab: sim.Study, worths: dict[Book, Estimates]) -> None:
    shown = {}
    for book in BOOKS:
        for name in map(label_of, book.readings):
            worth = shown[name] = worths[book][name]
            answer = f"With {name}, {book.title} {standing(lab, worth)}, at {100 * worth} points."
            lab.find(WORDING, answer, worth, measure="its worth")
    lab.show(WORDING, "A book's worth under each reading", {"": in_points(shown)}, label=LOST)


def tell_prices(lab: sim.Study, worths: dict[Book, Estimates]) -> None:
    for book in (book for book in BOOKS if book.cheaper):
        worth, price = worths[book][CHEAPER], "/".join(map(str, book.cheaper))
        gain = worth - worths[book][book.name]
        answer = (
            f"At {price}, {book.title} {standing(lab, worth)}, at {100 * worth} points. That is "
            f"{100 * gain:+} on its printed price."
        )
        lab.find(PRICE, answer, gain, measure="the change in its worth")
