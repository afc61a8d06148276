"""What a learned player does more and less than another bot: by kind of move, by card and by stage.

A habit is measured as the share of the times that something is on offer in which it is taken.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sim.config.bots import written_default
from sim.config.parse import is_table
from sim.config.schema import Experiment
from sim.config.spreadsheet import NAME
from sim.engine.narration import move_in_words
from sim.engine.stepper import Stepper
from sim.execution.worker import PILOT_GAMES, Worker
from sim.kernel.game import Game
from sim.kernel.moves import detail_of, kind_of
from sim.mistakes import blaming
from sim.plugins.registry import DEFAULT
from sim.records.declarations import names_of
from sim.reporting.format import listed
from sim.stats import intervals
from sim.stats.copies import COPIES, copy_for
from sim.stats.sums import MEASURE, SUMS, add, pool, sums
from sim.storage.chunks import Chunk
from sim.storage.study_files import StudyFigure
from sim.studies.runs import TrialRunner, estimates_in, games_for

TOPIC, QUESTION = "habits", "What has the learned player found?"
KIND, ITEM, MOVE = "kind", "item", "move"
WHOLE = "overall"
STAGES = {"early": "early in the game", "midway": "midway", "late": "late in the game"}
KEYS = ["group", "name", "stage"]
ESTIMATE = ["share", "low", "high"]

MOST_GAMES = 3000
PYTHON_COST = 200  # The moves that it counts for to weigh one legal move and put it in words.
NOTABLE = 0.05  # The least difference in a share that is worth telling.
COMMON = 0.25  # Of games. What is on offer in fewer is not told.
FAVOURED = 1 / 3  # The least share of a favourite's offers that every copy takes.
MOST_TOLD = 3  # Of each sort of difference.


class Habits(NamedTuple):
    paragraphs: list[list[str]]  # Each is a list of sentences, the first of which can stand alone.
    figures: list[StudyFigure]


def habits_of(
    runner: TrialRunner, learned: Experiment, other: Experiment, other_name: str, moves: float
) -> Habits:
    """Compare the first bots of two experiments, each in games that take about so many moves."""
    mine, theirs = (tally_of(runner, each, moves) for each in (learned, other))
    rows = compared(mine, theirs)
    told = rows[rows["is_told"]].sort_values("gap", key=abs, ascending=False, kind="stable")
    if told.empty:
        sentence = f"No habit sets the learned player clearly apart from {other_name}."
        return Habits([[sentence]], [])
    words = Wording(other_name, verb_for_items(mine), learned)
    best, overall = favourites(rows), overall_in(told)
    staged = staged_in(told.drop(best.index), rows)
    paragraphs = [words.of_favourites(best)] * bool(len(best))
    paragraphs += [words.of_group(group) for _, group in overall.groupby("group", sort=False)]
    paragraphs += [words.of_stages(staged)] * bool(len(staged))
    shown = pd.concat([best, overall, staged])
    return Habits(paragraphs, [figure_of(shown, other_name)])


# Counting.


def tally_of(runner: TrialRunner, experiment: Experiment, moves: float) -> pd.DataFrame:
    """Give the first bot's sums of things taken and offered, by group, name, stage and copy."""
    cost = runner.cost(experiment)
    games = games_for(moves / 2, cost, MOST_GAMES)  # Cutting them into stages plays each twice.
    worker = runner.worker(experiment.model_copy(update={"games": games}))
    starts = runner.executor.wait_for(partial(stage_starts, worker))
    tally = add(runner.each_chunk(worker, cost, partial(tally_traced, starts=starts), traced=True))
    counted = set(tally.index[tally["n"] > 0].get_level_values("group"))
    groups = [KIND] * bool(experiment.labels[1:]) + [MOVE] * (ITEM not in counted)
    if groups:
        step = partial(stepped_picks, worker, starts, moves / PYTHON_COST)
        picks = runner.executor.wait_for(step)
        tally = pd.concat([tally, summed(picks[picks["group"].isin(groups)])])
    return tally[tally["n"] > 0]


def stage_starts(worker: Worker) -> list[int]:
    """Give the moves after which the later stages begin. Each is a third of the median game."""
    played = worker.match.play(worker.experiment.seed, 0, worker.first_tables(PILOT_GAMES))
    length = np.median(played.games["moves"])
    return [max(round(length * stage / len(STAGES)), 1) for stage in range(1, len(STAGES))]


def summed(picks: pd.DataFrame) -> pd.DataFrame:
    """Add up picks, and give the whole game as one more stage."""
    picks = pd.concat([picks, picks.assign(stage=WHOLE)], ignore_index=True)
    picks["copy"] = copy_for(picks["game"])
    return sums(picks, ["taken"], [*KEYS, "copy"], "offered")[SUMS].droplevel(MEASURE)


def tally_traced(worker: Worker, chunk: Chunk, starts: Sequence[int]) -> pd.DataFrame:
    """Count items, and kinds if one bot holds every seat.

    The engine counts whole games, so the same games are also stopped as each stage begins.
    """
    match, seating = worker.match, worker.seater.seat(chunk.first, chunk.stop)
    kinds = {} if worker.experiment.labels[1:] else names_of(match.game.kinds)
    items = list(map(str, match.game.items(match.rules[0])))

    def counts_until(limit: int) -> Any:
        rules = match.rules.copy()
        rules["max_moves"] = limit
        cut = match.varied(rules, match.players)
        cut.counts_kinds = True
        rows = cut.play(worker.experiment.seed, chunk.first, seating, traced=True)
        return [
            np.hstack(
                [
                    rows.kinds[column][:, list(kinds.values())],
                    (rows.items[column] * (seating == 0)[..., None]).sum(axis=1),
                ]
            )
            for column in ("offered", "taken")
        ]

    totals = np.array([counts_until(limit) for limit in (*starts, match.rules[0].max_moves)])
    offered, taken = np.diff(totals, axis=0, prepend=0).clip(0).swapaxes(0, 1)
    stage, game, subject = np.nonzero(offered)
    picks = {
        "game": chunk.first + game,
        "group": np.array([KIND] * len(kinds) + [ITEM] * len(items), object)[subject],
        "name": np.array([*kinds, *items], object)[subject],
        "stage": np.array(list(STAGES), object)[stage],
        "offered": offered[stage, game, subject],
        "taken": np.minimum(taken, offered)[stage, game, subject],
    }
    return summed(pd.DataFrame(picks))


def stepped_picks(worker: Worker, starts: Sequence[int], most: float) -> pd.DataFrame:
    """Count kinds, and moves by their words, in Python, until `most` legal moves have been seen."""
    match, picks, seen = worker.match, list[tuple[Any, ...]](), 0
    game, kinds = match.game, {kind: name for name, kind in names_of(match.game.kinds).items()}
    steppers: dict[tuple[int, ...], Stepper] = {}
    for number, table in enumerate(map(tuple, worker.first_tables(MOST_GAMES))):
        has_details = any(group == MOVE for _, group, *_ in picks)
        if seen >= most or (number == 2 * COPIES and not (has_details or any(table))):
            break
        if table not in steppers:
            steppers[table] = Stepper(game, match.rules, [match.players[bot] for bot in table])
        stepper, limit = steppers[table], seen + most / (2 * COPIES)
        with blaming():
            stepper.begin(worker.experiment.seed, number)
            while not stepper.is_over and seen < limit:
                moves, chosen = stepper.moves(), stepper.choice()
                seen += len(moves)
                if moves[1:] and table[stepper.state.to_move] == 0:
                    stage = list(STAGES)[np.searchsorted(starts, stepper.play.moves_made, "right")]
                    for group, name, is_taken in on_offer(stepper, kinds, moves, chosen):
                        picks.append((number, group, name, stage, 1, is_taken))
                stepper.make(chosen)
    return pd.DataFrame(picks, columns=["game", *KEYS, "offered", "taken"]).astype({"game": int})


def on_offer(
    stepper: Stepper, kinds: dict[int, str], moves: Sequence[int], chosen: int
) -> Iterator[tuple[str, str, bool]]:
    """Yield each kind and move on offer, and whether it is taken. A bare kind is not repeated."""
    times = Counter(map(kind_of, moves))
    for kind in times if len(times) > 1 else ():
        yield KIND, kinds[kind], kind == kind_of(chosen)
    words = {
        move: move_in_words(stepper.game, stepper.state, stepper.rules, move)
        for move in moves
        if detail_of(move) or times[kind_of(move)] > 1
    }
    for name in dict.fromkeys(words.values()):
        yield MOVE, name, name == words.get(chosen)


# Comparing.


def compared(mine: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    """Give both bots' shares of all that was on offer to both, and whether to tell the `gap`.

    It is told if intervals that hold all at once are apart, and every copy shows a notable gap.
    The learned player's own interval is stretched to hold every copy's share.
    """
    pooled = [pool(tally, KEYS) for tally in (mine, theirs)]
    shared = pooled[0].index.intersection(pooled[1].index)
    own, other = (intervals.with_family(intervals.of_shares, t.loc[shared]) for t in pooled)
    gap = own["share"] - other["share"]
    by_copy = (mine["x"] / mine["n"]).unstack("copy").reindex(index=shared, columns=range(COPIES))
    least = by_copy.sub(other["share"], axis=0).mul(np.sign(gap), axis=0).min(axis=1, skipna=False)
    is_clear = own["family_low"] > other["family_high"]
    is_clear |= own["family_high"] < other["family_low"]
    is_common = own["games"] >= COMMON * own["games"].groupby("group").transform("max")
    rows = own[ESTIMATE].join(other[ESTIMATE].add_suffix("_other"))
    return rows.assign(
        low=np.fmin(own["low"], by_copy.min(axis=1)),
        high=np.fmax(own["high"], by_copy.max(axis=1)),
        gap=gap,
        weakest=by_copy.min(axis=1),
        is_told=is_clear & is_common & (least >= NOTABLE),
    ).reset_index()


def favourites(rows: pd.DataFrame) -> pd.DataFrame:
    """Give each stage's favourite item: of those that it takes more, the one most surely taken."""
    liked = rows[rows["is_told"] & (rows["group"] == ITEM) & (rows["gap"] > 0)]
    liked = liked[liked["weakest"] > FAVOURED].sort_values(
        "weakest", ascending=False, kind="stable"
    )
    return pd.concat([liked[liked["stage"] == stage][:1] for stage in STAGES])


def overall_in(told: pd.DataFrame) -> pd.DataFrame:
    whole = told[told["stage"] == WHOLE]
    largest = whole.groupby(["group", whole["gap"] > 0]).head(MOST_TOLD)
    return largest.sort_values(["group", "gap"], ascending=[True, False])


def staged_in(told: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    """Give the differences in one stage that most exceed those over the whole game."""
    whole = rows[rows["stage"] == WHOLE].set_index(["group", "name"])["gap"].rename("usual")
    told = told.join(whole, on=["group", "name"])
    told = told.assign(excess=(told["gap"] - told["usual"]) * np.sign(told["gap"]))
    told = told[told["excess"] >= NOTABLE].nlargest(MOST_TOLD, "excess")
    return pd.concat([told[told["stage"] == stage] for stage in STAGES])


def verb_for_items(tally: pd.DataFrame) -> str:
    """Name the kind of move that takes items, if one is made just as often as they are taken."""
    taken = pool(tally, KEYS)["x"].xs(WHOLE, level="stage")
    items = taken[taken.index.get_level_values("group") == ITEM].sum()
    verbs = (
        name
        for (group, name), times in taken.items()
        if group == KIND and name.isalpha() and math.isclose(times, items)
    )
    return next(verbs, "take")


# Telling.


class Wording(NamedTuple):
    other: str
    verb: str
    experiment: Experiment

    def noun_for(self, item: str) -> str:
        """Name what an item is, from the table of components that lists it."""
        tables: dict[str, Any] = {k: v for k, v in self.experiment.rules.items() if is_table(v)}
        homes = (name for name, rows in tables.items() if any(r.get(NAME) == item for r in rows))
        return next(homes, "one").removesuffix("s").replace("_", " ")

    def of_favourites(self, rows: pd.DataFrame) -> list[str]:
        sentences = []
        for name, own in rows.groupby("name", sort=False):
            is_always = len(own) == len(STAGES)
            when = "at every stage" if is_always else listed(map(STAGES.get, own["stage"]))
            first = own.iloc[0]
            sentences += [
                f"{name} is the {self.noun_for(name)} to {self.verb} {when}.",
                f"{STAGES[first['stage']].capitalize()}, the learned player takes it "
                f"{first['share']:.0%} of the times that it can, and {self.other} "
                f"{first['share_other']:.0%}.",
            ]
        return sentences

    def of_group(self, rows: pd.DataFrame) -> list[str]:
        verb = "takes" if rows["group"].iloc[0] == ITEM else "chooses"
        sides = {"more": rows[rows["gap"] > 0], "less": rows[rows["gap"] < 0][::-1]}
        ways = [
            f"{listed(map(name_of, own.to_dict('records')))} {way} often"
            for way, own in sides.items()
            if len(own)
        ]
        largest = rows.loc[rows["gap"].abs().idxmax()]
        return [
            f"Compared with {self.other}, it {verb} {', and '.join(ways)}.",
            f"The widest gap is for {name_of(largest)}: {shares_of(largest)}.",
        ]

    def of_stages(self, rows: pd.DataFrame) -> list[str]:
        return [
            f"{STAGES[row['stage']].capitalize()}, it "
            f"{'takes' if row['group'] == ITEM else 'chooses'} {name_of(row)} "
            f"{'more' if row['gap'] > 0 else 'less'} often than {self.other} does: "
            f"{shares_of(row)}."
            for row in rows.to_dict("records")
        ]


def name_of(row: Any) -> str:
    return str(row["name"]) if row["group"] == ITEM else f'"{row["name"]}"'


def shares_of(row: Any) -> str:
    return f"{row['share']:.0%} of the times that it can, against {row['share_other']:.0%}"


def figure_of(rows: pd.DataFrame, other: str) -> StudyFigure:
    names = [
        name_of(row) + f", {row['stage']}" * (row["stage"] != WHOLE)
        for row in rows.to_dict("records")
    ]
    groups = {
        "the learned player": rows[ESTIMATE].set_axis(names),
        other: rows[[f"{column}_other" for column in ESTIMATE]].set_axis(names),
    }
    return StudyFigure(
        topic=TOPIC,
        title=f"What the learned player does more and less than {other}",
        axes=["Taken, of the times on offer, with 95% interval"],
        groups=estimates_in(groups),
        is_share=True,
    )


def yardstick(game: Game) -> tuple[str, str]:
    """Give the bot that a learned player is compared with, and what to call it."""
    return (DEFAULT, DEFAULT) if written_default(game) else ("random", "a random beginner")
