"""Isle of Skye's six Adjacency Scrolls, against the base game and against the same tiles blank.

With the real tiles, add `--set new_tiles=FILE.csv`.
"""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

import sim
from sim import Estimate

QUESTION = "What do the Adjacency Scrolls do to Isle of Skye?"
GAME = "isle-of-skye"
GAMES = 16_000  # For each main arm. The others get a share of that.
FRESH_SEED = 1636  # Only for confirming the mend.
EFFECT, WORTH = "What does adding them do to the game?", "What is each scroll worth?"
CATTLE, GOALS = "Is the cattle scroll too weak?", "Which scoring tiles suit them?"
SEATS, DOUBTS = "Do they tilt the seats?", "Do the answers survive what we do not know?"
KEEPING = "What does a player lose by always discarding the new scrolls?"
OLD = ["sheep", "cattle", "farm", "broch", "lighthouse", "ship", "whisky"]
COW = "adjacent_cattle"
WEAK = 0.75  # Scrolls are alike unless one scores under this share of the other.
SMALL = 0.03  # A change in the mean score, as a share of it, that a player would not notice.
EVERY_GAME = 10**8
BASE, ON, BLANK = ({"adjacency_scrolls": arm} for arm in ("off", "on", "blank"))
MEND = {f"scrolls.{COW}.points": 2}
PAIR = {"base": BASE, "scrolls": ON}
SLOTS = [f"slot_{slot}" for slot in "abcd"]  # The scoring tiles in play.
DISPUTED = {"1.sheep": 0, "18.sheep": 0, "23.road_south": 1, "32.ships": 1, "70.sheep": 2}
OTHER_BOTS = {
    "bots that do not plan for the scrolls": "default:courting=0,keeping=0,foresight=0",
    "bots that build round the scrolls": "default:courting=4,keeping=1.5",
    "bots that pay almost any price": "opportunist",
}

Estimates = dict[str, Estimate]
Seats: TypeAlias = pd.DataFrame  # Some rows of a run's seats, usually those of one variant.


def study(**options: Any) -> sim.Findings:
    lab = sim.Study(GAME, QUESTION, **{"games": GAMES} | options)
    investigate(lab)
    run, (base, on, _) = play_the_arms(lab)  # It is stored, and so is not played again.
    lab.worth(KEEPING, bots="default", rules=ON, only="+".join(new_kinds(lab)))
    goals(lab, run, base, on)
    seat_order(lab, run, base, on)
    return lab.finish(first=EFFECT)


def investigate(lab: sim.Study) -> dict[str, Any]:
    """Answer the main questions, and give by name the estimates that the findings page shows."""
    run, (base, on, blank) = play_the_arms(lab)
    return {
        **effect(lab, run, base, on, blank),
        **worth(lab, run, on, blank),
        **cattle(lab, run, on, blank),
        **doubts(lab),
    }


def play_the_arms(lab: sim.Study) -> tuple[sim.Results, list[Seats]]:
    return play(lab, "arms", PAIR | {"blank": BLANK}, trace=EVERY_GAME)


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


def drawer_lead(seats: Seats, kinds: list[str]) -> Estimate:
    """Estimate the victory points by which a tile's drawer ends ahead of the rivals' mean score."""
    players, drawn = seats["seat"].max(), total(seats, kinds, "offered")
    rivals = (seats.groupby("game")["score"].transform("sum") - seats["score"]) / (players - 1)
    return Estimate.of(seats, drawn * (seats["score"] - rivals), per=drawn)


def cattle_share(seats: Seats, rivals: list[str]) -> Estimate:
    return points(seats, [COW]) / points(seats, rivals)


MEASURES: dict[str, tuple[str, Callable[[Seats, list[str]], Estimate]]] = {
    "points": ("Points when built", points),
    "doubled": ("Doubled (%)", doubled),
    "price": ("Price (gold)", price),
    "discards": ("Discarded (%)", discards),
    "holder_wins": ("Holder wins (%)", holder_wins),
    "drawer_wins": ("Drawer wins (%)", drawer_wins),
    "drawer_lead": ("Drawer's lead", drawer_lead),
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
    return {"score_change": moved}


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
    gap = drawer_lead(on, new) - drawer_lead(blank, new)
    answer = f"Against the same tile blank, a new scroll adds {gap:+} points to its drawer's lead."
    lab.find(WORTH, answer, gap, run, "the points that it adds to its drawer's lead")
    lab.show(WORTH, "What each scroll scores", {"": scores}, label="Points, when it is built")
    rows = {words(kind): (on, [kind]) for kind in new + old}
    rows |= {"all new": (on, new), "all old": (on, OLD), "all new, blank": (blank, new)}
    shown = {
        title: {name: measure(*row) for name, row in rows.items()}
        for title, measure in MEASURES.values()
    }
    lab.show(WORTH, "Each scroll, with the six tiles in the bag", shown, kind="table")
    lab.note(
        WORTH,
        "Draws are random, so the drawer's wins and lead are effects. The holder's wins are an "
        "association: a player with more tiles holds more of every kind. Points are those of the "
        "scrolls that players chose to build. Every price is paid, by a buyer or by the owner.",
    )
    return {"points_by_scroll": scores, "new_over_old": points(on, new) / points(on, OLD)}


def cattle(lab: sim.Study, run: sim.Results, on: Seats, blank: Seats) -> dict[str, Any]:
    if not (others := cattles_rivals(lab)):
        return {}
    share = cattle_share(on, others)
    is_weak = share.high < WEAK
    verdict = "Yes" if is_weak else "No" if share.low > WEAK else "More games are needed to say"
    answer = (
        f"{verdict}. It scores {points(on, [COW])} points, which is {share} of what the other new "
        f"scrolls do. It is discarded {discards(on, [COW])}% of the time against their "
        f"{discards(on, others)}%, and {discards(blank, [COW])}% when blank. Drawing it and not "
        "one of them moves a player's wins by "
        f"{drawer_wins(on, [COW]) - drawer_wins(on, others):+} percentage points."
    )
    lab.find(CATTLE, answer, share, run, "its points, over the other new scrolls'")
    lab.note(CATTLE, f"Too weak means clearly under {WEAK} of the other new scrolls' mean points.")

    tried = {"mended": ON | MEND, "blank": BLANK}
    run, (mended, fresh_blank) = play(lab, "mended", tried, 2, trace=EVERY_GAME, seed=FRESH_SEED)
    answer = (
        f"At 2 points for each adjacent cattle, on a fresh seed, it scores "
        f"{points(mended, [COW])}, which is {cattle_share(mended, others)} of what the others do, "
        f"and is discarded {discards(mended, [COW])}% of the time against "
        f"{discards(mended, others)}%."
    )
    lab.find(CATTLE, answer, cattle_share(mended, others), run, "the same, once mended")
    trials = {
        "cattle": against_blank(on, blank, [COW]),
        "the others": against_blank(on, blank, others),
        "cattle, mended": against_blank(mended, fresh_blank, [COW]),
    }
    lab.show(CATTLE, "Each scroll against the same tile blank", trials, kind="table")
    return {
        "cattle_share": share,
        "mended_share": cattle_share(mended, others),
        "trials": trials,
        "drawers_loss": drawer_wins(on, others) - drawer_wins(on, [COW]),
    }


def against_blank(seats: Seats, blank: Seats, kinds: list[str]) -> Estimates:
    """Give what a scroll scores, and what it adds to the same tile on the same deals."""
    return {
        "Scores, when built": points(seats, kinds),
        "Adds to the price (gold)": price(seats, kinds) - price(blank, kinds),
        "Adds to the drawer's lead": drawer_lead(seats, kinds) - drawer_lead(blank, kinds),
        "Discarded (%)": discards(seats, kinds),
    }


def goals(lab: sim.Study, run: sim.Results, base: Seats, on: Seats) -> None:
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


def seat_order(lab: sim.Study, main: sim.Results, main_base: Seats, main_on: Seats) -> None:
    def wins(seats: Seats, family: int = 1) -> list[Estimate]:
        return [100 * Estimate.of(rows, "win", family=family) for _, rows in seats.groupby("seat")]

    shown: dict[str, Estimates] = {"base": {}, "with the six tiles": {}}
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
    lab.show(SEATS, "Each seat against its fair share", shown, label="Points of win rate")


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


def other_cases(lab: sim.Study) -> dict[str, Any]:
    """Give the options of a variant for each other stand-in, reading, bot and table."""
    names = {tile["name"] for tile in lab.rules["tiles"]}
    disputed = {f"tiles.{cell}": DISPUTED[cell] for cell in DISPUTED if cell.split(".")[0] in names}
    rulings = {name: not lab.rules[name] for name in ("castle_is_linked", "ties_by_all_gold")}
    rules: dict[str, Any] = {
        f"{often} doubled": {"new_doubling": often} for often in ("always", "never")
    }
    if faceless_tiles(lab):
        rules["faces with no features"] = {"borrows_features": False}
    rules |= {"disputed tiles read the other way": disputed, "other rulings": rulings}
    return {
        **{case: {"rules": own} for case, own in rules.items()},
        **{case: {"bots": [bot]} for case, bot in OTHER_BOTS.items()},
        **{f"{n} players": {"players": n} for n in ([] if lab.players else [2, 3, 5])},
    }


def doubts(lab: sim.Study) -> dict[str, Any]:
    new, rivals, faces = new_kinds(lab), cattles_rivals(lab), other_faces(lab)
    cases = other_cases(lab) | {face: {"rules": rules} for face, rules in faces.items()}
    versions = {"printed": ON} | ({"mended": ON | MEND} if rivals else {})
    variants = {
        f"{version}, {case}": options | {"rules": rules | options.get("rules", {})}
        for version, rules in versions.items()
        for case, options in cases.items()
    }
    games = max(lab.games // 6, 12)
    run = lab.run("doubts", variants=variants, bots="default", games=games, trace=0)
    seats = dict(list(run.seats.groupby("variant", observed=True)))
    printed = {case: seats[f"printed, {case}"] for case in cases}

    over_old = {case: points(rows, new) / points(rows, OLD) for case, rows in printed.items()}
    shares = {
        version: {case: cattle_share(seats[f"{version}, {case}"], rivals) for case in cases}
        for version in (versions if rivals else ())
    }
    shown = {"New scrolls' points over old": over_old}
    shown |= {f"Cattle over the other new, {version}": own for version, own in shares.items()}
    for title, ratios in shown.items():
        least, *_, most = ranked(ratios)
        answer = f"{title}: from {ratios[least]} ({least}) to {ratios[most]} ({most})."
        lab.find(DOUBTS, answer, ratios[most], run, "the highest")
    lab.show(DOUBTS, "The answers with other faces, readings and bots", shown, kind="table")
    lab.note(DOUBTS, "Each interval holds by itself, so chance widens each range.")
    found = {"new_over_old_by_case": over_old, "shares_by_case": shares, "faces": list(faces)}
    if not (faces and rivals):
        return found

    own, others = ({f: points(printed[f], kinds) for f in faces} for kinds in ([COW], rivals))
    luckiest = own[ranked(own)[-1]] / others[ranked(others)[0]]
    answer = (
        f"On its best face, the cattle scroll scores {luckiest} of what the others do on their "
        "worst."
    )
    lab.find(DOUBTS, answer, luckiest, run, "its points, over the other new scrolls'")
    return found | {"luckiest_share": luckiest}
