"""Mombasa's Cooked Books: six books that are paid for, and a majority space for bookkeepers.

The tiles' costs and bonuses are not known, so several are tried. With the real ones in a file, add
`--set cooked=FILE.csv`. In any table that you replace, keep the names of the rows that this file
sets, or edit them here.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

import sim
from sim import Estimate

Rules = dict[str, Any]
Estimates = dict[str, Estimate]

GAME = "mombasa"
QUESTION = "What does Cooked Books do to Mombasa? Does bookkeeping become too strong?"
GAMES = 4800  # For each check. The main arms get more.
COSTS, MULTIPLES = [2, 4, 6], [1, 1.5, 2, 2.5, 3]  # A tile's bonus is a multiple of its cost.
FRESH_SEED = 1636  # Only for confirming the mend.

LEANINGS = {"accountant": "books", "jeweller": "diamonds", "investor": "shares", "dabbler": "a mix"}
BOOKS = "accountant"
KEEN = "accountant=default:books=1.4"  # As keen on books, but with no whim about shares.
BASE = {"cooked_books": False, "bookkeeper_majority": False}
TILES, SPACE = BASE | {"cooked_books": True}, BASE | {"bookkeeper_majority": True}
BOTH = {"cooked_books": True, "bookkeeper_majority": True}
ARMS = {"base": BASE, "tiles": TILES, "majority": SPACE, "both": BOTH}
IN_USE, FREE = "the prices in use", "no cost, and the same profit"
MEAN, GENEROUS = "a bonus equal to the cost", "£1 for a bonus of £16"
PRICES: dict[str, Callable[[int, int], tuple[int, int]]] = {  # From a tile's cost and bonus.
    FREE: lambda cost, bonus: (0, max(bonus - cost, 0)),
    MEAN: lambda cost, _: (cost, cost),
    "a bonus of three times the cost": lambda cost, _: (cost, 3 * cost),
    GENEROUS: lambda *_: (1, 16),
}
WEIGHTS = 0.7, 0.9, 1.1, 1.4  # Of books, in the default bot.
MEND = {"bookkeeper_tiers.bookkeeper_2.pounds": 3, "bookkeeper_tiers.bookkeeper_3.pounds": 5}
VERSIONS: dict[str, Rules] = {"base": BASE, "printed": BOTH, "mended": BOTH | MEND}
WITH_TILES = {"no tiles": "never=take_cooked_book", "keener": "cooking=2", "cooler": "cooking=-2"}
WITH_SPACE = {"no claims": "auditing=-10", "keener": "auditing=1", "cooler": "auditing=-1"}
FATES = "seen", "taken", "entered"

VERDICT, LEANING = "What does adding it do?", "Which leaning gains?"
PARTS, USE = "Do the parts add up?", "How are the tiles and the space used?"
WORTH, MAP = "What are the tiles worth?", "What if the tiles cost and score otherwise?"
SMALLER, OTHERWISE = "Would a smaller payout even it out?", "Does it rest on the stand-ins?"
BOTS = "Do the bots play it well?"
CHANGE, POINTS = "the change in its win rate, in percentage points", "Percentage points of wins"


def barred_from(first: int) -> Rules:
    return {f"book_track.{space}.takes_a": space < first for space in range(1, 16)}


def repriced(lab: sim.Study, price: Callable[[int, int], tuple[int, int]]) -> Rules:
    """Give the rules that set each tile's cost and bonus, from those that it has."""
    return {
        f"cooked.{tile['name']}.{column}": value
        for tile in lab.rules["cooked"]
        for column, value in zip(("cost", "bonus"), price(tile["cost"], tile["bonus"]), strict=True)
    }


def all_at(lab: sim.Study, cost: int, multiple: float) -> Rules:
    return BOTH | repriced(lab, lambda *_: (cost, round(cost * multiple)))


def recast(kind: str, *cards: str) -> Rules:
    return {f"cards.{card}.kind": kind for card in cards}


STAND_INS: dict[str, Rules] = {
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
READINGS: dict[str, Rules] = {"face-down tiles still score": {"face_down_scores": True}}
PAYOUTS: dict[str, Rules] = {  # To try for the space.
    "2, 4 and 7 pounds": dict(zip(MEND, (4, 7), strict=True)),
    "2, 3 and 5 pounds": MEND,
    "as in Skymines, the game's successor": {
        f"bookkeeper_tiers.bookkeeper_{tier}.{column}": value
        for tier, gains in {2: (2, 1), 3: (3, 2)}.items()
        for column, value in zip(("pounds", "points"), gains, strict=True)
    },
}


def study(**options: Any) -> sim.Findings:
    lab = sim.Study(GAME, QUESTION, **{"games": GAMES} | options)
    investigate(lab)
    main = play_the_parts(lab)  # It is stored, and so is not played again.
    leanings(lab, main)
    use(lab, main)
    payouts(lab, main)
    weights(lab)
    misjudgements(lab)
    return lab.finish(first=VERDICT)


def investigate(lab: sim.Study) -> dict[str, Any]:
    """Answer the main questions, and give by name the estimates that the findings page shows."""
    main = play_the_parts(lab)
    found = parts(lab, main) | price_map(lab, main) | mending(lab) | stand_ins(lab)
    return found | verdict(lab, main, found["edges"]["as shipped"])


def play(
    lab: sim.Study, name: str, arms: dict[str, Rules], size: float = 1, **options: Any
) -> sim.Results:
    """Play each arm's rules on the same seeds and seatings, for `size` times the study's games."""
    variants = {arm: {"rules": rules} for arm, rules in arms.items()}
    usual = {"bots": list(LEANINGS), "trace": 0, "games": math.ceil(size * lab.games)}
    return lab.run(name, variants=variants, **usual | options)


def at_prices(lab: sim.Study, *names: str) -> dict[str, Rules]:
    """Give the arms that have the tiles, at each of these other prices."""
    return {
        f"{arm}, {name}": ARMS[arm] | repriced(lab, PRICES[name])
        for name in names
        for arm in ("tiles", "both")
    }


def play_the_parts(lab: sim.Study) -> sim.Results:
    return play(lab, "parts", ARMS | at_prices(lab, FREE), 7)


def level(run: sim.Results, arm: str, column: str, bot: str = "", family: int = 1) -> Estimate:
    """Estimate a column's mean, for one bot or for every seat. Wins are in percent."""
    seats = run.seats[run.seats["variant"] == arm]
    mean = Estimate.of(seats[seats["bot"] == bot] if bot else seats, column, family=family)
    return 100 * mean if column == "win" else mean


def change(run: sim.Results, arm: str, column: str, bot: str = "", family: int = 1) -> Estimate:
    return level(run, arm, column, bot, family) - level(run, "base", column, bot, family)


def lead(seats: Any) -> Estimate:
    """Estimate the pounds by which the leaning to books ends ahead of its rivals' mean score."""
    own, rivals = seats[seats["bot"] == BOOKS], seats[seats["bot"] != BOOKS]
    return Estimate.of(own, "score") - Estimate.of(rivals, "score")


def in_a_game(run: sim.Results, arm: str, column: str) -> Estimate:
    """Estimate a column's total over the seats of a game."""
    return level(run, arm, column) * int(run.seats["seat"].max())


def ranked(estimates: dict[Any, Estimate]) -> list[Any]:
    """Give the names, from the lowest value to the highest."""
    return sorted(estimates, key=lambda name: estimates[name].value)


def beyond(lab: sim.Study, points: Estimate, yes: str, perhaps: str, no: str) -> str:
    """Give the words for whether something exceeds the tolerance."""
    tolerance = 100 * lab.tolerance
    return yes if points.low > tolerance else perhaps if points.high > tolerance else no


def leanings(lab: sim.Study, main: sim.Results) -> None:
    added = list(ARMS)[1:]

    def changes_in(column: str) -> dict[str, Estimates]:
        return {
            arm: {name: change(main, arm, column, bot, family=12) for bot, name in LEANINGS.items()}
            for arm in added
        }

    title = "Change in {}, by what a bot leans to"
    lab.show(LEANING, title.format("win rate"), changes_in("win"), label=POINTS)
    lab.show(LEANING, title.format("score"), changes_in("score"), label="Pounds")
    for arm in added:
        gain = change(main, arm, "win", BOOKS)
        answer = (
            f"With {arm if arm == 'both' else f'only the {arm}'}, the leaning to books moves by "
            f"{gain:+} percentage points and {change(main, arm, 'score', BOOKS):+} pounds. The "
            f"whole table's mean score moves by {change(main, arm, 'score'):+}."
        )
        lab.find(LEANING, answer, gain, main, CHANGE)
    wins = {
        arm: {name: level(main, arm, "win", bot) for bot, name in LEANINGS.items()} for arm in ARMS
    }
    lab.show(LEANING, "Percent of games won", wins, kind="table")
    columns = "score", "share_score", "diamond_score", "book_score", "cash"
    scores = {
        name: {column: level(main, "base", column, bot) for column in columns}
        for bot, name in LEANINGS.items()
    }
    lab.show(LEANING, "What each leaning scores in the base game", scores, kind="table")
    lab.note(LEANING, "The twelve intervals of a figure hold together. Every order is seated.")


def parts(lab: sim.Study, main: sim.Results) -> dict[str, Any]:
    """If the space helps by paying for the tiles, then tiles that cost nothing will add up."""
    others = [name for name in PRICES if name != FREE]
    run = play(lab, "prices", at_prices(lab, *others), 3)
    before, space = level(main, "base", "win", BOOKS), change(main, "majority", "win", BOOKS)
    tiles, both = (
        {
            IN_USE: change(main, arm, "win", BOOKS),
            FREE: change(main, f"{arm}, {FREE}", "win", BOOKS),
        }
        | {name: level(run, f"{arm}, {name}", "win", BOOKS) - before for name in others}
        for arm in ("tiles", "both")
    )
    extra = {name: both[name] - tiles[name] - space for name in both}
    gains = {"tiles alone": tiles, "space alone": dict.fromkeys(both, space), "both": both}
    title = "What the leaning to books gains, by the tiles' prices"
    lab.show(PARTS, title, gains | {"both, less the two alone": extra}, label=POINTS)
    answer = (
        f"Together, the parts give the leaning to books {extra[IN_USE]:+} percentage points beyond "
        f"the sum of the two alone. If the tiles cost nothing and make the same profit, that is "
        f"{extra[FREE]:+}. So {extra[IN_USE] - extra[FREE]:+} comes from having to pay for them."
    )
    lab.find(PARTS, answer, extra[IN_USE], main, "the gain beyond the sum, in percentage points")

    taken = {
        name: {arm: level(main, arm, "cooked_taken", bot) for arm in ("tiles", "both")}
        for bot, name in LEANINGS.items()
    }
    lab.show(PARTS, "Tiles taken in a game, by leaning", taken, kind="table")
    best = ranked(tiles)[-1]
    leads = [name for name in tiles if (space - tiles[name]).low > 0]
    answer = (
        f"The space alone gives {space:+} percentage points, which is clearly more than the tiles "
        f"alone at {len(leads)} of {len(tiles)} sets of prices. They give most at {best} "
        f"({tiles[best]:+})."
    )
    lab.find(PARTS, answer, space - tiles[best], main, "the space's gain, less the best tiles'")
    return {"gains": gains, "beyond_sum": extra, "taken": taken}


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

    six = "+".join(tile["name"] for tile in lab.rules["cooked"])
    lab.worth(WORTH, bots="default", rules=BOTH, only=six)


def break_even(gains: dict[int, Estimate]) -> Estimate:
    """Estimate the bonus at which the gain is 0, with straight lines between the bonuses tried.

    The interval spans every bonus whose gain may be 0. An end beyond those tried is infinite.
    """
    bonuses = np.linspace(min(gains), max(gains), 1001)
    value, low, high = (
        np.interp(bonuses, list(gains), ends) for ends in zip(*gains.values(), strict=True)
    )

    def first_gain(curve: Any) -> float:
        return -math.inf if curve[0] > 0 else float(min(bonuses[curve > 0], default=math.inf))

    def last_loss(curve: Any) -> float:
        return math.inf if curve[-1] <= 0 else float(max(bonuses[curve <= 0], default=-math.inf))

    middle = last_loss(value)
    return Estimate(middle if math.isfinite(middle) else math.nan, first_gain(high), last_loss(low))


def price_map(lab: sim.Study, main: sim.Results) -> dict[str, Any]:
    """Map what six like tiles add to the mean score, against the same game without them."""
    rules = {f"{c} for {m}": all_at(lab, c, m) for c in COSTS for m in MULTIPLES}
    run, without = play(lab, "map", rules, 2), level(main, "majority", "score")

    def draw(title: str, unit: str, by_arm: Estimates) -> None:
        cells = {str(m): {c: by_arm[f"{c} for {m}"] for c in COSTS} for m in MULTIPLES}
        label = ["A tile's cost", "Its bonus, as a multiple of its cost", unit]
        lab.show(MAP, title, cells, label=label, kind="map")

    scores = {arm: level(run, arm, "score") - without for arm in rules}
    draw("What six like tiles add to the mean score", "Pounds", scores)
    taken = {arm: in_a_game(run, arm, "cooked_taken") for arm in rules}
    draw("How many of the six are taken", "Tiles in a game", taken)
    bonuses = {
        c: break_even({round(c * m): scores[f"{c} for {m}"] for m in MULTIPLES}) for c in COSTS
    }
    for cost, bonus in bonuses.items():
        answer = f"At a cost of {cost}, the bonus that leaves the mean score as it was is {bonus}."
        lab.find(MAP, answer, bonus, run, "the break-even bonus, in pounds")
    lab.note(
        MAP,
        "The majority space is in play. Poor tiles crowd better books out of the display. A "
        "break-even bonus is unknown if it lies outside the map.",
    )
    return {"break_even": bonuses}


def mending(lab: sim.Study) -> dict[str, Any]:
    run = play(lab, "mended", VERSIONS, 3, seed=FRESH_SEED)
    gains = {version: change(run, version, "win", BOOKS) for version in ("printed", "mended")}
    answer = (
        f"With the space paying 2, 3 and 5 pounds, the leaning to books gains {gains['mended']:+} "
        f"percentage points on a fresh seed, against {gains['printed']:+} as printed. That is "
        f"{beyond(lab, gains['mended'], 'still a tilt', 'perhaps still a tilt', 'no tilt')}."
    )
    lab.find(SMALLER, answer, gains["mended"], run, CHANGE)
    return {"fresh_gains": gains}


def payouts(lab: sim.Study, main: sim.Results) -> None:
    run = play(lab, "payouts", {name: BOTH | payout for name, payout in PAYOUTS.items()}, 7)
    before = level(main, "base", "win", BOOKS)
    gains = {name: level(run, name, "win", BOOKS) - before for name in PAYOUTS}
    lab.show(SMALLER, "What the leaning to books gains, by payout", {"": gains}, label=POINTS)


def stand_ins(lab: sim.Study) -> dict[str, Any]:
    """Seat the leaning to books among default bots, in each version of each case."""
    same_base = {"as shipped": {}, **READINGS}  # These leave the base game as it is.
    same_base |= {f"tiles with {name}": repriced(lab, PRICES[name]) for name in (MEAN, GENEROUS)}
    cases: dict[str, Any] = {
        case: {"rules": rules} for case, rules in (same_base | STAND_INS).items()
    }
    cases |= {f"{n} players": {"players": n} for n in ([] if lab.players else [2, 3])}

    def arm(version: str, case: str) -> str:
        return f"{version}, {'as shipped' if version == 'base' and case in same_base else case}"

    variants = {
        f"{version}, {case}": options | {"rules": rules | options.get("rules", {})}
        for case, options in cases.items()
        for version, rules in VERSIONS.items()
        if arm(version, case) == f"{version}, {case}"
    }
    run = lab.run("stand-ins", variants=variants, bots=[KEEN, "default"], trace=0)
    seats = dict(list(run.seats.groupby("variant", observed=True)))
    leads = {name: lead(rows) for name, rows in seats.items()}
    gains = {
        version: {case: leads[arm(version, case)] - leads[arm("base", case)] for case in cases}
        for version in ("printed", "mended")
    }
    edges = {
        case: level(run, arm("printed", case), "win", BOOKS)
        - 100 / seats[arm("printed", case)]["seat"].max()
        for case in cases
    }
    lab.show(OTHERWISE, "What the leaning to books gains on default bots", gains, label="Pounds")
    lab.show(OTHERWISE, "Its wins less its share, as printed", {"": edges}, label=POINTS)
    for version, own in gains.items():
        least, *_, most = ranked(own)
        answer = (
            f"Over {len(own)} cases, the {version} expansion lets the leaning to books gain on "
            f"default bots by from {own[least]:+} pounds ({least}) to {own[most]:+} ({most}). "
            "Chance widens such a range."
        )
        lab.find(OTHERWISE, answer, own[most], run, "the largest gain, in pounds")
    best = ranked(edges)[-1]
    answer = f"It does best with {best}, where its wins less its share are {edges[best]:+}."
    lab.find(OTHERWISE, answer, edges[best], run, "its wins less its share, in percentage points")
    return {"gains_by_case": gains, "edges": edges}


def weights(lab: sim.Study) -> None:
    seated = [f"books {weight}=default:books={weight}" for weight in WEIGHTS]
    run = play(lab, "weights", VERSIONS, 3, bots=seated, players=4)
    curves = {v: {w: level(run, v, "win", f"books {w}") for w in WEIGHTS} for v in VERSIONS}
    label = ["The weight of books in the default bot", "Percent of games won"]
    lab.show(BOTS, "Does it pay to lean further to books?", curves, label=label, kind="curves")
    best = ", ".join(f"{ranked(curve)[-1]} in the {v} game" for v, curve in curves.items())
    lab.find(BOTS, f"The weight for books that won most is {best}.", run=run)


def misjudgements(lab: sim.Study) -> None:
    """A bot that misjudged the new parts would be beaten by one that prized them more, or less."""
    corners = [(c, m) for c in (COSTS[0], COSTS[-1]) for m in (MULTIPLES[0], MULTIPLES[-1])]
    arms = {f"{c} for {c * m}": all_at(lab, c, m) for c, m in corners}
    arms |= {"tiles alone": TILES, "both parts": BOTH}
    edges, family = {}, len(WITH_TILES) * len(arms) + len(WITH_SPACE)
    for rules, ways in ((arms, WITH_TILES), ({"the space": BOTH}, WITH_SPACE)):
        seated = [BOOKS, *(f"{way}={BOOKS}:{knobs}" for way, knobs in ways.items())]
        run = play(lab, "ways", rules, bots=seated, players=4)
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


def verdict(lab: sim.Study, main: sim.Results, edge: Estimate) -> dict[str, Any]:
    before, after = (level(main, arm, "win", BOOKS) for arm in ("base", "both"))
    gain = after - before
    tilt = beyond(lab, gain, "tilts the game", "may tilt the game", "does not tilt the game")
    pays = beyond(lab, edge, "pays", "may pay", "does not pay")
    answer = (
        f"Cooked Books {tilt} towards books, and leaning hard to them {pays}. Among players of "
        f"four leanings, the one for books goes from winning {before.value:.1f}% of games to "
        f"{after.value:.1f}% ({gain:+} percentage points). Among default bots, its wins less its "
        f"share are {edge:+}. The mean score moves by {change(main, 'both', 'score'):+} pounds."
    )
    lab.find(VERDICT, answer, gain, main, CHANGE)
    lab.note(
        VERDICT,
        "These are Mombasa's rules with stand-in components, so no score here is a prediction for "
        "the printed game. The majority space's payouts are the printed ones, but the tiles' "
        "prices are not known. A tilt is a gain beyond the tolerance.",
    )
    return {"before": before, "after": after}
