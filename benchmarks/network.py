"""The learner's network against PyTorch's, against the processor's peak, and on two cores.

Our times are those of whole games, with their rules and the reading of each position. PyTorch is
timed on the network alone, with the same positions' inputs ready made.
"""

import itertools
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from benchmarks import timing
from benchmarks.learning import KEEP
from sim.config.experiment import experiment_of
from sim.engine.bridge import NO_PICK
from sim.engine.handicap import note_taken
from sim.execution.coach import FIRST_WORK, Coach
from sim.jit.build import build
from sim.kernel.bits import size
from sim.learning import episodes, network, policy
from sim.learning.model import KIND_ROWS, PICK_ROWS, Method, Model, aligned
from sim.learning.selection import from_nothing
from sim.learning.trainer import BATCHES, SECOND, Trainer
from sim.learning.vectors import WIDTH, address_of, positive_units, read, write
from sim.learning.weights import Weights, model_of
from sim.plugins.registry import find_game
from sim.system.progress import ProgressBar

CASES = {"a deck-builder": (KEEP, 2, Method.POLICY), "Birds": ("birds", 4, Method.VALUE)}
TIMINGS, REPEATS = 3, 200
CHAINS, LANES = 3, 32  # Enough sums at once that none waits for the last.


class Speeds(NamedTuple):
    play: float  # Times PyTorch's.
    training: float
    at_once: float  # In training, if PyTorch could make all of a round's decisions as one batch.
    share: float  # Of the processor's peak, that the two layers reach on rows in the cache.


@contextmanager
def trainer_for(name: object, players: int, jobs: int = 1) -> Iterator[Trainer]:
    game = find_game(name)
    experiment = experiment_of(game, players=players, bots="learned")
    coach = Coach(game, experiment, ProgressBar(shown=False), jobs, np.zeros(1, int))
    with coach.trainer(experiment, experiment.bots[0], [], "", 1) as trainer:
        yield trainer


def seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


@intrinsic  # type: ignore[untyped-decorator]
def multiply_and_add(_: Any, times: Any, factor: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector, lane = ir.VectorType(ir.FloatType(), LANES), ir.IntType(32)
        first = builder.insert_element(vector(None), values[1], lane(0))
        factors = builder.shuffle_vector(first, first, ir.VectorType(lane, LANES)(None))
        starts = np.arange(CHAINS * LANES, dtype=float).reshape(CHAINS, LANES).tolist()
        chains = [cgutils.alloca_once_value(builder, vector(start)) for start in starts]
        with cgutils.for_range(builder, values[0]):
            for chain in chains:
                product = builder.fmul(builder.load(chain), factors, flags=["contract"])
                builder.store(builder.fadd(product, factors, flags=["contract"]), chain)
        total = ir.FloatType()(0)
        for chain, place in itertools.product(chains, range(LANES)):
            total = builder.fadd(total, builder.extract_element(builder.load(chain), lane(place)))
        return total

    return numba.float32(numba.int64, numba.float32), emit


def peak(times: int = 10**7) -> float:
    """Give one core's most operations a second: fused multiply-adds, on registers alone."""
    loop = numba.njit("f4(i8, f4)")(lambda times, factor: multiply_and_add(times, factor))
    return (
        2 * CHAINS * LANES * times / min(seconds(lambda: loop(times, 0.5)) for _ in range(TIMINGS))
    )


def play_on(model: Model, run: episodes.Episodes, inputs: Any, moves: Any, repeats: int) -> int:
    """Make a decision for each place in `moves`, and note there how many moves it had.

    With `repeats`, fill in each one's `inputs`, and run the two layers on them so many times more.
    Give the rows that those runs added up.
    """
    space, game, rows = run.space, run.game, 0
    episodes.begin(model, run)
    for decision in range(len(moves)):
        while not episodes.reach_choice(model, run, game):
            run.number += 1
            episodes.begin(model, run)
        moves[decision] = space.moves.count
        if repeats:
            policy.imagine(model, space, address_of(game.state))
            network.forget(model, space.sight)
            policy.observe(model, space, space.sight, game.state[0], space.world, 0)
            for index in range(space.input_count):
                inputs[decision, space.inputs[index].row] = space.inputs[index].amount
        for _ in range(repeats):
            write(space.look.lower, network.summed(model, space, space.sight))
            network.forward(model, space, space.look.lower, NO_PICK, space.look)
            rows += space.input_count + size(positive_units(read(space.look.lower))) + 2
        episodes.play(run, game, episodes.ask(run, game))
    return rows


def against_pytorch(case: str) -> Speeds:
    name, players, method = CASES[case]
    with trainer_for(name, players) as trainer:
        copy = trainer.trained(trainer.fresh(method, 1), 1, SECOND, 0, 1)
        model, run = model_of(copy, trainer.game)[0], aligned(episodes.Episodes)[0]
        inputs = np.zeros((BATCHES[method], copy.settings.encoding.rows), np.float32)
        moves, swaps = np.zeros(len(inputs), np.int64), {note_taken: episodes.ask_taken}
        options: Any = {"is_bot": False, "checked": False, "on_compile": lambda: None}
        entry = build(play_on, swaps, (), [model, run, inputs, moves, 0], **options).call

        def play(repeats: int) -> Any:
            run.number = 0
            return entry(model, run, inputs, moves, repeats)

        def train() -> float:
            rounds: list[int] = []
            trainer.on_work = rounds.append
            return seconds(lambda: trainer.trained(copy, 2, 2 * SECOND, 0.9, 1)) / len(rounds)

        with (
            trainer.seated([run], 1, trainer.player(Weights((copy,))), 1),
            trainer.in_play(is_python=False),
        ):
            rows = play(REPEATS + 1) - play(1)
            theirs = PyTorchNetwork(inputs, moves, method)
            works = (
                theirs.play,
                lambda: play(0),
                lambda: play(REPEATS + 1),
                lambda: play(1),
                theirs.step,
                theirs.weigh_at_once,
            )
            times = [[*map(seconds, works), train()] for _ in range(TIMINGS)]
    their_play, our_play, repeated, once, step, weighing, our_round = np.min(times, axis=0).tolist()
    share = 2 * WIDTH * rows / (repeated - once) / peak()
    training, at_once = (their_play + step) / our_round, (weighing + step) / our_round
    return Speeds(their_play / our_play, training, at_once, share)


class PyTorchNetwork:
    """The same network. VALUE weighs a decision's moves as one batch, and POLICY in one look."""

    def __init__(self, inputs: Any, moves: Any, method: Method) -> None:
        import torch  # type: ignore[import-not-found, unused-ignore]

        torch.set_num_threads(1)
        self.torch, self.is_policy = torch, method == Method.POLICY
        self.first = torch.nn.EmbeddingBag(inputs.shape[1], WIDTH, mode="sum")
        self.second, self.heads = torch.nn.Linear(WIDTH, WIDTH), torch.nn.Linear(WIDTH, 2)
        self.moves = torch.nn.EmbeddingBag(PICK_ROWS - KIND_ROWS, WIDTH, mode="sum")
        parts = torch.nn.ModuleList([self.first, self.second, self.heads, self.moves])
        self.optimiser = torch.optim.Adam(parts.parameters(), fused=True)
        self.owners = torch.from_numpy(np.arange(len(moves)).repeat(moves))
        self.options = torch.randint(PICK_ROWS - KIND_ROWS, (len(self.owners), 3))
        self.batch = self.bags(inputs)
        self.afterstates = None if self.is_policy else self.bags(inputs.repeat(moves, axis=0))
        self.decisions = [
            (self.bags(row[None].repeat(1 if self.is_policy else count, axis=0)), options)
            for row, count, options in zip(
                inputs, moves, self.options.split(moves.tolist()), strict=True
            )
        ]

    def bags(self, inputs: Any) -> Any:
        positions, rows = inputs.nonzero()
        starts = np.searchsorted(positions, np.arange(len(inputs)))
        return [self.torch.tensor(array) for array in (rows, starts, inputs[positions, rows])]

    def forward(self, bags: Any) -> Any:
        lower = self.first(*bags).relu()
        upper = self.second(lower).relu()
        return lower + upper if self.is_policy else None, self.heads(upper)

    def play(self) -> None:
        with self.torch.inference_mode():
            for bags, options in self.decisions:
                both, heads = self.forward(bags)
                (self.moves(options) @ both[0] if self.is_policy else heads[:, 0]).softmax(0)

    def weigh_at_once(self) -> None:
        """A policy has nothing to do here, since its step could supply its choices."""
        if not self.is_policy:
            with self.torch.inference_mode():
                self.forward(self.afterstates)

    def step(self) -> None:
        both, heads = self.forward(self.batch)
        loss = heads.square().sum()
        if self.is_policy:
            loss += (self.moves(self.options) * both.index_select(0, self.owners)).sum()
        self.optimiser.zero_grad()
        loss.backward()
        self.optimiser.step()


def first_training(jobs: int) -> timing.Cost:
    """Train for the deck-builder, as on first use."""
    with trainer_for(KEEP, 2, jobs) as trainer:
        wall, cpu = time.perf_counter(), seconds(lambda: from_nothing(trainer, 1, FIRST_WORK))
        return timing.Cost(cpu, time.perf_counter() - wall)


def two_cores() -> float:
    """Give how many times sooner it ends on two cores than on one."""
    return first_training(1).wall / first_training(2).wall


def first_compile() -> float:
    """Give the CPU seconds that the learner's own code takes to compile, once for all games."""
    with tempfile.TemporaryDirectory() as folder:
        code = (
            f"import os; os.environ['PLAYTEST_CACHE'] = {folder!r}\n"
            "from sim.learning.compiled import compile_all; compile_all(lambda: None)"
        )
        return timing.python("-c", code).cpu - timing.python("-c", code).cpu
