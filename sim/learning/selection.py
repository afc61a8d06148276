"""The plans for training a bot's copies: from nothing, to new rules, and for longer.

No one method suits every game, so each gets a brief trial and the winner goes on. A correction to a
base bot is used only if it gains on that bot in paired games that had no part in choosing it.
"""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

import numpy as np

from sim.engine.lineup import Player
from sim.learning.model import KIND_ROWS, PICK_ROWS, Method
from sim.learning.trainer import HOPEFUL, Trainer, key_of
from sim.learning.weights import Copy, Weights
from sim.stats.copies import COPIES

# Shares of a budget: for each trial of a method or a seed, and for the games that judge them.
TRIAL, JUDGING, GATE = 0.035, 0.02, 0.2
TRIAL_ENDS, RESUMES_AT, SEARCHES_FROM = 0.15, 0.3, 0.65  # Places in the schedule of training.
COVERED = 20  # Visits to each node of a table, with which it needs no network.
TRUSTS = {
    Method.VALUE: (1.0, 0.4),
    Method.BRANCHES: (0.15, 0.4, 0.05),
    Method.SEARCH: (1.0, 0.4),
    Method.TABLE: (0.0,),
}
PREDICTABLE = 0.08  # What VALUE, which never bluffs, must win by where things are hidden.
DOUBT = 0.3  # What is left of a policy's logits when it starts to adapt.
SURE = 2  # Standard errors by which a correction must gain.
FEWEST_GAMES, MOST_GAMES = 12, 60_000

Result = TypeVar("Result")


def from_nothing(trainer: Trainer, seed: int, work: int) -> Weights:
    base = trainer.learner.base
    work, gate_work = (int(work * (1 - GATE)), int(work * GATE)) if base else (work, 0)
    trial = int(TRIAL * work)
    table, visits = trainer.tabulated(
        trainer.fresh(Method.TABLE, key_of(seed)), key_of(seed), trial
    )
    if table and visits >= COVERED:
        copies = tables(trainer, table, seed, work - trial)
    elif base:
        copies = corrections(trainer, seed, work - trial)
    else:
        methods = [Method.POLICY, Method.VALUE]
        tried = together(
            trainer, [partial(first_steps, trainer, m, seed, 0, trial) for m in methods]
        )
        tried += [table] if table and visits >= HOPEFUL else []
        winner = ranked(trainer, tried, int(JUDGING * work))[0]
        left = work - 3 * trial - int(JUDGING * work)
        if winner is table:
            copies = tables(trainer, table, seed, left)
        else:
            copies = networks(trainer, winner, seed, trial, left)
    return gated(trainer, Weights(tuple(copies)), seed, gate_work)


def first_steps(trainer: Trainer, method: Method, seed: int, number: int, work: int) -> Copy:
    copy = trainer.fresh(method, key_of(seed, number, "survey"))
    copy = trainer.trained(copy, key_of(seed, number, "trial"), work, 0, TRIAL_ENDS)
    return copy.having(trust=TRUSTS.get(method, (0.0,))[0])


def tables(trainer: Trainer, trial: Copy, seed: int, work: int) -> list[Copy]:
    """Train a table for each copy. One that overflows gets ever less training until it fits."""

    def table(number: int) -> Copy:
        for share in (2 * COPIES, 6 * COPIES):
            if copy := trainer.tabulated(trial, key_of(seed, number), work // share)[0]:
                return copy
        return trial

    return together(trainer, [partial(table, number) for number in range(COPIES)])


def networks(trainer: Trainer, first: Copy, seed: int, trial: int, work: int) -> list[Copy]:
    """Try one seed more than is needed, since a network can get stuck, and go on with the best."""
    method, numbers = first.settings.method, range(1, COPIES + 1)
    others = together(
        trainer, [partial(first_steps, trainer, method, seed, n, trial) for n in numbers]
    )
    best = ranked(trainer, [first, *others], trial // 2)[:COPIES]
    left = work - COPIES * trial - trial // 2
    return list(further(trainer, Weights(tuple(best)), key_of(seed), left, TRIAL_ENDS, 1).copies)


def corrections(trainer: Trainer, seed: int, work: int) -> list[Copy]:
    """Train one whole copy by each method, since no brief trial gains on a good base bot.

    The search needs a network that can judge a position, so SEARCH starts as VALUE.
    """
    share = work // (COPIES + 2)

    def on(copy: Copy, number: int, start: float, end: float) -> Copy:
        key = key_of(seed, number, start)
        copy = trainer.extended(copy, key_of(key))
        return trainer.trained(copy, key, int((end - start) * share), start, end)

    def begun(method: Method, number: int) -> Copy:
        method = Method.VALUE if method == Method.SEARCH else method
        copy = first_steps(trainer, method, seed, number, int(TRIAL_ENDS * share))
        return on(copy, number, TRIAL_ENDS, SEARCHES_FROM)

    def whole(method: Method, number: int) -> Copy:
        return on(begun(method, number).having(method=method), number, SEARCHES_FROM, 1)

    tried = together(trainer, [partial(begun, m, 0) for m in (Method.BRANCHES, Method.VALUE)])
    tried += taught(trainer, tried[-1], int((1 - SEARCHES_FROM) * share))
    tried = together(trainer, [partial(on, copy, 0, SEARCHES_FROM, 1) for copy in tried])
    first = ranked(trainer, tried, int(SEARCHES_FROM * share))[0]
    others = [partial(whole, first.settings.method, number) for number in range(1, COPIES)]
    return [first, *together(trainer, others)]


def taught(trainer: Trainer, copy: Copy, work: int) -> list[Copy]:
    """Give the copy as a pupil of the search, if it can be one for so much work."""
    can_be = copy.settings.method == Method.VALUE and trainer.can_search(work)
    return [copy.having(method=Method.SEARCH)] * can_be


def further(
    trainer: Trainer, weights: Weights, key: int, work: int, start: float, end: float
) -> Weights:
    """Train each network on, with inputs for whatever its own games now show."""

    def go_on(number: int, copy: Copy) -> Copy:
        copy = trainer.extended(copy, key_of(key, number, "survey"))
        return trainer.trained(copy, key_of(key, number), work // COPIES, start, end, number)

    tasks = [partial(go_on, *numbered) for numbered in enumerate(weights.copies)]
    return Weights(tuple(together(trainer, tasks)))


def adapted(
    trainer: Trainer, weights: Weights, seed: int, work: int, full_work: int, *, doubts: bool = True
) -> Weights:
    """Train copies for other rules, rivals or bans. A table cannot go on, so it starts afresh."""
    if weights.settings.method == Method.TABLE:
        return from_nothing(trainer, seed, full_work)
    gate_work = work * bool(trainer.learner.base)
    # Against fixed rivals, a policy in doubt loses nearly every game, and never recovers.
    if doubts and not trainer.rivals:
        weights = Weights(tuple(map(in_doubt, weights.copies)))
    weights = further(trainer, weights, key_of(seed, "adapting"), work, RESUMES_AT, 1)
    return gated(trainer, weights, seed, gate_work)


def in_doubt(copy: Copy) -> Copy:
    """Shrink a policy's logits, so that it tries again the moves that it had ruled out."""
    if copy.settings.method != Method.POLICY:
        return copy
    rows = copy.arrays["weights"].astype(float)
    rows[KIND_ROWS:PICK_ROWS] *= DOUBT
    return copy.having({"weights": rows})


def stretch(
    trainer: Trainer, weights: Weights, seed: int, work: int, part: int, parts: int
) -> Weights:
    """Train for one of several parts of a long budget. Each is a place to resume from."""
    key = key_of(seed, weights.digest)
    if weights.settings.method == Method.TABLE:  # Only its last part counts, so that gets it all.
        if part < parts - 1:
            return weights
        before = sum(copy.settings.work for copy in weights.copies)
        return Weights(tuple(tables(trainer, weights.copies[0], key, before + work)))
    start, end = (TRIAL_ENDS + (1 - TRIAL_ENDS) * n / parts for n in (part, part + 1))
    return further(trainer, weights, key, work // parts, start, end)


def reconsidered(trainer: Trainer, weights: Weights, seed: int, work: int) -> Weights:
    """Give the other methods a longer trial, since one that starts slowly may end better."""
    method, trial = weights.settings.method, int(3 * TRIAL * work)
    if method == Method.TABLE or trial < weights.settings.work:
        return weights
    direct = Method.BRANCHES if trainer.learner.base else Method.POLICY
    other, held = Method.VALUE if method == direct else direct, weights.copies[0]
    rival = first_steps(trainer, other, seed, 0, held.settings.work)
    key = key_of(seed, "reconsidering")
    entrants = Weights((held, rival, *taught(trainer, held, trial)))
    tried = further(trainer, entrants, key, COPIES * trial, TRIAL_ENDS, 1).copies
    winner = ranked(trainer, [copy.having(is_used=True) for copy in tried], int(JUDGING * work))[0]
    if winner.settings.method != other:
        return Weights((winner, *weights.copies[1:])).having(method=winner.settings.method)
    fresh = [partial(first_steps, trainer, other, seed, n, trial) for n in range(1, COPIES)]
    return Weights((winner, *together(trainer, fresh)))


def together(trainer: Trainer, tasks: Sequence[Callable[[], Result]]) -> list[Result]:
    """Run tasks side by side, so that one has games for the cores while another takes its step."""
    if trainer.jobs == 1:
        return [task() for task in tasks]
    with ThreadPoolExecutor(len(tasks)) as pool:
        return [future.result() for future in [pool.submit(task) for task in tasks]]


# Judging.


def games_for(copy: Copy, work: int) -> int:
    """Give the games of play that take about so much work. Training doubles the cost of one."""
    games = 2 * work * max(copy.settings.games, 1) // max(copy.settings.work, 1)
    return min(max(games, FEWEST_GAMES), MOST_GAMES)


def rotating_seat(games: Any, players: int) -> Any:
    """Mark one seat in each of these numbered games. Every copy gets every seat in turn."""
    return games[:, None] // (2 * COPIES) % players == np.arange(players)


def results(
    trainer: Trainer, longest: int, player: Player, field: Sequence[Player], games: int, seed: int
) -> Any:
    """Give what each game was worth to `player`, in one seat after another among the field.

    With no field it holds every seat. Where seats do not compete, points part games that are alike.
    """
    game, numbers = trainer.game, np.arange(games)[:, None]
    seats = np.arange(trainer.players)
    is_own = rotating_seat(numbers.ravel(), trainer.players) | (not field)
    seating = np.where(is_own, 0, 1 + (numbers + seats) % max(len(field), 1))
    rules = trainer.rules.copy()
    rules["max_moves"] = min(rules[0].max_moves, 2 * longest)
    match, size = trainer.match.varied(rules, [player, *field]), math.ceil(games / trainer.jobs)

    def part(first: int) -> Any:
        return match.play(seed >> 1, first, seating[first : first + size]).seats

    rows = np.concatenate(trainer.on_cores(part, range(0, games, size)))
    worths = rows["score"] if game.goal == "points" else rows["win"]
    if not trainer.is_contest and game.goal != "points":
        worths = worths + 1e-3 * np.sign(rows["score"]) * np.sqrt(np.abs(rows["score"]))
    return worths[is_own].reshape(games, -1)[:, 0].round(6)


def usual_field(trainer: Trainer) -> list[Player]:
    """Give the bots among which a copy is judged. In self-play with no base bot there are none."""
    base = trainer.learner.base
    return list(trainer.rivals) or ([base] if base and trainer.is_contest else [])


def ranked(trainer: Trainer, copies: Sequence[Copy], work: int) -> list[Copy]:
    """Put the best first. Unless there are rivals or a base bot, each is tried among each other."""
    players, field = [trainer.player(Weights((copy,))) for copy in copies], usual_field(trainer)
    is_league = trainer.is_contest and not field
    longest = max(copy.settings.longest for copy in copies)
    duels = len(copies) * (len(copies) - 1 if is_league else 1)
    games = min(games_for(copy, work // duels) for copy in copies)

    def standing(player: Player) -> float:
        fields = [[other] for other in players if other is not player] if is_league else [field]
        return math.fsum(
            math.fsum(results(trainer, longest, player, own, games, 2)) for own in fields
        )

    standings = together(trainer, [partial(standing, player) for player in players])
    for at, copy in enumerate(copies):
        if is_league and trainer.game.redeal and copy.settings.method == Method.VALUE:
            standings[at] -= 2 * PREDICTABLE * games * (len(copies) - 1) / trainer.players
    return [copies[at] for at in sorted(range(len(copies)), key=lambda at: -standings[at])]


def gated(trainer: Trainer, weights: Weights, seed: int, work: int) -> Weights:
    """Choose how far to trust the base bot. If fresh games show no gain on it, it plays alone."""
    if not (base := trainer.learner.base):
        return weights
    base = trainer.learner._replace(bot=base.bot, knobs=base.knobs, base=None, brain=None)
    field = usual_field(trainer)
    choices = [weights.having(trust=t, is_used=True) for t in TRUSTS[weights.settings.method]]
    games = games_for(weights.copies[0], work // (len(choices) + 4))
    games *= 3 if weights.settings.method == Method.BRANCHES else 1  # Its training games are dear.

    def played(players: Sequence[Player], games: int, stage: str) -> list[Any]:
        key = key_of(seed, weights.digest, stage)
        return together(
            trainer,
            [
                partial(results, trainer, weights.settings.longest, p, field, games, key)
                for p in players
            ],
        )

    totals = list(map(math.fsum, played(list(map(trainer.player, choices)), games, "choosing")))
    best = choices[totals.index(max(totals))]
    learned, plain = played([trainer.player(best), base], 2 * games, "confirming")
    return best.having(is_used=is_clear_gain(learned - plain))


def is_worse(trainer: Trainer, later: Weights, earlier: Weights, work: int) -> bool:
    """Tell whether some weights clearly lose to those that they were trained from."""
    players = [trainer.player(earlier), trainer.player(later)]
    field = usual_field(trainer) or players[:1] * trainer.is_contest
    games, key = games_for(later.copies[0], work // 2), key_of(later.digest)
    tasks = [
        partial(results, trainer, later.settings.longest, p, field, games, key) for p in players
    ]
    return is_clear_gain(np.subtract(*together(trainer, tasks)))


def is_clear_gain(gains: Any) -> bool:
    mean, squares = math.fsum(gains) / len(gains), math.fsum(gains * gains) / len(gains)
    return mean > SURE * math.sqrt(max(squares - mean * mean, 0) / len(gains))
