"""Mombasa's Cooked Books: six books that are paid for, and a majority space for bookkeepers.

The tiles' costs and bonuses are not known, so they are mapped. With the real ones in a file, add
`--set cooked=FILE.csv`: every answer but the maps is then about those. In any table that you
replace, keep the names of the rows that this file sets, or edit them here.
"""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import sim
from sim.stats.intervals import z_for

GAME = "mombasa"
QUESTION = "What does Cooked Books do to Mombasa? Does bookkeeping become too strong?"
GAMES = 8000  # For each of about 120 conditions, and more for the four main arms.
COSTS, BONUSES = [1, 2, 3, 4, 5, 6], [0, 2, 4, 6, 8, 11, 14]
FRESH_SEED = 2016

LEANINGS = {"accountant": "books", "jeweller": "diamonds", "investor": "shares", "dabbler": "a mix"}
BOOKS = "accountant"
TILES, SPACE = {"cooked_books": True}, {"bookkeeper_majority": True}
BASE = {"cooked_books": False, "bookkeeper_majority": False}
ARMS = {"base": BASE, "tiles": BASE | TILES, "majority": BASE | SPACE, "both": TILES | SPACE}
ENDS = {arm: ARMS[arm] for arm in ("base", "both")}
WEIGHTS = 0.7, 1.0, 1.3, 1.6  # Of books, in the default bot.
PAYOUTS = (2, 4, 7), (2, 3, 5), (1, 2, 4)  # To try for the space, the smallest change first.
WITH_TILES = {"no tiles": "never=take_cooked_book", "keener": "cooking=2", "cooler": "cooking=-2"}
WITH_SPACE = {"no claims": "auditing=-10", "keener": "auditing=1", "cooler": "auditing=-1"}
FATES = "seen", "taken", "entered"

VERDICT, LEANING = "What does adding it do?", "Which leaning gains?"
USE, MAP = "How are the tiles and the space used?", "What if the tiles cost and score otherwise?"
MEND, CHANGE = "Would a smaller payout even it out?", "the change in its win rate, in points"
OTHERWISE, BOTS = "Does it rest on the stand-ins?", "Do the bots play it well?"


def barred_from(first: int) -> dict[str, Any]:
    return {f"book_track.{space}.takes_a": space < first for space in range(1, 16)}


def priced(cost: int, bonus: int) -> dict[str, int]:
    cells = ("cost", cost), ("bonus", bonus)
    return {f"cooked.cooked_{n}.{column}": value for n in range(1, 7) for column, value in cells}


def recast(kind: str, *cards: str) -> dict[str, Any]:
    return {f"cards.{card}.kind": kind for card in cards}


STAND_INS: dict[str, dict[str, Any]] = {
    "2 bookkeepers to buy": recast("expansion", "B13"),
    "5 bookkeepers to buy": recast("bookkeeper", "A7", "B11"),
    "the bookkeeper tile at £2": {"bonus_tiles.bookkeeper.fee": 2},
    "A books barred from space 5": barred_from(5),
    "A books barred from space 12": barred_from(12),
    "a 1-point starting bookkeeper": {"cards.bookkeeper.strength": 1},
    "a book track that ends at £48": {
        f"book_track.{space}.value": value
        for space, value in {3: 8, 5: 12, 7: 16, 9: 24, 11: 32, 13: 40, 15: 48}.items()
    },
    "dearer tolls": {f"tracks.{a}{b}.toll_1": 4 for a in "ABCD" for b in "12"},
    "the first game's set-up": {"first_game": True},
}
READINGS: dict[str, dict[str, Any]] = {  # These leave the base game as it is.
    "face-down tiles still score": {"face_down_scores": True},
    "the majority pays as in Skymines": {
        f"bookkeeper_tiers.bookkeeper_{tier}.{column}": value
        for tier, gains in {2: (2, 1), 3: (3, 2)}.items()
        for column, value in zip(("pounds", "points"), gains, strict=True)
    },
}


class Estimate(NamedTuple):
    size: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        places = 1 if self.high - self.size >= 0.1 else 2
        reach = np.ceil((self.high - self.size) * 10**places) / 10**places
        return f"{self.size:{spec}z.{places}f} ± {reach:.{places}f}"


def mean_of(by_game: Any, family: int = 1) -> Estimate:
    """Of one value for each game. The interval holds together with the rest of its family."""
    values = by_game.dropna()
    reach = z_for(family) * values.std() / math.sqrt(len(values))
    return Estimate(values.mean(), values.mean() - reach, values.mean() + reach)


class Arms:
    """One run of several variants, all on the same seeds and seatings."""

    def __init__(self, lab: sim.Study, name: str, rules: dict[str, Any], **options: Any) -> None:
        variants = {variant: {"rules": own} for variant, own in rules.items()}
        options = {"bots": list(LEANINGS), "trace": 0} | options
        self.run = lab.run(name, variants=variants, **options)
        seats = self.run.seats.assign(win=lambda rows: 100 * rows["win"])
        self.seats = dict(list(seats.groupby("variant", observed=True)))
        self.players = seats["seat"].max()

    def by_game(self, arm: str, column: str, bot: str = "") -> Any:
        seats = self.seats[arm]
        return (seats[seats["bot"] == bot] if bot else seats).groupby("game")[column].mean()

    def level(self, arm: str, column: str, bot: str = "") -> Estimate:
        return mean_of(self.by_game(arm, column, bot))

    def change(
        self, arm: str, column: str, bot: str = "", base: str = "base", family: int = 1
    ) -> Estimate:
        return mean_of(self.by_game(arm, column, bot) - self.by_game(base, column, bot), family)


def against_default(lab: sim.Study, rules: dict[str, Any], **options: Any) -> dict[str, Estimate]:
    """The points by which the leaning to books wins more than its share, among default bots."""
    arms = Arms(lab, "against default", rules, bots=[BOOKS, "default"], **options)
    wins = {arm: arms.by_game(arm, "win", BOOKS) - 100 / arms.players for arm in rules}
    return {arm: mean_of(own, len(rules)) for arm, own in wins.items()}


def beyond(lab: sim.Study, points: Estimate, yes: str, perhaps: str, no: str) -> str:
    """Words for whether something exceeds the tolerance."""
    tolerance = 100 * lab.tolerance
    return yes if points.low > tolerance else perhaps if points.high > tolerance else no


def strength(lab: sim.Study, edge: Estimate) -> str:
    return beyond(lab, edge, "too strong", "perhaps too strong", "not too strong")


def study(**options: Any) -> Any:
    lab = sim.Study(GAME, QUESTION, **{"games": GAMES} | options)
    games = lab.games
    main = Arms(lab, "leanings", ARMS, games=4 * games)
    leanings(lab, main)
    use(lab, main)
    line = price_map(lab)
    held = stand_ins(lab)
    mending(lab, games)
    misjudgements(lab, games)
    further(lab)
    verdict(lab, main, line, held)
    return lab.finish(first=VERDICT)


def leanings(lab: sim.Study, main: Arms) -> None:
    added = list(ARMS)[1:]
    for column, label in (("win", "Points of win rate"), ("score", "Pounds")):
        shown = {
            arm: {own: main.change(arm, column, bot, family=12) for bot, own in LEANINGS.items()}
            for arm in added
        }
        title = f"Change in {'win rate' if column == 'win' else column}, by what a bot leans to"
        lab.show(LEANING, title, shown, label=label)
    for arm in added:
        gain = main.change(arm, "win", BOOKS)
        answer = (
            f"With {arm if arm == 'both' else f'only the {arm}'}, the leaning to books moves by "
            f"{gain:+} points of win rate and {main.change(arm, 'score', BOOKS):+} pounds. The "
            f"whole table's mean score moves by {main.change(arm, 'score'):+}."
        )
        lab.find(LEANING, answer, gain, main.run, CHANGE)
    levels = {arm: {own: main.level(arm, "win", b) for b, own in LEANINGS.items()} for arm in ARMS}
    lab.show(LEANING, "Percent of games won", levels, kind="table")
    parts = "score", "share_score", "diamond_score", "book_score", "cash"
    scores = {own: {p: main.level("base", p, b) for p in parts} for b, own in LEANINGS.items()}
    lab.show(LEANING, "What each leaning scores in the base game", scores, kind="table")
    lab.note(LEANING, "The twelve intervals of a figure hold together. Every order is seated.")


def use(lab: sim.Study, main: Arms) -> None:
    games = main.run.games.query("variant == 'both'")
    reached = {
        fate: pd.DataFrame({n: 100 * games[f"cooked_{n}"].isin(FATES[at:]) for n in range(1, 7)})
        for at, fate in enumerate(FATES)
    }
    shown = {fate: {f"tile {n}": mean_of(own[n]) for n in own} for fate, own in reached.items()}
    lab.show(USE, "Percent of games in which each tile gets so far", shown, kind="table")
    seen, taken, entered = (mean_of(own.sum(axis=1) / 100) for own in reached.values())
    answer = (
        f"Of the six tiles, {seen} are seen in a game, {taken} taken and {entered} entered. The "
        f"leaning to books pays {main.level('both', 'cooked_paid', BOOKS)} pounds for them, and "
        f"scores {main.level('both', 'cooked_bonus', BOOKS)}."
    )
    lab.find(USE, answer, entered, main.run, "the tiles entered in a game")

    tiers = {f"tier {n}": f"majority_{n}" for n in (1, 2, 3)}
    claims = {t: mean_of(main.by_game("both", c) * main.players) for t, c in tiers.items()}
    one, two, three = claims.values()
    answer = (
        f"In a game, the space is claimed {one} times at its first tier, {two} at its second and "
        f"{three} at its third."
    )
    lab.find(USE, answer, three, main.run, "the claims of the third tier in a game")
    shown = {
        own: {tier: main.level("both", column, bot) for tier, column in tiers.items()}
        for bot, own in LEANINGS.items()
    }
    lab.show(USE, "Claims of the space in a game, by leaning", shown, kind="table")


def break_even(cells: dict[int, dict[int, Estimate]]) -> str:
    """For each cost, the bonus above which the estimates stay over zero."""
    found = []
    for cost in COSTS:
        sizes = [cells[bonus][cost].size for bonus in BONUSES]
        last = max([at for at, size in enumerate(sizes) if size <= 0], default=-1)
        if last in (-1, len(sizes) - 1):
            found.append(f"under {BONUSES[0]}" if last < 0 else f"over {BONUSES[-1]}")
        else:
            found.append(f"{np.interp(0, sizes[last : last + 2], BONUSES[last : last + 2]):.0f}")
    return f"{' / '.join(found)} at a cost of {' / '.join(map(str, COSTS))}"


def price_map(lab: sim.Study) -> str:
    """Each cell has six like tiles, and is set against the same game without them."""
    rules = {f"{c} for {b}": ARMS["both"] | priced(c, b) for c in COSTS for b in BONUSES}
    arms = Arms(lab, "map", {"base": BASE, "majority": ARMS["majority"]} | rules)

    def cells(measure: Any, *details: Any) -> dict[int, dict[int, Estimate]]:
        return {b: {c: measure(f"{c} for {b}", *details) for c in COSTS} for b in BONUSES}

    def draw(title: str, held: str, shown: Any) -> None:
        lab.show(MAP, title, shown, label=f"A tile's cost | Its bonus | {held}", kind="map")

    score, wins = cells(arms.change, "score", "", "majority"), cells(arms.change, "win", BOOKS)
    draw("Where the tiles break even with the books that they displace", "Mean score", score)
    draw("What the whole expansion gives the leaning to books", "Points of win rate", wins)
    taken = cells(lambda arm: mean_of(arms.by_game(arm, "cooked_taken") * arms.players))
    draw("How many of the six are taken", "Tiles in a game", taken)
    line = f"The tiles break even at a bonus of about {break_even(score)}."
    lab.find(MAP, f"{line} Below that they lower the mean score.", run=arms.run)

    gains = {arm: arms.change(arm, "win", BOOKS) for arm in rules}
    least, most = (end(gains, key=gains.__getitem__) for end in (min, max))
    richest = f"{COSTS[0]} for {BONUSES[-1]}"
    edges = against_default(lab, {arm: rules[arm] for arm in (most, richest)}, seed=FRESH_SEED)
    tried = ", and ".join(f"{e:+} points at {a} ({strength(lab, e)})" for a, e in edges.items())
    answer = (
        f"Over the map, the leaning to books gains from {gains[least]:+} points (tiles at {least}) "
        f"to {gains[most]:+} ({most}); chance widens such a range. On a fresh seed and against "
        f"default bots, its wins less its share are {tried}."
    )
    lab.find(MAP, answer, gains[most], arms.run, CHANGE)
    lab.note(
        MAP,
        "In each cell all six tiles are alike, and the majority space is in play. The first map is "
        "the change that the tiles make, and the second the change from the base game. Each "
        f"cell's interval holds by itself: ± {gains[most].high - gains[most].size:.1f} points in "
        "the second, so read little into one cell. The line is drawn through the estimates.",
    )
    return line


def stand_ins(lab: sim.Study) -> str:
    added = {"as shipped": ARMS["both"]}
    added |= {name: ARMS["both"] | own for name, own in (STAND_INS | READINGS).items()}
    bases = {f"base, {name}": BASE | own for name, own in STAND_INS.items()}
    arms, edges = (
        Arms(lab, "stand-ins", {"base": BASE} | added | bases),
        against_default(lab, added),
    )
    gains = {
        name: arms.change(name, "win", BOOKS, f"base, {name}" if name in STAND_INS else "base")
        for name in added
    }
    for players in [] if lab.players else [2, 3]:
        name = f"{players} players"
        gains[name] = Arms(lab, name, ENDS, players=players).change("both", "win", BOOKS)
        edges |= against_default(lab, {name: ARMS["both"]}, players=players)
    for title, shown in {
        "What the expansion gives the leaning to books": gains,
        "With it, that leaning's wins less its share, against default bots": edges,
    }.items():
        lab.show(OTHERWISE, title, {"": shown}, label="Points of win rate")
    least, most = (end(gains, key=gains.__getitem__) for end in (min, max))
    said = {name: strength(lab, edge) for name, edge in edges.items()}
    doubts = [f"{own} in one case ({name})" for name, own in said.items() if "not" not in own]
    held = (
        f"Over {len(gains)} cases of stand-ins, rulings and tables, the leaning to books gains "
        f"from {gains[least]:+} points ({least}) to {gains[most]:+} ({most}). It is "
        f"{'; '.join(doubts) or 'too strong in none'}."
    )
    lab.find(OTHERWISE, held, gains[most], arms.run, CHANGE)
    return held


def mending(lab: sim.Study, games: int) -> None:
    cells = [f"bookkeeper_tiers.bookkeeper_{tier}.pounds" for tier in (1, 2, 3)]
    rules = {
        " / ".join(map(str, own)): ARMS["both"] | dict(zip(cells, own, strict=True))
        for own in PAYOUTS
    }
    arms = Arms(lab, "payouts", {"base": BASE} | rules)
    gains = {arm: arms.change(arm, "win", BOOKS) for arm in rules}
    lab.show(MEND, "What the leaning to books gains, by payout", {"": gains}, label="Points")
    pick = next((arm for arm in rules if gains[arm].size < 100 * lab.tolerance), list(rules)[-1])
    again = Arms(lab, "mended", {"base": BASE, pick: rules[pick]}, seed=FRESH_SEED, games=2 * games)
    gain = again.change(pick, "win", BOOKS)
    answer = (
        f"With the space paying {pick} pounds, the leaning to books gains {gain:+} points on a "
        f"fresh seed: {beyond(lab, gain, 'still a tilt', 'perhaps a tilt', 'no tilt')} to books."
    )
    lab.find(MEND, answer, gain, again.run, CHANGE)


def misjudgements(lab: sim.Study, games: int) -> None:
    """A bot that misjudged the new parts would be beaten by one that prized them more, or less."""
    corners = [(c, b) for c in COSTS[:: len(COSTS) - 1] for b in BONUSES[:: len(BONUSES) // 2]]
    prices: dict[str, Any] = {f"{c} for {b}": ARMS["both"] | priced(c, b) for c, b in corners}
    prices |= {"tiles alone": ARMS["tiles"], "both parts": ARMS["both"]}
    edges, family = {}, len(WITH_TILES) * len(prices) + len(WITH_SPACE)
    for rules, ways in ((prices, WITH_TILES), ({"the space": ARMS["both"]}, WITH_SPACE)):
        seated = [BOOKS, *(f"{way}={BOOKS}:{knobs}" for way, knobs in ways.items())]
        arms = Arms(lab, "ways", rules, bots=seated, players=4, games=max(games // 2, 1))
        for arm in rules:
            own = arms.by_game(arm, "score", BOOKS)
            edges[arm] = {w: mean_of(arms.by_game(arm, "score", w) - own, family) for w in ways}
    lab.show(BOTS, "Pounds gained by playing the new parts otherwise", edges, kind="table")
    edge, arm, way = max((own[way], arm, way) for arm, own in edges.items() for way in own)
    answer = (
        f"Of {family} trials of other ways to value the tiles and the space, "
        f"{sum(e.low > 0 for own in edges.values() for e in own.values())} clearly beat the book "
        f"bot's own. The best ({way}, with {arm}) is {edge:+} pounds ahead."
    )
    lab.find(BOTS, answer, edge, measure="its lead, in pounds")


def further(lab: sim.Study) -> None:
    seated = [f"books {weight}=default:books={weight}" for weight in WEIGHTS]
    arms = Arms(lab, "weights", ENDS, bots=seated, players=4)
    curves = {arm: {w: arms.level(arm, "win", f"books {w}") for w in WEIGHTS} for arm in ENDS}
    label = "The weight of books in the default bot | Percent of games won"
    lab.show(BOTS, "Does it pay to lean further to books?", curves, label=label, kind="curves")
    before, after = (max(own, key=own.__getitem__) for own in curves.values())
    answer = f"A weight of {before} for books wins most in the base game, and {after} with both."
    lab.find(BOTS, answer, run=arms.run)


def verdict(lab: sim.Study, main: Arms, line: str, held: str) -> None:
    gain, edges = main.change("both", "win", BOOKS), against_default(lab, ENDS)
    before, after = (main.level(arm, "win", BOOKS).size for arm in ENDS)
    tilt = beyond(lab, gain, "tilts the game", "may tilt the game", "does not tilt the game")
    answer = (
        f"Cooked Books {tilt} towards books. Bookkeeping is {strength(lab, edges['both'])}. "
        f"Among players of four leanings, the one for books goes from winning {before:.1f}% of "
        f"games to {after:.1f}% ({gain:+} points). Alone, the majority space gives it "
        f"{main.change('majority', 'win', BOOKS):+} points, and the tiles, at the prices in use, "
        f"{main.change('tiles', 'win', BOOKS):+}. Against default bots, its wins less its share go "
        f"from {edges['base']:+} points to {edges['both']:+}. The mean score moves by "
        f"{main.change('both', 'score'):+} pounds."
    )
    lab.find(VERDICT, answer, gain, main.run, CHANGE)
    lab.find(VERDICT, f"The printed tiles' prices are not known, so read the maps. {line} {held}")
    lab.note(
        VERDICT,
        "These are Mombasa's rules with stand-in components, so no score here is a prediction for "
        "the printed game. The majority space's payouts are the printed ones. A tilt is a gain "
        "beyond the tolerance. Too strong means that a bot which overrates books beats default "
        "bots, which do not, by more than the tolerance.",
    )
