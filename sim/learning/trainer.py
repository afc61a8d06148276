"""Trains one copy at a time, for one game, set of rules and set of rivals.

All that it does is a function of a key and of a budget of *work*, which the learner counts as it
plays. No clock is read, and the games of a round are split in the same way on any number of cores.
"""

import hashlib
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any, TypeVar

import numpy as np

from sim.engine.bridge import Brain
from sim.engine.lineup import Player, handicap_of, knowing_items
from sim.engine.loop import LineUp
from sim.engine.match import Match, Stopped
from sim.jit.translate.bailing import Bail
from sim.learning import episodes, self_play, tabular, teacher
from sim.learning.compiled import compiled, derive_all
from sim.learning.encoding import Encoding, Parts, new_channels, with_vocabulary
from sim.learning.model import (
    CHANNEL_ROWS,
    FIRST_DERIVED,
    HEAD_BIASES,
    LEAD_HEAD,
    WIN_HEAD,
    Method,
    aligned,
    as_matrix,
)
from sim.learning.optimiser import LANES, Optimiser, rebuild, update
from sim.learning.vectors import WIDTH
from sim.learning.weights import LEAD_SHARE, Copy, Settings, Weights, brain_of, model_of
from sim.records.operations import copy_record, new
from sim.records.slots import slot_of
from sim.stats.copies import COPIES

SECOND = 10**9  # Of work. It takes about a second of one core.
POSITIONS, SURVEYED_WORDS, SURVEY_WORK = 6000, 10**7, SECOND // 2
LONGEST, PATIENCE = 5000, 3  # Moves in a survey's game; and times its longest, in training.
# Decisions to an update.
BATCHES = {Method.POLICY: 2000, Method.VALUE: 1000, Method.BRANCHES: 400, Method.SEARCH: 1000}
DECAYS = {Method.POLICY: 0.93, Method.VALUE: 0.7, Method.BRANCHES: 0.0, Method.SEARCH: 0.7}
FEWEST_UPDATES, WARM_UP = 100, 30
MIXING, SHORT = 0.4, 4  # The reward for entropy, where a seat has only so many decisions.
RATE, FIRST_SPREAD = 0.003, 0.3
PYTHON_COST, CALL_COST = 60_000, 40  # Of a call to Python, and of one to a compiled game.
WEIGHING_COST, GAME_COST = 150, 60_000  # For each move that a bot weighs, but less in a long game.
ROLLOUT_COST = 20_000  # Of a game that a rival's search imagines.
ROUND_COST, STEP_COST = 200_000, 100  # Of a round's Python, and of one row's step.
SEARCH_WORK = 3 * SECOND  # Less training than this is not worth the wait for `mcts` to compile.
HOPEFUL = 3  # Visits to each node of a table, with which it is worth trying.
VISITS = 300  # For each node of a table, after which a game with no luck or secrets is solved.

Result = TypeVar("Result")


def key_of(*parts: object) -> int:
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:8])


class Trainer:
    """`learner` has the base bot and the ban, if any. With no `rivals`, it plays itself."""

    def __init__(
        self,
        match: Match,
        learner: Player,
        rivals: Sequence[Player] = (),
        jobs: int = 1,
        on_work: Callable[[int], None] = lambda work: None,
    ) -> None:
        self.match, self.game = match, match.game
        self.learner, *self.rivals = knowing_items(match.game, match.rules, [learner, *rivals])
        self.rules, self.players = match.rules, int(match.rules[0].players)
        self.is_contest = self.players > 1 and not self.game.cooperative
        self.build, self.state_words = match.builds.compiled, slot_of(self.game.state).words
        self.jobs, self.cores, self.on_work = jobs, ThreadPoolExecutor(jobs), on_work

    def player(self, weights: Weights) -> Player:
        return self.learner._replace(brain=brain_of(weights, self.game))

    def on_cores(self, play: Callable[[Any], Result], parts: Iterable[Any]) -> list[Result]:
        """Play some parts of a task. Those of all tasks wait in one queue, so no core is idle."""
        if self.jobs == 1:
            return list(map(play, parts))
        futures = [self.cores.submit(play, part) for part in parts]
        wait(futures)  # If one fails, the others still use memory that the caller holds.
        return [future.result() for future in futures]

    def can_search(self, work: int) -> bool:
        return bool(self.learner.base) and self.match.is_quick and work >= SEARCH_WORK

    def search_by(self, models: Any) -> Match:
        """Make ready the search that judges positions by a model that is being trained."""
        brain = Brain(compiled(teacher.estimate).address, [models] * COPIES, 0)
        player = teacher.searcher(self.game, self.learner._replace(brain=brain))
        on_compile = self.match.builds.on_compile
        return Match(self.game, self.rules, [player], on_compile=on_compile, stop=self.match.stop)

    # Games.

    @contextmanager
    def seated(
        self, runs: Sequence[Any], key: int, guide: Player | None, longest: int, copy: int = 0
    ) -> Iterator[None]:
        """Set up series of games, in which `guide` gives the learner's pick.

        A learned rival plays as the `copy` that this one will meet.
        """
        bots = [*filter(None, [guide]), *self.rivals]
        line_up = self.build.line_up(bots) if bots else LineUp()
        if bots:
            line_up.knobs[line_up.has_copies, :1] = copy
        memories = [np.zeros_like(self.build.knob_rows(2 * self.players)) for _ in runs]
        python_cost = PYTHON_COST * min(self.state_words // 2 + 50, 200) // 100
        for number, (run, memory) in enumerate(zip(runs, memories, strict=True)):
            run.key, run.rival_count = key_of(key, number), len(self.rivals)
            run.space.rules = self.rules.ctypes.data
            run.space.bridge = self.build.bridge
            run.space.call_cost = CALL_COST if self.match.is_compiled else python_cost
            run.space.move_cost = min(GAME_COST // longest, WEIGHING_COST)
            run.game.memories, run.memory_words = memory.ctypes.data, memory.shape[1]
            seats = [run.base, *run.rivals][guide is None :]
            for index, (seat, bot) in enumerate(zip(seats, bots, strict=False)):
                seat.address, seat.words = line_up.addresses[index], line_up.words[index]
                seat.knobs, seat.cost = line_up.knobs[index].ctypes.data, self.cost_of(bot)
                copy_record(seat.handicap, handicap_of(bot))
            copy_record(run.base.handicap, handicap_of(self.learner))
        yield

    def branch_memories(self, run: Any) -> int:
        return int(run.game.memories + 8 * self.players * run.memory_words)

    def cost_of(self, bot: Player) -> int:
        """Give the work of a bot's choice, beyond what compiled code counts."""
        if bot.rollout:
            return int(bot.knobs[0].simulations) * (ROLLOUT_COST + 50 * self.cost_of(bot.rollout))
        return PYTHON_COST + 200 * self.state_words if bot.bot in self.match.slow else 0

    def play(self, run: Any, games: Callable[[], None], one_game: Callable[[], None]) -> None:
        """Call compiled code. A game that it gives up is played through the Python bridge."""
        while True:
            try:
                with self.in_play(is_python=not self.match.is_compiled):
                    return games()
            except Bail:
                bridge, run.space.bridge = run.space.bridge, self.build.python_bridge.address
            try:
                with self.in_play(is_python=True):
                    one_game()
            except Bail:  # It was a bot's, and the bot would give it up again.
                run.number += 1
                run.space.work += PYTHON_COST
            run.space.bridge = bridge
            run.space.work += PYTHON_COST * run.game.moves_made

    @contextmanager
    def in_play(self, *, is_python: bool) -> Iterator[None]:
        if self.match.stop[0]:
            raise Stopped
        bridge = self.build.python_bridge.in_use() if is_python else nullcontext()
        with self.build.in_play(lambda: self.match.python_rules), bridge:
            yield

    # Surveys.

    def fresh(self, method: Method, key: int) -> Copy:
        """Make a copy that knows nothing yet, with inputs for what the base bot's games show."""
        encoding = Encoding(players=self.players)
        settings = Settings(
            method=method, encoding=encoding, longest=LONGEST, centre=0, spread=1e12
        )
        return self.surveyed(Copy(settings, {}), key, self.learner.base)

    def extended(self, copy: Copy, key: int) -> Copy:
        """Add inputs for whatever a copy's own games show that it cannot read yet."""
        return self.surveyed(copy, key, self.player(Weights((copy.having(is_used=True),))))

    def surveyed(self, copy: Copy, key: int, guide: Player | None) -> Copy:
        model = model_of(
            Copy(copy.settings.model_copy(update={"longest": LONGEST}), {}), self.game
        )[0]
        model.spread = 1e12
        run, sample = aligned(episodes.Episodes)[0], new(episodes.Sample)[0]
        width = self.state_words + FIRST_DERIVED
        states = np.zeros((min(POSITIONS, SURVEYED_WORDS // width), width), np.int64)
        changes, sample.share = np.zeros((self.players, self.state_words), np.int64), 1.0

        def game() -> None:
            compiled(episodes.survey).call(model, run, sample, states, changes)

        def games() -> None:
            while (
                sample.filled < len(states)
                and run.number < POSITIONS
                and run.space.work < SURVEY_WORK
            ):
                game()
                sample.share = min(len(states) / 60 * run.number / max(run.decisions, 1), 1)

        with self.seated([run], key, guide, 1):
            self.play(run, games, game)
        longest = min(
            PATIENCE * sample.longest + 20 if sample.longest else LONGEST, self.rules[0].max_moves
        )
        if not copy.arrays:
            centre, spread = centre_and_spread(run.lead_count, run.lead_total, run.lead_squares)
            copy = copy.having(centre=centre, spread=spread)
        copy = copy.having(longest=int(min(longest, LONGEST)))
        if copy.settings.method == Method.TABLE:
            return copy
        return self.with_channels(copy, states[: max(sample.filled, 1)], changes, key)

    def with_channels(self, copy: Copy, states: Any, changes: Any, key: int) -> Copy:
        encoding = with_vocabulary(Parts(self.game, copy.settings.encoding), states)
        parts = Parts(self.game, encoding)
        words = np.pad(states, [(0, 0), (0, parts.all_words - states.shape[1])])
        bare = Copy(copy.settings, {}).having(encoding=encoding)
        compiled(derive_all).call(model_of(bare, self.game)[0], words)
        added = list(new_channels(parts, words, changes))
        share = np.concatenate([np.zeros(0), *(shares for _, shares in added)])
        scales = ([1 / max(1, 2 * math.fsum(s * (1 - s)))] * len(s) for _, s in added)
        scale, weights = np.concatenate([np.zeros(0), *scales]), np.zeros((len(share), WIDTH))
        old = copy.arrays
        if not old:
            old, weights = first_weights(share, scale, self.players, np.random.default_rng(key))
        else:
            share = 0 * share  # A new input must leave what the copy knows as it is.
        arrays = {"weights": weights, "share": share, "scale": scale}
        channels = [*encoding.channels, *(spec for spec, _ in added)]
        return copy.having(
            {name: np.concatenate([old[name], array]) for name, array in arrays.items()},
            encoding=encoding.model_copy(update={"channels": channels}),
        )

    # Training.

    def trained(
        self, copy: Copy, key: int, work: int, start: float, end: float, number: int = 0
    ) -> Copy:
        """Train a network for so much work, from `start` to `end` of a schedule that runs to 1."""
        method, optimisers = copy.settings.method, aligned(Optimiser)
        # The logits of BRANCHES are gains. The pick's head start over those is chosen afterwards.
        trust = float(method != Method.BRANCHES)
        models = model_of(copy.having(is_used=True, trust=trust), self.game, optimisers)
        arrays, schedules = [aligned(self_play.Lane) for _ in range(LANES)], new(self_play.Schedule)
        model, optimiser, schedule = models[0], optimisers[0], schedules[0]
        lanes = [array[0] for array in arrays]
        runs = [lane.run for lane in lanes]
        optimiser.gradients[:] = [array["gradient"].ctypes.data for array in arrays]
        optimiser.momentum_left = optimiser.memory_left = 1.0
        most_work = work // FEWEST_UPDATES // LANES + 1
        play_lane = partial(compiled(self_play.play_lane).call, models.ctypes.data)
        if method == Method.SEARCH and self.can_search(work):
            search = self.search_by(models)
            _kept_alive = [teacher.seat_teacher(lane.teacher, search) for lane in lanes]

        def play_round(lane: int) -> None:
            run = runs[lane]
            call = partial(play_lane, arrays[lane].ctypes.data, schedules.ctypes.data)
            limits = run.decisions + BATCHES[method] // LANES, run.space.work + most_work
            self.play(run, lambda: call(*limits), lambda: call(run.decisions + 1, 2**62))

        done = games = updates = stepping = 0
        with self.seated(runs, key, self.learner.base, copy.settings.longest, number):
            for lane in lanes:
                lane.branch.memories = self.branch_memories(lane.run)
            while done < work:
                updates += 1
                progress = start + (end - start) * done / work
                follow_schedule(schedule, model, progress, updates, self.mixing(runs))
                self.on_cores(play_round, range(LANES))
                stepping += take_step(models, optimisers, schedule.rate)
                follow_leads(model, runs)
                played = sum(int(run.number) for run in runs)
                if self.rivals and method == Method.POLICY and model.win_share:
                    wins = math.fsum(run.learners_wins for run in runs)
                    model.lead_share = underdogs_lead_share(self.players * wins / max(played, 1))
                now = stepping + sum(int(run.space.work) for run in runs)
                self.on_work(min(now, work) - done)
                done, games = now, played
        weights = as_matrix(optimiser.weights)[: optimiser.row_count].clip(-6e4, 6e4)
        totals = {"games": copy.settings.games + games, "work": copy.settings.work + work}
        return copy.having(
            {"weights": weights}, centre=float(model.centre), spread=float(model.spread), **totals
        )

    def mixing(self, runs: Sequence[Any]) -> float:
        """Give the least reward for entropy. Without one, self-play with secrets goes in circles.

        It is high only in a short game, where each choice is worth enough to outweigh it.
        """
        if self.game.redeal is None or not self.is_contest or self.rivals:
            return 0.0
        games, decisions = (sum(int(run[name]) for run in runs) for name in ("number", "decisions"))
        brevity = min(SHORT * self.players * games / max(decisions, 1), 1)
        return MIXING * brevity * brevity

    def tabulated(self, copy: Copy, key: int, work: int) -> tuple[Copy | None, float]:
        """Train a table from nothing. Give it, unless it overflowed, and its visits to a node."""
        model, table = (
            model_of(Copy(copy.settings, {}).having(is_used=True), self.game)[0],
            aligned(tabular.Table)[0],
        )
        run, play_table = table.run, compiled(tabular.play_table).call

        def play_until(limit: int) -> None:
            self.play(
                run,
                lambda: play_table(model, table, 2**62, limit),
                lambda: play_table(model, table, run.decisions + 1, 2**62),
            )

        done = games = 0
        with self.seated([run], key, None, copy.settings.longest):
            table.branch.memories = self.branch_memories(run)
            while done < work and not table.is_full:
                limit = min(done + SECOND // 20, work)
                self.on_cores(play_until, [limit])
                self.on_work(min(int(run.space.work), work) - done)
                done, games = int(run.space.work), int(run.number)
                enough = VISITS * (
                    100 if model.hides else 10 if table.has_luck or self.rivals else 1
                )
                is_hopeless = int(run.decisions) * work < HOPEFUL * int(table.node_count) * done
                if is_hopeless or run.decisions > enough * (table.node_count + 10):
                    break
        self.on_work(max(work - done, 0))
        if table.is_full:
            return None, 0.0
        visits = run.decisions / max(table.node_count, 1)
        made = Copy(copy.settings, {}).having(
            table_arrays(table), games=games, work=min(done, work)
        )
        return made.having(trust=0.0), float(visits)


def take_step(models: Any, optimisers: Any, rate: float) -> int:
    """Follow a round's gradient, and give the work of that."""
    addresses = models.ctypes.data, optimisers.ctypes.data
    rows: int = compiled(update).call(*addresses, rate)
    compiled(rebuild).call(*addresses)
    return ROUND_COST + STEP_COST * rows


def centre_and_spread(count: float, total: float, squares: float) -> tuple[float, float]:
    centre = total / max(count, 1)
    return float(centre), max(math.sqrt(max(squares / max(count, 1) - centre * centre, 0)), 0.5)


def first_weights(share: Any, scale: Any, players: int, rng: Any) -> tuple[dict[str, Any], Any]:
    """Give the arrays for the rows that every network has, and the weights of its channels."""

    def noise(spread: float, rows: int) -> Any:
        return spread * math.sqrt(12) * (rng.random((rows, WIDTH)) - 0.5)

    fixed = np.zeros((CHANNEL_ROWS, WIDTH))
    fixed[:WIDTH] = noise(math.sqrt(2 / WIDTH), WIDTH)
    fixed[[WIN_HEAD, LEAD_HEAD]] = noise(0.03, 2)
    fixed[HEAD_BIASES, 0] = -round(math.log(max(players - 1, 1)), 3)
    variance = max(math.fsum(share * (1 - share) * scale * scale), 0.25)
    weights = noise(FIRST_SPREAD / math.sqrt(variance), len(share)) * (share > 0)[:, None]
    return {
        "weights": fixed,
        "share": np.zeros(CHANNEL_ROWS),
        "scale": np.ones(CHANNEL_ROWS),
    }, weights


def follow_schedule(
    schedule: Any, model: Any, progress: float, updates: int, mixing: float
) -> None:
    left = 1 - progress
    schedule.rate = RATE * min(0.02 + 0.98 * left, (updates + 3) / WARM_UP)
    schedule.decay = DECAYS[Method(model.method)]
    schedule.entropy = max(0.05 * left, mixing * (1 + left))
    schedule.floor, schedule.slips = 0.01 + 0.09 * left, 0.02 * left
    model.sharpness = 1 / (0.004 + 0.016 * left * left)


def underdogs_lead_share(wins: float) -> float:
    """Give what a lead is worth to a policy that has so many times its fair share of wins.

    Rare wins teach too little to outweigh the pull towards even chances, which would undo all that
    it knows. So the more it loses, the more it learns from its points.
    """
    return LEAD_SHARE + (1 - LEAD_SHARE) * min(max(2 * (1 - wins), 0), 1)


def follow_leads(model: Any, runs: Sequence[Any]) -> None:
    """Move the scale of leads a little towards that of the latest games."""
    count, total, squares = (
        math.fsum(run[name] for run in runs)
        for name in ("lead_count", "lead_total", "lead_squares")
    )
    if count:
        step, gap = count / (count + 2000), total / count - model.centre
        variance = squares / count - 2 * model.centre * total / count + model.centre * model.centre
        model.centre += step * gap
        model.spread = max(
            math.sqrt((1 - step) * model.spread * model.spread + step * max(variance, 0)), 0.5
        )
    for run in runs:
        run.lead_count = run.lead_total = run.lead_squares = 0


def table_arrays(table: Any) -> dict[str, Any]:
    """Give a table's views in order, and each move's chance, with 255 for the likeliest."""
    nodes = np.asarray(table.nodes)
    nodes = nodes[nodes["moves"] > 0]
    nodes = nodes[np.argsort(nodes["key"])]
    counts = nodes["moves"]
    starts = counts.cumsum() - counts
    places = np.arange(counts.sum()) - starts.repeat(counts)
    totals = np.asarray(table.cells)[
        nodes["first"].repeat(counts) + tabular.CELLS_A_MOVE * places + tabular.TOTAL
    ]
    most = np.maximum.reduceat(totals, starts).repeat(counts) if len(nodes) else totals
    chances = np.where(most > 0, np.rint(255 * totals / np.where(most > 0, most, 1)), 1)
    return {"views": nodes["key"], "counts": counts, "chances": chances}
