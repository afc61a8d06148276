"""Trains `learned` afresh on one core, and measures it against exact answers and other bots."""

import itertools
import operator
import random
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, reduce
from pathlib import Path
from typing import Any

import numpy as np

import sim
from sim.config.bots import bot_choice, bot_choices, players_of
from sim.config.experiment import experiment_of, rules_of
from sim.config.schema import BotChoice
from sim.engine.match import Match
from sim.engine.rows import Rows
from sim.execution.coach import Coach, having, work_of
from sim.learning import weights_cache
from sim.learning.selection import adapted, from_nothing, rotating_seat
from sim.learning.trainer import SECOND
from sim.plugins.registry import DEFAULT, LEARNED, find_game
from sim.stats.copies import COPIES, copy_for
from sim.system.progress import ProgressBar

SOLVED, KEEP = Path(__file__).with_name("solved"), Path(__file__).with_name("keep") / "keep.py"
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class Pupil:
    """`learned`, trained as on first use or for so many `seconds` of work, and what that took."""

    def __init__(
        self,
        game: object,
        seed: int,
        *,
        rules: Mapping[str, object] | None = None,
        players: int | None = None,
        seconds: float | None = None,
        rivals: Sequence[str] = (),
        parent: BotChoice | None = None,
        from_scratch: bool = False,
    ) -> None:
        self.game = self.whole_game = find_game(game)
        if from_scratch:
            without_default = {**self.game.bots, DEFAULT: self.game.bots[LEARNED]}
            self.game = replace(self.game, bots=without_default)
        bots = [f"learned:seed={seed}", *rivals]
        self.experiment = experiment_of(self.game, players=players, rules=rules, bots=bots)
        self.rules, (bot, *others) = rules, self.experiment.bots
        work = int(seconds * SECOND) if seconds else work_of(bot)
        coach = Coach(self.game, self.experiment, ProgressBar(shown=False), 1, np.zeros(1, int))
        with coach.trainer(self.experiment, bot, others, "", work) as trainer:
            began = time.process_time()
            if parent:
                weights = adapted(
                    trainer, weights_cache.weights_of(parent.weights), seed, work, work
                )
            else:
                weights = from_nothing(trainer, seed, work)
            self.seconds = time.process_time() - began
        self.bot = having(bot, weights_cache.keep(weights))

    def play(self, games: int, *rivals: Any, bot: Any = None) -> tuple[Rows, Any]:
        """Give the rows, and where it sat: in one seat after another, or in all with no rival."""
        players = players_of(self.game, [bot_choice(self.game, bot or self.bot)])
        players += players_of(self.whole_game, bot_choices(self.whole_game, rivals))
        is_own = rotating_seat(np.arange(games), self.experiment.players) | (not rivals)
        match = Match(self.game, rules_of(self.game, self.experiment), players)
        assert match.is_compiled and not match.slow
        began = time.process_time()
        rows = match.play(1, 0, np.where(is_own, 0, 1))
        self.playing = time.process_time() - began
        return rows, is_own

    def wins(self, games: int, *rivals: Any, bot: Any = None) -> Any:
        """Give its percentage of the win in each game. With no rival, that is the first seat's."""
        rows, is_own = self.play(games, *rivals, bot=bot)
        return 100 * rows.seats["win"][is_own].reshape(games, -1)[:, 0]

    def blunders(self, value: Callable[[Any, Any], float], games: int = 600) -> int:
        """Count the moves that give a random rival more than it had. `value` is the mover's."""
        dice, count = random.Random(1), 0
        for number in range(games):
            bots = [None, self.bot] if number % 2 else [self.bot, None]
            table = sim.Table(self.game, rules=self.rules, bots=bots, number=number)
            alone = sim.Table(self.game, rules=self.rules)
            held = value(alone.state, alone.rules)
            held = held if number % 2 else 1 - held
            while True:
                now = (
                    table.wins[1 - number % 2] if table.is_over else value(table.state, table.rules)
                )
                count += now > held
                if table.is_over:
                    break
                move = dice.choice(table.moves())
                sim.kernel.copy_record(alone.state, table.state)
                alone.play(move)
                is_over = alone.is_over
                held = (
                    alone.wins[1 - number % 2] if is_over else 1 - value(alone.state, alone.rules)
                )
                table.play(move)
        return count


def nim_value(state: Any, rules: Any) -> float:
    """By Sprague and Grundy's theorem."""
    return float(reduce(operator.xor, (heap % (rules.most + 1) for heap in state.heaps)) != 0)


def tic_tac_toe_value(state: Any, rules: Any) -> float:
    return minimax(tuple(state.cell[8 * y + x] for y in range(3) for x in range(3)))


@cache
def minimax(board: tuple[int, ...]) -> float:
    if any(0 != board[a] == board[b] == board[c] for a, b, c in LINES):
        return 0.0
    mark, free = 2 - board.count(0) % 2, [at for at in range(9) if not board[at]]
    return max((1 - minimax((*board[:at], mark, *board[at + 1 :])) for at in free), default=0.5)


def kuhn_best_reply(pupil: Pupil, games: int = 600_000) -> float:
    """Give the most chips a hand that a perfect reply wins from any one copy, over both seats."""
    rows, is_own = pupil.play(games, "random")
    hands, copies = rows.game_columns, copy_for(np.arange(games))

    def habits(seat: int, copy: int) -> Iterator[Any]:
        """Give, for each card, the chance that it bets and the chance that it calls."""
        for card in range(3):
            held = hands[is_own[:, seat] & (copies == copy) & (hands[f"card_{seat + 1}"] == card)]
            free = held[held["bettor"] != 1] if seat else held
            faced = held[held["bettor"] == 2 - seat]
            calls = (abs(faced["chips"]) == 2).mean() if len(faced) else 0.0
            yield (free["bettor"] == seat + 1).mean(), calls

    def chips(first: Any, second: Any) -> float:
        total = 0.0
        for one, other in itertools.permutations(range(3), 2):
            (bets, calls), (raises, sees), higher = first[one], second[other], np.sign(one - other)
            total += bets * (sees * 2 * higher + 1 - sees)
            total += (1 - bets) * (
                raises * (calls * 2 * higher + calls - 1) + (1 - raises) * higher
            )
        return total / 6

    plans = list(itertools.product(itertools.product((0, 1), repeat=2), repeat=3))
    gains = []
    for copy in range(COPIES):
        first, second = (list(habits(seat, copy)) for seat in range(2))
        as_first, as_second = (chips(p, second) for p in plans), (-chips(first, p) for p in plans)
        gains.append((max(as_first) + max(as_second)) / 2)
    return max(gains)


def queens_calls(pupil: Pupil) -> float:
    """Give the percentage of honest bets that it calls with the queen."""
    rows, is_own = pupil.play(60_000, "honest")
    hands = rows.game_columns
    is_queen = np.where(is_own[:, 0], hands["card_1"], hands["card_2"]) == 1
    faced = hands[is_queen & (hands["bettor"] == 1 + is_own[:, 0])]
    return float(100 * (abs(faced["chips"]) == 2).mean())
