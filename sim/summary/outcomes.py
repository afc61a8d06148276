"""What every game leaves: who won, by how much, how long it took and how it ended."""

from dataclasses import dataclass

import pandas as pd

from sim.analysis import distributions, intervals
from sim.analysis.fairness import Fairness, against_others, bot_win_rates, fairness, sole_bots
from sim.analysis.line_ups import MIXED, SOLE_BOT, with_sole_bot
from sim.analysis.sums import MEASURE, pool, sums, where
from sim.runs.catalog import DEFAULT
from sim.runs.manifest import Manifest
from sim.runs.sample import Part, Sample
from sim.runs.tables import UNFINISHED
from sim.summary.tallying import Tallies, add_up

NOT_MEASURES = "condition", "game", "seat", "rank", "win", "finished", MIXED


@dataclass(frozen=True)
class Outcomes:
    fairness: Fairness  # What the verdict rests on.
    other_fairness: list[Fairness]  # The other bots that had tables to themselves.
    bots: pd.DataFrame  # win, low and high; family_low and family_high, corrected over the bots.
    has_mixed_tables: bool
    mean_win: float  # Over the seats that `bots` covers.
    measures: pd.DataFrame  # mean, low, high and percentiles.
    measures_by_bot: pd.DataFrame
    lengths_by_sole_bot: pd.DataFrame
    counts: pd.DataFrame
    endings: pd.DataFrame
    unfinished: int
    ties: pd.Series  # count, share, low and high.


def outcomes(sample: Sample, manifest: Manifest) -> Outcomes:
    tallies = add_up(sample, tally)
    judged, *others = seat_verdicts(tallies["seats"], manifest, sample.condition.players)
    bots = intervals.with_family(bot_win_rates, tallies["bots"])

    summed = pd.concat([tallies["games"], tallies["scores"]])
    order = ["rounds", "moves", "score", *manifest.sheet.columns]
    measures = intervals.means(pool(summed, [MEASURE]))
    measures = measures.loc[[m for m in order if m in measures.index]]
    tails = {
        m: distributions.percentiles(distributions.histogram(tallies["counts"], m))
        for m in measures.index
    }
    wins = where(against_others(tallies["bots"]), measure="win")
    tied = pool(where(summed, measure="(tied)"), [MEASURE])
    ended = pool(tallies["endings"], [MEASURE])
    return Outcomes(
        fairness=judged,
        other_fairness=others,
        bots=bots.loc[[label for label in manifest.experiment.labels if label in bots.index]],
        has_mixed_tables=not where(tallies["bots"], **{MIXED: True}).empty,
        mean_win=float(wins["x"].sum() / wins["n"].sum()),
        measures=measures.join(pd.DataFrame(tails).T),
        measures_by_bot=intervals.means(against_others(tallies["bots"])).droplevel(MIXED),
        lengths_by_sole_bot=intervals.means(where(summed, measure="rounds")).droplevel(MEASURE),
        counts=tallies["counts"],
        endings=intervals.shares(ended).assign(count=ended["x"].astype(int)),
        unfinished=int(ended.loc[UNFINISHED, "x"]),
        ties=intervals.shares(tied).assign(count=tied["x"]).iloc[0],
    )


def seat_verdicts(tally: pd.DataFrame, manifest: Manifest, players: int) -> list[Fairness]:
    """One for each bot that had tables to itself, `default` first. Failing any, all the games."""
    experiment = manifest.experiment
    bots = sorted(experiment.distinct_bots, key=lambda b: (b.label != DEFAULT, b.name != DEFAULT))
    is_contest = players > 1 and not manifest.sheet.cooperative
    tolerance = experiment.tolerance / 100 if is_contest else None
    alone = sole_bots(tally, [bot.label for bot in bots])
    return [fairness(tally, bot, tolerance) for bot in alone] or [fairness(tally, None, None)]


def tally(part: Part) -> Tallies:
    games, seats = part.read("games"), with_sole_bot(part.read("seats"))
    of_game, of_seat = measures_in(games), measures_in(seats)
    wins = seats["win"].to_numpy().reshape(len(games), -1)
    games[SOLE_BOT] = seats[SOLE_BOT].array[:: wins.shape[1]]
    games["(tied)"] = ((wins > 0) & (wins < 1)).any(axis=1)
    endings = pd.get_dummies(games["ending"]).set_axis(list(games["ending"].cat.categories), axis=1)
    return {
        "seats": sums(seats, ["win"], [SOLE_BOT, "seat"]),
        "bots": sums(seats, ["win", *of_seat], [MIXED, "bot"]),
        "scores": sums(seats, of_seat, [SOLE_BOT]),
        "games": sums(games, [*of_game, "(tied)"], [SOLE_BOT]),
        "endings": sums(endings.assign(game=games["game"]), list(endings)),
        "counts": pd.concat(
            [distributions.counts(games, of_game), distributions.counts(seats, of_seat)]
        ),
    }


def measures_in(rows: pd.DataFrame) -> list[str]:
    return [c for c in rows.select_dtypes(["number", "bool"]) if c not in NOT_MEASURES]
