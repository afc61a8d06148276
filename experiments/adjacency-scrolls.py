"""Isle of Skye's six Adjacency Scrolls, against the base game and against the same tiles blank.

With the real tiles, add `--set new_tiles=FILE.csv`.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

import sim
from sim.stats.intervals import z_for

QUESTION = "What do the Adjacency Scrolls do to Isle of Skye?"
GAME = "isle-of-skye"
GAMES = 40_000  # For each main arm. The others get a share of that.
EFFECT, WORTH = "What does adding them do to the game?", "What is each scroll worth?"
CATTLE, GOALS = "Is the cattle scroll too weak?", "Which scoring tiles suit them?"
SEATS, DOUBTS = "Do they tilt the seats?", "Do the answers survive what we do not know?"
OLD = ["sheep", "cattle", "farm", "broch", "lighthouse", "ship", "whisky"]
COW = "adjacent_cattle"
WEAK = 0.75  # Scrolls are alike unless one scores under this share of the other.
SMALL = 0.03  # A change in the mean score, as a share of it, that a player would not notice.
EVERY_GAME = 10**8
BASE, ON, BLANK = ({"adjacency_scrolls": arm} for arm in ("off", "on", "blank"))
DISPUTED = {"1.sheep": 0, "18.sheep": 0, "23.road_south": 1, "32.ships": 1, "70.sheep": 2}
OTHER_BOTS = ["default:courting=0,keeping=0,foresight=0", "opportunist"]


@dataclass(frozen=True)
class Mean:
    """An estimate, and each game's pull on it. So a difference between arms is paired by game."""

    size: float
    pulls: Any

    def __sub__(self, other: "Mean") -> "Mean":
        return Mean(self.size - other.size, self.pulls - other.pulls)

    def __truediv__(self, other: "Mean") -> "Mean":
        size = np.divide(self.size, other.size)
        return Mean(size, (self.pulls - size * other.pulls) / other.size)

    def ends(self, family: int = 1) -> tuple[float, float, float]:
        reach = z_for(family) * math.sqrt((self.pulls**2).sum())
        return self.size, self.size - reach, self.size + reach

    def __format__(self, spec: str) -> str:
        reach = self.ends()[2] - self.size
        places = 1 if reach >= 0.1 else 2
        return (
            f"{self.size:{spec}z.{places}f} ± {np.ceil(reach * 10**places) / 10**places:.{places}f}"
        )


def ratio(top: Any, bottom: Any) -> Mean:
    top, bottom = np.asarray(top, float), np.asarray(bottom, float)
    size = top.sum() / bottom.sum()
    return Mean(size, (top - size * bottom) / bottom.sum())


class Arm:
    """One variant of a run, as sums for each game. Its measures take any kinds of scroll, and
    `among` picks games."""

    def __init__(self, run: Any, variant: str) -> None:
        self.run, self.variant = run, variant
        self.games, self.seats = self.rows("games"), self.rows("seats")
        self.market, self.players = self.rows("market"), len(self.seats) // len(self.games)
        self.items = dict(list(self.rows("items").groupby("item", observed=True)))

    def rows(self, table: str) -> Any:
        rows = getattr(self.run, table)
        return rows[rows["variant"] == self.variant]

    def by_seat(self, column: str) -> Any:
        return self.seats[column].to_numpy(float).reshape(-1, self.players)

    def held(self, kinds: list[str], what: str = "scrolls") -> Any:
        return sum(self.by_seat(f"{kind}_{what}") for kind in kinds)

    def mean(self, column: str, among: Any = 1) -> Mean:
        return ratio(self.by_seat(column).mean(1) * among, np.ones(len(self.games)) * among)

    def spread(self) -> Mean:
        return ratio(self.games["spread"], np.ones(len(self.games)))

    def wins(self, seat: int) -> Mean:
        return ratio(100 * self.by_seat("win")[:, seat], np.ones(len(self.games)))

    def points(self, kinds: list[str], among: Any = 1) -> Mean:
        return ratio(self.held(kinds, "points").sum(1) * among, self.held(kinds).sum(1) * among)

    def doubled(self, kinds: list[str], among: Any = 1) -> Mean:
        doubled = 100 * self.held(kinds, "doubled").sum(1)
        return ratio(doubled * among, self.held(kinds).sum(1) * among)

    def holder(self, kinds: list[str], among: Any = 1) -> Mean:
        return self.wins_with(self.held(kinds), among)

    def drawer(self, kinds: list[str], among: Any = 1) -> Mean:
        return self.wins_with(self.picks(kinds, "offered"), among)

    def wins_with(self, tiles: Any, among: Any) -> Mean:
        return ratio(100 * (tiles * self.by_seat("win")).sum(1) * among, tiles.sum(1) * among)

    def discards(self, kinds: list[str], among: Any = 1) -> Mean:
        drawn, kept = (self.picks(kinds, what).sum(1) * among for what in ("offered", "taken"))
        return ratio(100 * (drawn - kept), drawn)

    def picks(self, kinds: list[str], what: str) -> Any:
        return np.sum([self.items[kind][what] for kind in kinds], 0).reshape(-1, self.players)

    def price(self, kinds: list[str], among: Any = 1) -> Mean:
        rows, games = self.market[self.market["good"].isin(kinds)], len(self.games)
        paid, count = (np.bincount(rows["game"], own, games) for own in (rows["price"], None))
        return ratio(paid * among, count * among)


MEASURES = {
    "Points when built": Arm.points,
    "Doubled (%)": Arm.doubled,
    "Price (gold)": Arm.price,
    "Discarded (%)": Arm.discards,
    "Holder wins (%)": Arm.holder,
    "Drawer wins (%)": Arm.drawer,
}


class Bench:
    def __init__(self, lab: sim.Study) -> None:
        self.lab = lab
        arms = self.arms("arms", {"base": BASE, "scrolls": ON, "blank": BLANK}, trace=EVERY_GAME)
        self.base, self.on, self.blank = arms.values()
        self.run = self.on.run
        self.rules = lab.rules
        self.new = list(dict.fromkeys(tile["scroll"] for tile in self.rules["new_tiles"]))
        self.faceless = [t["name"] for t in self.rules["new_tiles"] if t["north"] == "none"]
        self.others = [kind for kind in self.new if kind != COW]
        self.has_cow = COW in self.new and bool(self.others)

    def arms(self, name: str, arms: dict[str, Any], part: int = 0, **more: Any) -> dict[str, Arm]:
        """With one `part` in so many of the main arms' games."""
        variants = {variant: {"rules": own} for variant, own in arms.items()}
        size = {"games": max(len(self.on.games) // part, 20)} if part else {}
        run = self.lab.run(name, variants=variants, **{"bots": "default", "trace": 0} | size | more)
        return {variant: Arm(run, variant) for variant in arms}

    def cow(self, arm: Arm) -> Mean:
        return arm.points([COW]) / arm.points(self.others)

    def show(self, question: str, title: str, groups: dict[str, Any], **how: str) -> None:
        shown = {g: {name: own.ends() for name, own in rows.items()} for g, rows in groups.items()}
        self.lab.show(question, title, shown, **how)


@np.errstate(all="ignore")  # In a very small study, a scroll may never be built.
def study(**options: Any) -> Any:
    options = {"games": GAMES} | options
    lab = sim.Study(GAME, QUESTION, **options)
    bench = Bench(lab)
    for ask in (effect, worth, cattle, goals, seats, doubts):
        ask(lab, bench)
    return lab.finish(first=EFFECT)


def words(name: str) -> str:
    return name.replace("_", " ")


def effect(lab: sim.Study, bench: Bench) -> None:
    base, on, blank, new = bench.base, bench.on, bench.blank, bench.new
    change, usual = on.mean("score") - base.mean("score"), base.mean("score").size
    _, low, high = change.ends()
    size = "the scores" if low > 0 or high < 0 else "too little to tell from so few games"
    size = "little" if max(-low, high) < SMALL * usual else size
    share = (on.points(new) / on.points(OLD)).size
    strength = "more than" if share > 1 / WEAK else "about as much as"
    strength = "less than" if share < WEAK else strength
    answer = (
        f"They change {size}, and score {strength} the old scrolls do. With {on.players} players "
        f"the mean score of {usual:.0f} moves by {change:+} points, and the gap from first to last "
        f"by {on.spread() - base.spread():+}. A new scroll that is built scores {on.points(new)} "
        f"points, and an old one {on.points(OLD)}. Players discard {on.discards(new)}% of the new "
        f"tiles that they draw, and {on.discards(OLD)}% of the old scroll tiles. All scrolls "
        f"bring a player {on.mean('scroll_points')} points, from {base.mean('scroll_points')}."
    )
    lab.find(EFFECT, answer, change.ends(), bench.run, "the change in the mean score")
    own = on.mean("score") - blank.mean("score")
    answer = (
        f"The same tiles with blank scrolls move the mean score by "
        f"{blank.mean('score') - base.mean('score'):+}, so the scrolls themselves add {own:+}."
    )
    lab.find(EFFECT, answer, own.ends(), bench.run, "the mean score, against blank tiles")
    columns = {"score": "Score", "scroll_points": "Points from scrolls", "gold": "Gold at the end"}
    shown = {
        name: {title: arm.mean(column) - base.mean(column) for column, title in columns.items()}
        | {"Gap from first to last": arm.spread() - base.spread()}
        for name, arm in {"with the six tiles": on, "with them blank": blank}.items()
    }
    bench.show(EFFECT, "Changes from the base game", shown, label="Change, on the same luck")
    if bench.faceless:
        lab.note(
            EFFECT,
            "The new tiles' faces are stand-ins. These are figures for such scrolls on faces like "
            "those of the old scroll tiles, and not for the printed tiles.",
        )


def worth(lab: sim.Study, bench: Bench) -> None:
    on, blank, new = bench.on, bench.blank, bench.new
    old = [kind for kind in OLD if on.held([kind]).any()]
    points = {kind: on.points([kind]) for kind in new + old}
    listed = (", ".join(f"{words(kind)} {points[kind]}" for kind in kinds) for kinds in (new, old))
    answer = "A new scroll that is built scores: {}. The old ones score: {}.".format(*listed)
    gap = on.points(new) - on.points(OLD)
    lab.find(WORTH, answer, gap.ends(), bench.run, "a new scroll's points, less an old one's")
    answer = (
        f"A new scroll is doubled {on.doubled(new)}% of the time, and an old one "
        f"{on.doubled(OLD)}%. A new tile is priced at {on.price(new)} gold, the same tile blank at "
        f"{blank.price(new)}, an old scroll tile at {on.price(OLD)} and a tile with no scroll at "
        f"{on.price(['no_scroll'])}. Blank, {blank.discards(new)}% are discarded."
    )
    gap = on.price(new) - blank.price(new)
    lab.find(WORTH, answer, gap.ends(), bench.run, "the gold that the scroll adds to a price")
    answer = (
        f"Whoever draws a new tile wins {on.drawer(new)}% of games, against {on.drawer(OLD)}% for "
        f"an old scroll tile, {blank.drawer(new)}% for a blank one and a fair share of "
        f"{100 / on.players:.1f}%. Whoever holds one at the end wins {on.holder(new)}%, against "
        f"{on.holder(OLD)}% and {blank.holder(new)}%."
    )
    gap = on.drawer(new) - blank.drawer(new)
    lab.find(WORTH, answer, gap.ends(), bench.run, "the drawer's points of win rate, over blank")
    shown = {"": {words(kind): own for kind, own in points.items()}}
    bench.show(WORTH, "What each scroll scores", shown, label="Points, when it is built")
    rows = {words(kind): (on, [kind]) for kind in new + old}
    rows |= {"all new": (on, new), "all old": (on, OLD), "all new, blank": (blank, new)}
    shown = {
        title: {name: of(*row) for name, row in rows.items()} for title, of in MEASURES.items()
    }
    bench.show(WORTH, "Each scroll, with the six tiles in the bag", shown, kind="table")
    lab.note(
        WORTH,
        "Draws are random, so the drawer's wins are an effect. The holder's are an association: a "
        "player with more tiles holds more of every kind. Points are those of the scrolls that "
        "players chose to build. Every price is paid, by a buyer or by the owner.",
    )


def cattle(lab: sim.Study, bench: Bench) -> None:
    if not bench.has_cow:
        return
    on, others, share = bench.on, bench.others, bench.cow(bench.on)
    _, low, high = share.ends()
    verdict = "Yes" if high < WEAK else "No" if low > WEAK else "More games are needed to say"
    answer = (
        f"{verdict}. It scores {on.points([COW])} points, which is {share} of what the other new "
        f"scrolls do. It is discarded {on.discards([COW])}% of the time against their "
        f"{on.discards(others)}%, and {bench.blank.discards([COW])}% when blank. Drawing it and "
        f"not one of them moves a player's wins by {on.drawer([COW]) - on.drawer(others):+} points."
    )
    lab.find(CATTLE, answer, share.ends(), bench.run, "its points, over the other new scrolls'")
    (printed,) = (row["points"] for row in bench.rules["scrolls"] if row["name"] == COW)
    rules = {str(n): ON | {f"scrolls.{COW}.points": n} for n in range(printed, printed + 3)}
    shares = {n: bench.cow(arm) for n, arm in bench.arms("cattle", rules, 4).items()}
    label = "Points for each adjacent cattle | Its points, over the other new scrolls'"
    bench.show(CATTLE, "The cattle scroll by its value", {"": shares}, label=label, kind="curves")
    lab.note(CATTLE, f"Too weak means clearly under {WEAK} of the other new scrolls' mean points.")
    enough = [n for n, own in shares.items() if own.size > WEAK]
    if verdict == "Yes" and enough:
        tried = {"printed": ON, "mended": rules[enough[0]]}
        before, after = bench.arms("mended", tried, 2, trace=EVERY_GAME, seed=lab.seed + 1).values()
        answer = (
            f"At {enough[0]} points for each adjacent cattle, on a fresh seed, it scores "
            f"{after.points([COW])}, which is {bench.cow(after)} of what the others do, and is "
            f"discarded {after.discards([COW])}% of the time against {after.discards(others)}%. "
            f"The mean score moves by {after.mean('score') - before.mean('score'):+}."
        )
        lab.find(CATTLE, answer, bench.cow(after).ends(), after.run, "the same, once mended")


def goals(lab: sim.Study, bench: Bench) -> None:
    on, new = bench.on, bench.new
    slots = on.games[[f"slot_{slot}" for slot in "abcd"]].astype(str).to_numpy()
    among = {words(goal): (slots == goal).any(1) for goal in pd.unique(np.sort(slots, None))}
    points = {goal: on.points(new, games) for goal, games in among.items()}
    change = {g: on.mean("score", own) - bench.base.mean("score", own) for g, own in among.items()}
    worst, *_, second, best = sorted(points, key=lambda goal: np.nan_to_num(points[goal].size))
    shares = [(points[goal] / on.points(OLD, games)).size for goal, games in among.items()]
    answer = (
        f"A new scroll scores most with {best} ({points[best]}) and {second} ({points[second]}), "
        f"and least with {worst} ({points[worst]}). Over the {len(among)} scoring tiles it scores "
        f"from {min(shares):.2f} to {max(shares):.2f} times what an old one does."
    )
    spread = (points[best] - points[worst]).ends(math.comb(len(among), 2))
    lab.find(GOALS, answer, spread, bench.run, "its points with the best, less with the worst")
    shown = {"new": points, "old": {g: on.points(OLD, games) for g, games in among.items()}}
    bench.show(GOALS, "Scrolls by a scoring tile in play", shown, label="Points, when built")
    for name, kinds in {"new": new, "old": OLD}.items():
        shown = {
            t: {g: of(on, kinds, own) for g, own in among.items()} for t, of in MEASURES.items()
        }
        shown |= {"Change in mean score": change} if kinds is new else {}
        bench.show(GOALS, f"The {name} scrolls by a scoring tile in play", shown, kind="table")
    shown = {words(k): {g: on.points([k], own) for g, own in among.items()} for k in new}
    bench.show(GOALS, "Each new scroll's points by a scoring tile in play", shown, kind="table")


def seats(lab: sim.Study, bench: Bench) -> None:
    shown: dict[str, dict[str, Mean]] = {"base": {}, "with the six tiles": {}}
    for players in [lab.players] if lab.players else [2, 3, 4, 5]:
        base, on = bench.base, bench.on
        if players != on.players:
            arms = {"base": BASE, "scrolls": ON}
            base, on = bench.arms(f"{players} players", arms, 2, players=players).values()
        shifts = [(on.wins(seat) - base.wins(seat)).ends(players) for seat in range(players)]
        most = max(max(-low, high) for _, low, high in shifts)
        rates = (
            " / ".join(f"{arm.wins(s).size:.1f}" for s in range(players)) for arm in (base, on)
        )
        answer = (
            f"With {players} players the seats win {next(rates)}% in the base game, and "
            f"{next(rates)}% with the six tiles. No seat can have moved by over {most:.1f} points. "
            f"The mean score moves by {on.mean('score') - base.mean('score'):+}, and a new scroll "
            f"scores {on.points(bench.new)} against {on.points(OLD)}."
        )
        largest = max(shifts, key=lambda shift: abs(shift[0]))
        lab.find(SEATS, answer, largest, on.run, "the largest change in a seat's points of wins")
        for rows, arm in zip(shown.values(), (base, on), strict=True):
            for seat in range(players):
                rows[f"seat {seat + 1} of {players}"] = arm.wins(seat) - Mean(100 / players, 0)
    bench.show(SEATS, "Each seat against its fair share", shown, label="Points of win rate")


def doubts(lab: sim.Study, bench: Bench) -> None:
    guesses: dict[str, Any] = {
        f"{own} doubled": {"new_doubling": own} for own in ("always", "never")
    }
    if bench.faceless:
        guesses["faces with no features"] = {"borrows_features": False}
        for tile in (tile for tile in bench.rules["tiles"] if tile["scroll"] != "none"):
            face = {cell: own for cell, own in tile.items() if cell not in ("name", "scroll")}
            guesses[f"all like tile {tile['name']}"] = {
                f"new_tiles.{new}.{cell}": face[cell] for new in bench.faceless for cell in face
            }
    arms = bench.arms("faces", {"base": BASE} | {n: ON | own for n, own in guesses.items()}, 8)
    worlds = {name: (arms["base"], arms[name]) for name in guesses}
    names = {tile["name"] for tile in bench.rules["tiles"]}
    disputed = {f"tiles.{c}": own for c, own in DISPUTED.items() if c.split(".")[0] in names}
    rulings = {name: not bench.rules[name] for name in ("castle_is_linked", "ties_by_all_gold")}
    changes: dict[str, Any] = {"disputed tiles read the other way": {"rules": disputed}}
    changes["other rulings"] = {"rules": rulings}
    changes |= {f"bots: {bot}": {"bots": [bot]} for bot in OTHER_BOTS}
    for name, options in changes.items():
        base, on = bench.arms(name, {"base": BASE, "scrolls": ON}, 8, **options).values()
        worlds[name] = base, on
    shown = {
        "Change in mean score": {
            n: b.mean("score") - a.mean("score") for n, (a, b) in worlds.items()
        },
        "New scrolls' points over old": {
            name: on.points(bench.new) / on.points(OLD) for name, (_, on) in worlds.items()
        },
    }
    if bench.has_cow:
        shown["Cattle over the other new"] = {n: bench.cow(on) for n, (_, on) in worlds.items()}
    small = SMALL * bench.base.mean("score").size
    bands = [(-small, small), (WEAK, 1 / WEAK), (0, WEAK)]
    for (title, found), (floor, top) in zip(shown.items(), bands, strict=False):
        least, *_, most = sorted(found, key=lambda name: np.nan_to_num(found[name].size))
        ends = {name: own.ends(len(found)) for name, own in found.items()}
        unsure = [name for name, (_, low, high) in ends.items() if not floor < low < high < top]
        answer = (
            f"{title}: from {found[least]} ({least}) to {found[most]} ({most}). It clearly lies "
            f"between {floor:.2f} and {top:.2f} in {len(found) - len(unsure)} of {len(found)} cases"
            f"{', and not with: ' + '; '.join(unsure) if 0 < len(unsure) < 10 else ''}."
        )
        lab.find(DOUBTS, answer, ends[most], worlds[most][1].run, "the highest")
    bench.show(DOUBTS, "The answers with other faces, readings and bots", shown, kind="table")
    faces = [on for name, (_, on) in worlds.items() if name.startswith("all like")]
    if faces:
        sizes = {kind: [on.points([kind]).size for on in faces] for kind in bench.new}
        ranges = ", ".join(
            f"{words(k)} {min(own):.1f} to {max(own):.1f}" for k, own in sizes.items()
        )
        lab.find(
            DOUBTS, f"By the face that it is given, a scroll scores: {ranges}.", run=faces[0].run
        )
