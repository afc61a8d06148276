"""`mcts` against OpenSpiel's C++ search on Pig, and against each game's own bots."""

import random
import tempfile
import time
from typing import Any, NamedTuple

import numpy as np

import sim
from sim.config.bots import players_of
from sim.config.experiment import experiment_of, rules_of
from sim.engine.lineup import records_of
from sim.engine.match import Match
from sim.engine.mcts import rollout
from sim.games.pig import GAME, Move
from sim.jit import hooks
from sim.jit.build import build
from sim.kernel import Moves, Rng
from sim.kernel.chance import below, next_bits, start
from sim.kernel.game import Function
from sim.plugins.registry import find_game
from sim.records.operations import new
from strategies.generic import mcts

THEIR_SIMULATIONS = 200
THEIR_ROLL, THEIR_HOLD = 0, 1


class Duel(NamedTuple):
    wins: float
    speed: float  # Our simulations a second, against theirs.
    time: float  # Our thinking time, against theirs.


class Ours:
    """The compiled bot, asked for one move at a time."""

    def __init__(self, simulations: int, choose: Function = mcts) -> None:
        experiment = experiment_of(GAME, bots=f"mcts:rollout=random,simulations={simulations}")
        (player,) = players_of(GAME, experiment.bots)
        self.match = Match(GAME, rules_of(GAME, experiment), [player])
        self.records = [new(GAME.state), self.match.rules, new(Moves)]
        self.records += [new(records_of(GAME, [player])[player.bot]), new(Rng)]
        self.arguments = state, rules, moves, self.knobs, rng = [array[0] for array in self.records]
        words = self.match.line_up.knobs[0]
        np.frombuffer(self.records[3], np.int64)[: len(words)] = words
        start(rng, np.uint64(1))
        state.round = 1
        GAME.list_moves(state, rules, moves)
        options: Any = {"is_bot": True, "checked": False, "on_compile": lambda: None}
        self.choose = build(choose, hooks.parts_of(GAME), (), self.arguments, **options).call

    def action(self, scores: list[int], seat: int, turn_total: int) -> int:
        state = self.arguments[0]
        state.score[:2], state.to_move, state.turn_total = scores, seat, turn_total
        return THEIR_ROLL if self.choose(*self.arguments) == Move.ROLL else THEIR_HOLD


def imagine_games(state: Any, rules: Any, moves: Moves, knobs: Any, rng: Rng) -> int:
    """A search's playouts alone: each is redealt, played and ranked, under a tree of one node."""
    knobs.workspace.edge_places = 2
    for _ in range(knobs.simulations):
        knobs.workspace.decision, knobs.workspace.edges_used = next_bits(rng), 0
        rollout(state, rules, knobs, moves.move[below(rng, moves.count)], next_bits(rng))
    return Move.HOLD


def playout(games: int = 300_000) -> float:
    """CPU seconds for a game of random Pig, as a search imagines it."""
    ours = Ours(games, imagine_games)
    began = time.process_time()
    ours.action([0, 0], 0, 0)
    return float((time.process_time() - began) / ours.knobs.workspace.simulated)


def duel(games: int, simulations: int) -> Duel:
    """OpenSpiel keeps the game. Its bot has the settings of its own example."""
    import pyspiel

    game, dice = pyspiel.load_game("pig", {"winscore": 100, "horizon": 100_000}), random.Random(1)
    evaluator = pyspiel.RandomRolloutEvaluator(1, 1)
    theirs = pyspiel.MCTSBot(game, evaluator, 2.0, THEIR_SIMULATIONS, 1000, False, 1, False)
    ours, seconds, asked, wins = Ours(simulations), [0.0, 0.0], [0, 0], 0
    for number in range(games):
        state, scores, turn_total, seat = game.new_initial_state(), [0, 0], 0, 0
        while not state.is_terminal():
            is_ours, began, action = seat == number % 2, time.process_time(), THEIR_HOLD
            if len(state.legal_actions()) > 1:
                action = ours.action(scores, seat, turn_total) if is_ours else theirs.step(state)
                seconds[is_ours] += time.process_time() - began
                asked[is_ours] += 1
            state.apply_action(action)
            face = dice.randint(1, 6) if action == THEIR_ROLL else 0
            if face:
                state.apply_action(face - 1)
            scores[seat] += turn_total * (action == THEIR_HOLD)
            turn_total, seat = (turn_total + face, seat) if face > 1 else (0, 1 - seat)
        assert (state.returns()[0] > 0) == (scores[0] >= 100), "the two games have parted"
        wins += state.returns()[number % 2] > 0
    speed = (ours.knobs.workspace.simulated / seconds[1]) / (
        asked[0] * THEIR_SIMULATIONS / seconds[0]
    )
    return Duel(wins / games, speed, (seconds[1] / asked[1]) / (seconds[0] / asked[0]))


def gain(game: str, bot: str, field: str, games: int) -> tuple[float, float]:
    """Points of win rate that a bot gains in the place of one of the field, and their error."""
    others = [] if find_game(game).cooperative else [field]
    variants = {name: {"bots": [f"tried={name}", *others]} for name in (field, bot)}
    with tempfile.TemporaryDirectory() as out:
        quiet: Any = {"trace": 0, "progress": False, "report": False}
        results = sim.run(game, games=games, variants=variants, out=out, **quiet)
        assert isinstance(results, sim.Results)
        row = results.compare("win", by="bot").query("bot == 'tried'").iloc[0]
    return 100 * row["difference"], 100 * (row["high"] - row["difference"])
