"""Isle of Skye's six Adjacency Scrolls, against the base game and against the same tiles blank.

With the real tiles, add `--set new_tiles=FILE.csv`.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

import sim
from sim import Estimate

QUESTION = "What do the Adjacency Scrolls do to Isle of Skye?"
GAME = "isle-of-skye"
GAMES = 40_000  # For each main arm. The others get a share of that.
EFFECT, WORTH = "What does adding them do to the game?", "What is each scroll worth?"
CATTLE, GOALS = "Is the cattle scroll too weak?", "Which scoring tiles suit them?"
SEATS, DOUBTS = "Do they tilt the seats?", "Do the answers survive what we do not know?"
KEEPING = "What does a player lose by always discarding a scroll?"
OLD = ["sheep", "cattle", "farm", "broch", "lighthouse", "ship", "whisky"]
COW = "adjacent_cattle"
WEAK = 0.75  # Scrolls are alike unless one scores under this share of the other.
SMALL = 0.03  # A change in the mean score, as a share of it, that a player would not notice.
EVERY_GAME = 10**8
BASE, ON, BLANK = ({"adjacency_scrolls": arm} for arm in ("off", "on", "blank"))
PAIR = {"base": BASE, "scrolls": ON}
SLOTS = [f"slot_{slot}" for slot in "abcd"]  # The scoring tiles in play.
DISPUTED = {"1.sheep": 0, "18.sheep": 0, "23.road_south": 1, "32.ships": 1, "70.sheep": 2}
OTHER_BOTS = ["default:courting=0,keeping=0,foresight=0", "opportunist"]

Estimates = dict[str, Estimate]
Seats: TypeAlias = pd.DataFrame  # Some rows of a run's seats, usually those of one variant.


def study(**options: Any) -> sim.Findings:
    lab = sim.Study(GAME, QUESTION, **{"games": GAMES} | options)
    investigate(lab)
    return lab.finish(first=EFFECT)


def investigate(lab: sim.Study) -> dict[str, Any]:
    """Answer every question, and give the main estimates by name."""
    arms = {"base": BASE, "scrolls": ON, "blank": BLANK}
    run, (base, on, blank) = play(lab, "arms", arms, trace=EVERY_GAME)
    return {
        **effect(lab, run, base, on, blank),
        **worth(lab, run, on, blank),
        **cattle(lab, run, on, blank),
        **goals(lab, run, base, on),
        **seat_order(lab, run, base, on),
        **doubts(lab, base),
    }


def play(
    lab: sim.Study, name: str, arms: dict[str, Any], part: int = 0, **options: Any
) -> tuple[sim.Results, list[Seats]]:
    """Play each arm's rules, for one `part` in so many of the games, and give each arm's seats."""
    variants = {arm: {"rules": rules} for arm, rules in arms.items()}
    size = {"games": max(lab.games // part, 20)} if part else {}
    run = lab.run(name, variants=variants, **{"bots": "default", "trace": 0} | size | options)
    seats = with_traces(run) if options.get("trace") else run.seats
    return run, [seats[seats["variant"] == arm] for arm in arms]


def with_traces(run: sim.Results) -> Seats:
    """Add to each seat its draws of each kind, and its game's prices, spread and scoring tiles."""
    game, seat = ["condition", "game"], ["condition", "game", "seat"]
    draws = run.items.pivot(index=seat, columns="item", values=["offered", "taken"])
    by_good = run.market.groupby([*game, "good"], observed=False)["price"]
    prices = by_good.agg(paid="sum", priced="size").unstack()
    for table in (draws, prices):
        table.columns = [f"{kind}_{what}" for what, kind in table.columns]
    games = run.games.set_index(game)[["spread", *SLOTS]]
    return run.seats.join(draws, on=seat).join(prices, on=game).join(games, on=game)


def total(seats: Seats, kinds: list[str], what: str) -> pd.Series:
    return seats[[f"{kind}_{what}" for kind in kinds]].sum(axis=1)


def points(seats: Seats, kinds: list[str], family: int = 1) -> Estimate:
    scored, built = total(seats, kinds, "points"), total(seats, kinds, "scrolls")
    return Estimate.of(seats, scored, per=built, family=family)


def doubled(seats: Seats, kinds: list[str]) -> Estimate:
    built = total(seats, kinds, "scrolls")
    return 100 * Estimate.of(seats, total(seats, kinds, "doubled"), per=built)


def price(seats: Seats, kinds: list[str]) -> Estimate:
    return Estimate.of(seats, total(seats, kinds, "paid"), per=total(seats, kinds, "priced"))


def discards(seats: Seats, kinds: list[str]) -> Estimate:
    drawn = total(seats, kinds, "offered")
    return 100 * Estimate.of(seats, drawn - total(seats, kinds, "taken"), per=drawn)


def holder_wins(seats: Seats, kinds: list[str]) -> Estimate:
    built = total(seats, kinds, "scrolls")
    return 100 * Estimate.of(seats, built * seats["win"], per=built)


def drawer_wins(seats: Seats, kinds: list[str]) -> Estimate:
    drawn = total(seats, kinds, "offered")
    return 100 * Estimate.of(seats, drawn * seats["win"], per=drawn)


MEASURES: dict[str, tuple[str, Callable[[Seats, list[str]], Estimate]]] = {
    "points": ("Points when built", points),
    "doubled": ("Doubled (%)", doubled),
    "price": ("Price (gold)", price),
    "discards": ("Discarded (%)", discards),
    "holder_wins": ("Holder wins (%)", holder_wins),
    "drawer_wins": ("Drawer wins (%)", drawer_wins),
}


def change(before: Seats, after: Seats, column: str = "score", family: int = 1) -> Estimate:
    return Estimate.of(after, column, family=family) - Estimate.of(before, column, family=family)


def new_kinds(lab: sim.Study) -> list[str]:
    return list(dict.fromkeys(tile["scroll"] for tile in lab.rules["new_tiles"]))


def cattles_rivals(lab: sim.Study) -> list[str]:
    """Give the other new kinds of scroll, or none if no new tile has the cattle scroll."""
    new = new_kinds(lab)
    return [kind for kind in new if kind != COW] if COW in new else []


def faceless_tiles(lab: sim.Study) -> list[str]:
    return [tile["name"] for tile in lab.rules["new_tiles"] if tile["north"] == "none"]


def ranked(estimates: Estimates) -> list[str]:
    """Give the names, from the lowest value to the highest."""
    return sorted(estimates, key=lambda name: np.nan_to_num(estimates[name].value))


def words(name: str) -> str:
    return name.replace("_", " ")


def effect(lab: sim.Study, run: sim.Results, base: Seats, on: Seats, blank: Seats) -> Estimates:
    new, moved, usual = new_kinds(lab), change(base, on), base["score"].mean()
    is_clear = moved.low > 0 or moved.high < 0
    size = "the scores" if is_clear else "too little to tell from so few games"
    size = "little" if max(-moved.low, moved.high) < SMALL * usual else size
    share = (points(on, new) / points(on, OLD)).value
    strength = "more than" if share > 1 / WEAK else "about as much as"
    strength = "less than" if share < WEAK else strength
    answer = (
        f"They change {size}, and score {strength} the old scrolls do. With {on['seat'].max()} "
        f"players the mean score of {usual:.0f} moves by {moved:+} points, and the gap from first "
        f"to last by {change(base, on, 'spread'):+}. A new scroll that is built scores "
        f"{points(on, new)} points, and an old one {points(on, OLD)}. Players discard "
        f"{discards(on, new)}% of the new tiles that they draw, and {discards(on, OLD)}% of the "
        f"old scroll tiles. All scrolls bring a player {Estimate.of(on, 'scroll_points')} points, "
        f"from {Estimate.of(base, 'scroll_points')}."
    )
    lab.find(EFFECT, answer, moved, run, "the change in the mean score")
    answer = (
        f"The same tiles with blank scrolls move the mean score by {change(base, blank):+}, so the "
        f"scrolls themselves add {change(blank, on):+}."
    )
    lab.find(EFFECT, answer, change(blank, on), run, "the mean score, against blank tiles")
    columns = {"score": "Score", "scroll_points": "Points from scrolls", "gold": "Gold at the end"}
    columns["spread"] = "Gap from first to last"
    shown = {
        name: {title: change(base, seats, column) for column, title in columns.items()}
        for name, seats in {"with the six tiles": on, "with them blank": blank}.items()
    }
    lab.show(EFFECT, "Changes from the base game", shown, label="Change, on the same luck")
    if faceless_tiles(lab):
        lab.note(
            EFFECT,
            "The new tiles' faces are stand-ins. These are figures for such scrolls on faces like "
            "those of the old scroll tiles, and not for the printed tiles.",
        )
    return {"score_change": moved, "score_change_if_blank": change(base, blank)}


def worth(lab: sim.Study, run: sim.Results, on: Seats, blank: Seats) -> dict[str, Any]:
    new, old = new_kinds(lab), [kind for kind in OLD if on[f"{kind}_scrolls"].any()]
    scores = {words(kind): points(on, [kind]) for kind in new + old}
    listed = (
        ", ".join(f"{name} {scores[name]}" for name in map(words, kinds)) for kinds in (new, old)
    )
    answer = "A new scroll that is built scores: {}. The old ones score: {}.".format(*listed)
    gap = points(on, new) - points(on, OLD)
    lab.find(WORTH, answer, gap, run, "a new scroll's points, less an old one's")
    answer = (
        f"A new scroll is doubled {doubled(on, new)}% of the time, and an old one "
        f"{doubled(on, OLD)}%. A new tile is priced at {price(on, new)} gold, the same tile blank "
        f"at {price(blank, new)}, an old scroll tile at {price(on, OLD)} and a tile with no scroll "
        f"at {price(on, ['no_scroll'])}. Blank, {discards(blank, new)}% are discarded."
    )
    gap = price(on, new) - price(blank, new)
    lab.find(WORTH, answer, gap, run, "the gold that the scroll adds to a price")
    lab.worth(KEEPING, bots="default", rules=ON, only=new + old, games=max(lab.games // 8, 12))
    lab.show(WORTH, "What each scroll scores", {"": scores}, label="Points, when it is built")
    rows = {words(kind): (on, [kind]) for kind in new + old}
    rows |= {"all new": (on, new), "all old": (on, OLD), "all new, blank": (blank, new)}
    by_measure = {
        key: {name: measure(*row) for name, row in rows.items()}
        for key, (_, measure) in MEASURES.items()
    }
    shown = {title: by_measure[key] for key, (title, _) in MEASURES.items()}
    lab.show(WORTH, "Each scroll, with the six tiles in the bag", shown, kind="table")
    lab.note(
        WORTH,
        "Draws are random, so the drawer's wins are an effect. The holder's are an association: a "
        "player with more tiles holds more of every kind. Points are those of the scrolls that "
        "players chose to build. Every price is paid, by a buyer or by the owner.",
    )
    return {"points_by_scroll": scores, "by_measure": by_measure}


def cattle(lab: sim.Study, run: sim.Results, on: Seats, blank: Seats) -> Estimates:
    if not (others := cattles_rivals(lab)):
        return {}

    def share_in(seats: Seats) -> Estimate:
        return points(seats, [COW]) / points(seats, others)

    share = share_in(on)
    is_weak = share.high < WEAK
    verdict = "Yes" if is_weak else "No" if share.low > WEAK else "More games are needed to say"
    answer = (
        f"{verdict}. It scores {points(on, [COW])} points, which is {share} of what the other new "
        f"scrolls do. It is discarded {discards(on, [COW])}% of the time against their "
        f"{discards(on, others)}%, and {discards(blank, [COW])}% when blank. Drawing it and not "
        "one of them moves a player's wins by "
        f"{drawer_wins(on, [COW]) - drawer_wins(on, others):+} points."
    )
    lab.find(CATTLE, answer, share, run, "its points, over the other new scrolls'")
    (printed,) = (row["points"] for row in lab.rules["scrolls"] if row["name"] == COW)
    rules = {str(n): ON | {f"scrolls.{COW}.points": n} for n in range(printed, printed + 3)}
    _, arms = play(lab, "cattle", rules, 4)
    shares = dict(zip(rules, map(share_in, arms), strict=True))
    label = "Points for each adjacent cattle | Its points, over the other new scrolls'"
    lab.show(CATTLE, "The cattle scroll by its value", {"": shares}, label=label, kind="curves")
    lab.note(CATTLE, f"Too weak means clearly under {WEAK} of the other new scrolls' mean points.")
    enough = [value for value in shares if shares[value].value > WEAK]
    if not (is_weak and enough):
        return {"cattle_share": share}
    tried = {"printed": ON, "mended": rules[enough[0]]}
    run, (before, after) = play(lab, "mended", tried, 2, trace=EVERY_GAME, seed=lab.seed + 1)
    answer = (
        f"At {enough[0]} points for each adjacent cattle, on a fresh seed, it scores "
        f"{points(after, [COW])}, which is {share_in(after)} of what the others do, and is "
        f"discarded {discards(after, [COW])}% of the time against {discards(after, others)}%. "
        f"The mean score moves by {change(before, after):+}."
    )
    lab.find(CATTLE, answer, share_in(after), run, "the same, once mended")
    return {"cattle_share": share, "mended_share": share_in(after)}


def goals(lab: sim.Study, run: sim.Results, base: Seats, on: Seats) -> dict[str, Estimates]:
    new, slots = new_kinds(lab), on[SLOTS].astype(str)
    among = {
        words(goal): on[(slots == goal).any(axis=1)] for goal in sorted(set(slots.to_numpy().flat))
    }

    def by_goal(measure: Callable[[Seats, list[str]], Estimate], kinds: list[str]) -> Estimates:
        return {goal: measure(seats, kinds) for goal, seats in among.items()}

    scores, old_scores = by_goal(points, new), by_goal(points, OLD)
    worst, *_, second, best = ranked(scores)
    shares = [(scores[goal] / old_scores[goal]).value for goal in among]
    answer = (
        f"A new scroll scores most with {best} ({scores[best]}) and {second} ({scores[second]}), "
        f"and least with {worst} ({scores[worst]}). Over the {len(among)} scoring tiles it scores "
        f"from {min(shares):.2f} to {max(shares):.2f} times what an old one does."
    )
    spread = points(among[best], new, family=math.comb(len(among), 2)) - scores[worst]
    lab.find(GOALS, answer, spread, run, "its points with the best, less with the worst")
    shown = {"new": scores, "old": old_scores}
    lab.show(GOALS, "Scrolls by a scoring tile in play", shown, label="Points, when built")
    for name, kinds in {"new": new, "old": OLD}.items():
        shown = {title: by_goal(measure, kinds) for title, measure in MEASURES.values()}
        if kinds is new:
            shown["Change in mean score"] = {
                goal: change(base[base["game"].isin(seats["game"])], seats)
                for goal, seats in among.items()
            }
        lab.show(GOALS, f"The {name} scrolls by a scoring tile in play", shown, kind="table")
    shown = {words(kind): by_goal(points, [kind]) for kind in new}
    lab.show(GOALS, "Each new scroll's points by a scoring tile in play", shown, kind="table")
    return {"points_by_goal": scores}


def seat_order(
    lab: sim.Study, main: sim.Results, main_base: Seats, main_on: Seats
) -> dict[str, list[Estimate]]:
    def wins(seats: Seats, family: int = 1) -> list[Estimate]:
        return [100 * Estimate.of(rows, "win", family=family) for _, rows in seats.groupby("seat")]

    shown: dict[str, Estimates] = {"base": {}, "with the six tiles": {}}
    every_shift = []
    for players in [lab.players] if lab.players else [2, 3, 4, 5]:
        run, base, on = main, main_base, main_on
        if players != on["seat"].max():
            run, (base, on) = play(lab, f"{players} players", PAIR, 2, players=players)
        shifts = [b - a for a, b in zip(wins(base, players), wins(on, players), strict=True)]
        most = max(max(-shift.low, shift.high) for shift in shifts)
        before, after = (" / ".join(f"{w.value:.1f}" for w in wins(arm)) for arm in (base, on))
        answer = (
            f"With {players} players the seats win {before}% in the base game, and {after}% with "
            f"the six tiles. No seat can have moved by over {most:.1f} points. The mean score "
            f"moves by {change(base, on):+}, and a new scroll scores {points(on, new_kinds(lab))} "
            f"against {points(on, OLD)}."
        )
        largest = max(shifts, key=lambda shift: abs(shift.value))
        lab.find(SEATS, answer, largest, run, "the largest change in a seat's points of wins")
        for rows, arm in zip(shown.values(), (base, on), strict=True):
            for seat, rate in enumerate(wins(arm), 1):
                rows[f"seat {seat} of {players}"] = rate - 100 / players
        every_shift += shifts
    lab.show(SEATS, "Each seat against its fair share", shown, label="Points of win rate")
    return {"seat_shifts": every_shift}


def other_faces(lab: sim.Study) -> dict[str, Any]:
    """Give the rules that lend all the new tiles one face, for each old scroll tile's face."""
    faceless = faceless_tiles(lab)
    return {
        f"all like tile {tile['name']}": {
            f"new_tiles.{name}.{cell}": tile[cell]
            for name in faceless
            for cell in tile
            if cell not in ("name", "scroll")
        }
        for tile in lab.rules["tiles"]
        if faceless and tile["scroll"] != "none"
    }


def other_readings_and_bots(lab: sim.Study) -> dict[str, Any]:
    """Give the options of a run for each."""
    names = {tile["name"] for tile in lab.rules["tiles"]}
    disputed = {f"tiles.{cell}": DISPUTED[cell] for cell in DISPUTED if cell.split(".")[0] in names}
    rulings = {name: not lab.rules[name] for name in ("castle_is_linked", "ties_by_all_gold")}
    return {
        "disputed tiles read the other way": {"rules": disputed},
        "other rulings": {"rules": rulings},
        **{f"bots: {bot}": {"bots": [bot]} for bot in OTHER_BOTS},
    }


def doubts(lab: sim.Study, main_base: Seats) -> dict[str, Any]:
    new, rivals, faces = new_kinds(lab), cattles_rivals(lab), other_faces(lab)
    guesses: dict[str, Any] = {
        f"{often} doubled": {"new_doubling": often} for often in ("always", "never")
    }
    if faceless_tiles(lab):
        guesses["faces with no features"] = {"borrows_features": False}
    arms = {name: ON | rules for name, rules in (guesses | faces).items()}
    faces_run, (faces_base, *guessed) = play(lab, "faces", {"base": BASE} | arms, 8)
    runs, base = dict.fromkeys(arms, faces_run), dict.fromkeys(arms, faces_base)
    on = dict(zip(arms, guessed, strict=True))
    readings = other_readings_and_bots(lab)
    for name, options in readings.items():
        runs[name], (base[name], on[name]) = play(lab, name, PAIR, 8, **options)

    def moved(family: int) -> Estimates:
        return {case: change(base[case], on[case], family=family) for case in on}

    def ratios(top: list[str], bottom: list[str], family: int = 1) -> Estimates:
        return {case: points(on[case], top, family) / points(on[case], bottom) for case in on}

    small = SMALL * main_base["score"].mean()
    checks: dict[str, tuple[Callable[[int], Estimates], float, float]] = {
        "Change in mean score": (moved, -small, small),
        "New scrolls' points over old": (partial(ratios, new, OLD), WEAK, 1 / WEAK),
    }
    if rivals:
        checks["Cattle over the other new"] = partial(ratios, [COW], rivals), 0, WEAK
    shown = {}
    for title, (estimates, floor, ceiling) in checks.items():
        shown[title] = alone = estimates(1)
        together = estimates(len(on))
        least, *_, most = ranked(alone)
        unsure = [case for case, e in together.items() if not floor < e.low < e.high < ceiling]
        answer = (
            f"{title}: from {alone[least]} ({least}) to {alone[most]} ({most}). It clearly lies "
            f"between {floor:.2f} and {ceiling:.2f} in {len(on) - len(unsure)} of {len(on)} cases"
            f"{', and not with: ' + '; '.join(unsure) if 0 < len(unsure) < 10 else ''}."
        )
        lab.find(DOUBTS, answer, together[most], runs[most], "the highest")
    lab.show(DOUBTS, "The answers with other faces, readings and bots", shown, kind="table")
    if faces:
        scores = {kind: [points(on[face], [kind]).value for face in faces] for kind in new}
        ranges = ", ".join(
            f"{words(kind)} {min(values):.1f} to {max(values):.1f}"
            for kind, values in scores.items()
        )
        answer = f"By the face that it is given, a scroll scores: {ranges}."
        lab.find(DOUBTS, answer, run=faces_run)
    new_over_old = ratios(new, OLD)
    return {
        "new_over_old": new_over_old,
        "new_over_old_by_reading": [new_over_old[name] for name in readings],
        "cattle_share_by_case": ratios([COW], rivals) if rivals else {},
    }
