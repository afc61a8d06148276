"""Mombasa's Cooked Books: six books that are paid for, and a majority space for bookkeepers.

The tiles' costs and bonuses are not known, so they are mapped. With the real ones in a file, add
`--set cooked=FILE.csv`: every answer but the maps is then about those. In any table that you
replace, keep the names of the rows that this file sets, or edit them here.
"""

from typing import Any

import numpy as np

import sim
from sim import Estimate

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

Estimates = dict[str, Estimate]
PriceMap = dict[int, dict[int, Estimate]]  # By bonus, and then by cost.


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


def study(**options: Any) -> sim.Findings:
    lab = sim.Study(GAME, QUESTION, **{"games": GAMES} | options)
    investigate(lab)
    return lab.finish(first=VERDICT)


def investigate(lab: sim.Study) -> dict[str, Any]:
    """Answer every question, and give the main estimates by name."""
    main = play(lab, "leanings", ARMS, games=4 * lab.games)
    wins, gains = leanings(lab, main)
    use(lab, main)
    score_map = price_map(lab)
    gains_by_case, edges_by_case = stand_ins(lab)
    gains_by_payout, mended_gain = mending(lab)
    leads = misjudgements(lab)
    further(lab)
    verdict(lab, main, f"{break_even(score_map)} {over_cases(lab, gains_by_case, edges_by_case)}")
    return {
        "wins": wins,
        "gains": gains,
        "score_map": score_map,
        "gains_by_case": gains_by_case,
        "edges_by_case": edges_by_case,
        "gains_by_payout": gains_by_payout,
        "mended_gain": mended_gain,
        "leads_of_other_ways": leads,
    }


def play(lab: sim.Study, name: str, arms: dict[str, Any], **options: Any) -> sim.Results:
    """Play each arm's rules, all on the same seeds and seatings."""
    variants = {arm: {"rules": rules} for arm, rules in arms.items()}
    return lab.run(name, variants=variants, **{"bots": list(LEANINGS), "trace": 0} | options)


def level(run: sim.Results, arm: str, column: str, bot: str = "", family: int = 1) -> Estimate:
    """Estimate a column's mean, for one bot or for every seat. Wins are in percent."""
    seats = run.seats[run.seats["variant"] == arm]
    mean = Estimate.of(seats[seats["bot"] == bot] if bot else seats, column, family=family)
    return 100 * mean if column == "win" else mean


def change(
    run: sim.Results, arm: str, column: str, bot: str = "", base: str = "base", family: int = 1
) -> Estimate:
    return level(run, arm, column, bot, family) - level(run, base, column, bot, family)


def in_a_game(run: sim.Results, arm: str, column: str) -> Estimate:
    """Estimate a column's total over the seats of a game."""
    return level(run, arm, column) * int(run.seats["seat"].max())


def against_default(lab: sim.Study, arms: dict[str, Any], **options: Any) -> Estimates:
    """Give the points by which the leaning to books wins over its share, among default bots."""
    run = play(lab, "against default", arms, bots=[BOOKS, "default"], **options)
    fair_share = 100 / run.seats["seat"].max()
    return {arm: level(run, arm, "win", BOOKS, len(arms)) - fair_share for arm in arms}


def ranked(estimates: dict[Any, Estimate]) -> list[Any]:
    """Give the names, from the lowest value to the highest."""
    return sorted(estimates, key=lambda name: estimates[name].value)


def beyond(lab: sim.Study, points: Estimate, yes: str, perhaps: str, no: str) -> str:
    """Words for whether something exceeds the tolerance."""
    tolerance = 100 * lab.tolerance
    return yes if points.low > tolerance else perhaps if points.high > tolerance else no


def strength(lab: sim.Study, edge: Estimate) -> str:
    return beyond(lab, edge, "too strong", "perhaps too strong", "not too strong")


def leanings(lab: sim.Study, main: sim.Results) -> tuple[dict[str, Estimates], ...]:
    """Give each leaning's wins in each arm, and its gains on the base game."""
    added = list(ARMS)[1:]

    def changes_in(column: str) -> dict[str, Estimates]:
        return {
            arm: {name: change(main, arm, column, bot, family=12) for bot, name in LEANINGS.items()}
            for arm in added
        }

    gains = changes_in("win")
    title = "Change in {}, by what a bot leans to"
    lab.show(LEANING, title.format("win rate"), gains, label="Points of win rate")
    lab.show(LEANING, title.format("score"), changes_in("score"), label="Pounds")
    for arm in added:
        gain = change(main, arm, "win", BOOKS)
        answer = (
            f"With {arm if arm == 'both' else f'only the {arm}'}, the leaning to books moves by "
            f"{gain:+} points of win rate and {change(main, arm, 'score', BOOKS):+} pounds. The "
            f"whole table's mean score moves by {change(main, arm, 'score'):+}."
        )
        lab.find(LEANING, answer, gain, main, CHANGE)
    wins = {
        arm: {name: level(main, arm, "win", bot) for bot, name in LEANINGS.items()} for arm in ARMS
    }
    lab.show(LEANING, "Percent of games won", wins, kind="table")
    parts = "score", "share_score", "diamond_score", "book_score", "cash"
    scores = {
        name: {part: level(main, "base", part, bot) for part in parts}
        for bot, name in LEANINGS.items()
    }
    lab.show(LEANING, "What each leaning scores in the base game", scores, kind="table")
    lab.note(LEANING, "The twelve intervals of a figure hold together. Every order is seated.")
    return wins, gains


def use(lab: sim.Study, main: sim.Results) -> None:
    games = main.games.query("variant == 'both'")
    tiles = {f"tile {n}": f"cooked_{n}" for n in range(1, 7)}
    reached = {fate: games[list(tiles.values())].isin(FATES[at:]) for at, fate in enumerate(FATES)}
    shown = {
        fate: {tile: 100 * Estimate.of(games, flags[column]) for tile, column in tiles.items()}
        for fate, flags in reached.items()
    }
    lab.show(USE, "Percent of games in which each tile gets so far", shown, kind="table")
    seen, taken, entered = (Estimate.of(games, flags.sum(axis=1)) for flags in reached.values())
    answer = (
        f"Of the six tiles, {seen} are seen in a game, {taken} taken and {entered} entered. The "
        f"leaning to books pays {level(main, 'both', 'cooked_paid', BOOKS)} pounds for them, and "
        f"scores {level(main, 'both', 'cooked_bonus', BOOKS)}."
    )
    lab.find(USE, answer, entered, main, "the tiles entered in a game")

    tiers = {f"tier {n}": f"majority_{n}" for n in (1, 2, 3)}
    one, two, three = (in_a_game(main, "both", column) for column in tiers.values())
    answer = (
        f"In a game, the space is claimed {one} times at its first tier, {two} at its second and "
        f"{three} at its third."
    )
    lab.find(USE, answer, three, main, "the claims of the third tier in a game")
    shown = {
        name: {tier: level(main, "both", column, bot) for tier, column in tiers.items()}
        for bot, name in LEANINGS.items()
    }
    lab.show(USE, "Claims of the space in a game, by leaning", shown, kind="table")


def break_even(scores: PriceMap) -> str:
    """Say, for each cost, the bonus above which the estimates stay over zero."""
    bonuses = []
    for cost in COSTS:
        values = [scores[bonus][cost].value for bonus in BONUSES]
        last = max([at for at, value in enumerate(values) if value <= 0], default=-1)
        if last in (-1, len(values) - 1):
            bonuses.append(f"under {BONUSES[0]}" if last < 0 else f"over {BONUSES[-1]}")
        else:
            bonuses.append(f"{np.interp(0, values[last : last + 2], BONUSES[last : last + 2]):.0f}")
    return (
        f"The tiles break even at a bonus of about {' / '.join(bonuses)} at a cost of "
        f"{' / '.join(map(str, COSTS))}."
    )


def price_map(lab: sim.Study) -> PriceMap:
    """Give what six like tiles add to the mean score, against the same game without them."""
    rules = {f"{c} for {b}": ARMS["both"] | priced(c, b) for c in COSTS for b in BONUSES}
    run = play(lab, "map", {"base": BASE, "majority": ARMS["majority"]} | rules)

    def draw(title: str, unit: str, by_arm: Estimates) -> PriceMap:
        cells = {
            bonus: {cost: by_arm[f"{cost} for {bonus}"] for cost in COSTS} for bonus in BONUSES
        }
        groups = {str(bonus): row for bonus, row in cells.items()}
        lab.show(MAP, title, groups, label=f"A tile's cost | Its bonus | {unit}", kind="map")
        return cells

    scores = {arm: change(run, arm, "score", base="majority") for arm in rules}
    gains = {arm: change(run, arm, "win", BOOKS) for arm in rules}
    taken = {arm: in_a_game(run, arm, "cooked_taken") for arm in rules}
    title = "Where the tiles break even with the books that they displace"
    score_map = draw(title, "Mean score", scores)
    draw("What the whole expansion gives the leaning to books", "Points of win rate", gains)
    draw("How many of the six are taken", "Tiles in a game", taken)
    lab.find(MAP, f"{break_even(score_map)} Below that they lower the mean score.", run=run)

    least, *_, most = ranked(gains)
    richest = f"{COSTS[0]} for {BONUSES[-1]}"
    edges = against_default(lab, {arm: rules[arm] for arm in (most, richest)}, seed=FRESH_SEED)
    tried = ", and ".join(
        f"{edge:+} points at {arm} ({strength(lab, edge)})" for arm, edge in edges.items()
    )
    answer = (
        f"Over the map, the leaning to books gains from {gains[least]:+} points (tiles at {least}) "
        f"to {gains[most]:+} ({most}); chance widens such a range. On a fresh seed and against "
        f"default bots, its wins less its share are {tried}."
    )
    lab.find(MAP, answer, gains[most], run, CHANGE)
    lab.note(
        MAP,
        "In each cell all six tiles are alike, and the majority space is in play. The first map is "
        "the change that the tiles make, and the second the change from the base game. Each "
        f"cell's interval holds by itself: ± {gains[most].reach:.1f} points in "
        "the second, so read little into one cell. The line is drawn through the estimates.",
    )
    return score_map


def stand_ins(lab: sim.Study) -> tuple[Estimates, Estimates]:
    """Give, for each case, what the leaning to books gains, and its edge over default bots."""
    added = {"as shipped": ARMS["both"]}
    added |= {name: ARMS["both"] | rules for name, rules in (STAND_INS | READINGS).items()}
    bases = {f"base, {name}": BASE | rules for name, rules in STAND_INS.items()}
    run = play(lab, "stand-ins", {"base": BASE} | added | bases)
    edges = against_default(lab, added)
    gains = {
        name: change(run, name, "win", BOOKS, f"base, {name}" if name in STAND_INS else "base")
        for name in added
    }
    for players in [] if lab.players else [2, 3]:
        name = f"{players} players"
        gains[name] = change(play(lab, name, ENDS, players=players), "both", "win", BOOKS)
        edges |= against_default(lab, {name: ARMS["both"]}, players=players)
    for title, shown in {
        "What the expansion gives the leaning to books": gains,
        "With it, that leaning's wins less its share, against default bots": edges,
    }.items():
        lab.show(OTHERWISE, title, {"": shown}, label="Points of win rate")
    lab.find(OTHERWISE, over_cases(lab, gains, edges), gains[ranked(gains)[-1]], run, CHANGE)
    return gains, edges


def over_cases(lab: sim.Study, gains: Estimates, edges: Estimates) -> str:
    least, *_, most = ranked(gains)
    doubts = [
        f"{strength(lab, edge)} in one case ({name})"
        for name, edge in edges.items()
        if edge.high > 100 * lab.tolerance
    ]
    return (
        f"Over {len(gains)} cases of stand-ins, rulings and tables, the leaning to books gains "
        f"from {gains[least]:+} points ({least}) to {gains[most]:+} ({most}). It is "
        f"{'; '.join(doubts) or 'too strong in none'}."
    )


def mending(lab: sim.Study) -> tuple[Estimates, Estimate]:
    """Give the gain with each payout, and that with the chosen one on a fresh seed."""
    cells = [f"bookkeeper_tiers.bookkeeper_{tier}.pounds" for tier in (1, 2, 3)]
    rules = {
        " / ".join(map(str, payout)): ARMS["both"] | dict(zip(cells, payout, strict=True))
        for payout in PAYOUTS
    }
    run = play(lab, "payouts", {"base": BASE} | rules)
    gains = {arm: change(run, arm, "win", BOOKS) for arm in rules}
    lab.show(MEND, "What the leaning to books gains, by payout", {"": gains}, label="Points")
    pick = next((arm for arm in rules if gains[arm].value < 100 * lab.tolerance), list(rules)[-1])
    again = play(
        lab, "mended", {"base": BASE, pick: rules[pick]}, seed=FRESH_SEED, games=2 * lab.games
    )
    gain = change(again, pick, "win", BOOKS)
    answer = (
        f"With the space paying {pick} pounds, the leaning to books gains {gain:+} points on a "
        f"fresh seed: {beyond(lab, gain, 'still a tilt', 'perhaps a tilt', 'no tilt')} to books."
    )
    lab.find(MEND, answer, gain, again, CHANGE)
    return gains, gain


def misjudgements(lab: sim.Study) -> dict[str, Estimates]:
    """A bot that misjudged the new parts would be beaten by one that prized them more, or less."""
    corners = [(c, b) for c in COSTS[:: len(COSTS) - 1] for b in BONUSES[:: len(BONUSES) // 2]]
    prices: dict[str, Any] = {f"{c} for {b}": ARMS["both"] | priced(c, b) for c, b in corners}
    prices |= {"tiles alone": ARMS["tiles"], "both parts": ARMS["both"]}
    edges, family = {}, len(WITH_TILES) * len(prices) + len(WITH_SPACE)
    for rules, ways in ((prices, WITH_TILES), ({"the space": ARMS["both"]}, WITH_SPACE)):
        seated = [BOOKS, *(f"{way}={BOOKS}:{knobs}" for way, knobs in ways.items())]
        run = play(lab, "ways", rules, bots=seated, players=4, games=max(lab.games // 2, 1))
        for arm in rules:
            edges[arm] = {
                way: level(run, arm, "score", way, family) - level(run, arm, "score", BOOKS)
                for way in ways
            }
    lab.show(BOTS, "Pounds gained by playing the new parts otherwise", edges, kind="table")
    trials = {(arm, way): edge for arm in edges for way, edge in edges[arm].items()}
    arm, way = ranked(trials)[-1]
    answer = (
        f"Of {family} trials of other ways to value the tiles and the space, "
        f"{sum(edge.low > 0 for edge in trials.values())} clearly beat the book "
        f"bot's own. The best ({way}, with {arm}) is {trials[arm, way]:+} pounds ahead."
    )
    lab.find(BOTS, answer, trials[arm, way], measure="its lead, in pounds")
    return edges


def further(lab: sim.Study) -> None:
    seated = [f"books {weight}=default:books={weight}" for weight in WEIGHTS]
    run = play(lab, "weights", ENDS, bots=seated, players=4)
    curves = {arm: {w: level(run, arm, "win", f"books {w}") for w in WEIGHTS} for arm in ENDS}
    label = "The weight of books in the default bot | Percent of games won"
    lab.show(BOTS, "Does it pay to lean further to books?", curves, label=label, kind="curves")
    before, after = (ranked(curve)[-1] for curve in curves.values())
    answer = f"A weight of {before} for books wins most in the base game, and {after} with both."
    lab.find(BOTS, answer, run=run)


def verdict(lab: sim.Study, main: sim.Results, other_cases: str) -> None:
    gain, edges = change(main, "both", "win", BOOKS), against_default(lab, ENDS)
    before, after = (level(main, arm, "win", BOOKS).value for arm in ENDS)
    tilt = beyond(lab, gain, "tilts the game", "may tilt the game", "does not tilt the game")
    answer = (
        f"Cooked Books {tilt} towards books. Bookkeeping is {strength(lab, edges['both'])}. "
        f"Among players of four leanings, the one for books goes from winning {before:.1f}% of "
        f"games to {after:.1f}% ({gain:+} points). Alone, the majority space gives it "
        f"{change(main, 'majority', 'win', BOOKS):+} points, and the tiles, at the prices in use, "
        f"{change(main, 'tiles', 'win', BOOKS):+}. Against default bots, its wins less its share "
        f"go from {edges['base']:+} points to {edges['both']:+}. The mean score moves by "
        f"{change(main, 'both', 'score'):+} pounds."
    )
    lab.find(VERDICT, answer, gain, main, CHANGE)
    lab.find(VERDICT, f"The printed tiles' prices are not known, so read the maps. {other_cases}")
    lab.note(
        VERDICT,
        "These are Mombasa's rules with stand-in components, so no score here is a prediction for "
        "the printed game. The majority space's payouts are the printed ones. A tilt is a gain "
        "beyond the tolerance. Too strong means that a bot which overrates books beats default "
        "bots, which do not, by more than the tolerance.",
    )
