"""What a check plays. This runs in the child process."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.config.bots import players_of
from sim.config.experiment import rules_of
from sim.config.schema import Experiment
from sim.config.seating import Seater
from sim.engine.compiled_build import Translation, slow_games, slow_lines
from sim.engine.match import Match
from sim.engine.rows import Rows
from sim.errors import GameFault
from sim.mistakes import Mistake, Mistaken, place_of
from sim.plugins.registry import LoadedGame
from sim.verification.play_checks import Examiner

MOST_GAMES, SECONDS_A_TRIAL = 40, 2
COMPILED_GAMES, UNFINISHED_GAMES = 200, 3
ALL_MOVES, COMPARED_GAMES = 10**9, 3

CURE = (
    "Look for a global that changes in play, and for math.exp and its kin, whose last digit can "
    "differ. If there is neither, the fault is playtest-sim's: please report it."
)


@dataclass(frozen=True)
class Plan:
    """What a check is to play. A trial is the first games of an experiment without searches."""

    trials: Sequence[Experiment]
    compiled_trials: Sequence[Experiment]
    of_game: bool
    of_bots: Sequence[str]
    wary_moves: int


class Trials:
    def __init__(
        self, game: LoadedGame, plan: Plan, announce: Callable[[int, int, str], None]
    ) -> None:
        self.game, self.plan, self.announce = game, plan, announce
        self.subjects = [game.bots[name].choose for name in plan.of_bots] + [game] * plan.of_game
        self.index = self.games = self.finished = self.unfinished = 0
        self.trails: list[int] = []  # Where only play can show that the code repeats.
        self.notes: dict[str, None] = {}  # What plays slowly, and why.

    def run(self) -> None:
        for index, trial in enumerate(self.plan.trials):
            self.index, moves, began = index, 0, time.process_time()
            for number in range(MOST_GAMES):
                moves += self.examine(trial, number, self.plan.wary_moves - moves).games[0].moves
                if moves >= self.plan.wary_moves or time.process_time() > began + SECONDS_A_TRIAL:
                    break
        self.refuse_endless(self.plan.trials[-1])
        self.announce(-1, 0, "")
        bots = [bot for trial in self.plan.trials for bot in trial.distinct_bots]
        # It finds slips in lines that no game has reached.
        translation = Translation(self.game, players_of(self.game, bots))
        if translation.refusal or translation.slow:
            self.trails = first_trails(self.game, self.plan.trials[0])
        for index, trial in enumerate(self.plan.compiled_trials, len(self.plan.trials)):
            self.index = index
            self.play_compiled(trial)

    def start(self, trial: Experiment, number: int) -> list[int]:
        table = Seater(trial).seat(number, number + 1)[0].tolist()
        bots = ", ".join(trial.labels[bot] for bot in table)
        self.announce(self.index, number, f"game {number} of seed {trial.seed}, between {bots}")
        self.games += 1
        return list(table)

    def examine(self, trial: Experiment, number: int, wary_moves: int) -> Rows:
        players = players_of(self.game, trial.distinct_bots)
        seated = [players[bot] for bot in self.start(trial, number)]
        examiner = Examiner(self.game, rules_of(self.game, trial), seated, self.subjects)
        examiner.examine(trial.seed, number, wary_moves)
        self.finished += examiner.is_finished
        self.unfinished += not examiner.is_finished
        return examiner.result()

    def refuse_endless(self, trial: Experiment) -> None:
        """Raise if no game ever ends. One that only stalls now and then is no mistake."""
        while self.plan.of_game and not self.finished:
            if self.unfinished >= UNFINISHED_GAMES:
                what = f"the game never ends: none of {self.unfinished} did within max_moves"
                cure = "Set state.to_move = GAME_OVER when it is won, or raise the rule max_moves."
                raise Mistaken(Mistake(what, place_of(self.game.play_move), cure))
            self.examine(trial, self.unfinished, 0)

    def play_compiled(self, trial: Experiment) -> None:
        """Play many more games under the referee, and examine any that goes wrong for its line."""
        players = players_of(self.game, trial.distinct_bots)
        match = Match(self.game, rules_of(self.game, trial), players, compiled=False, checked=True)
        match.compile(lambda: self.announce(self.index, -1, ""))
        match.builds.on_bail = lambda why: self.notes.setdefault(slow_games(why))
        self.notes |= dict.fromkeys(slow_lines(self.game.name, match.builds.translation))
        began = time.process_time()
        for number in range(COMPILED_GAMES):
            table = self.start(trial, number)
            try:
                plays = (match.play(trial.seed, number, [table], traced=True) for _ in range(2))
                is_steady = has_same_rows(*plays)
                has_time = match.builds.python_seconds < SECONDS_A_TRIAL / 2
                if is_steady and match.is_compiled and has_time:
                    refuse_unlike_builds(match, trial.seed, number, table)
            except GameFault as fault:
                if not fault.args[0].place or "loop never ends" not in fault.args[0].what:
                    self.examine(trial, number, ALL_MOVES)
                raise Mistaken(fault.args[0]) from None
            if not is_steady:
                self.examine(trial, number, ALL_MOVES)
                cure = "Draw chance only from the streams, and keep what changes in the state."
                raise Mistaken(Mistake("played twice, this game goes two ways", None, cure))
            if time.process_time() > began + SECONDS_A_TRIAL:
                break


def first_trails(game: LoadedGame, trial: Experiment) -> list[int]:
    """Hash a few games, for another process to compare with its own."""
    rules, players = rules_of(game, trial), players_of(game, trial.distinct_bots)
    match = Match(game, rules, players, compiled=False)
    tables = enumerate(Seater(trial).seat(0, COMPARED_GAMES))
    return [match.trail(trial.seed, n, table, compiled=False)[0] for n, table in tables]


def refuse_unlike_builds(match: Match, seed: int, number: int, table: Any) -> None:
    if are_alike(match, seed, number, table):
        return
    alike, unlike = 0, int(match.rules[0].max_moves)
    while unlike - alike > 1:
        rules, middle = match.rules.copy(), (alike + unlike) // 2
        rules["max_moves"] = middle
        is_alike = are_alike(match.varied(rules, match.players), seed, number, table)
        alike, unlike = (middle, unlike) if is_alike else (alike, middle)
    what = f"compiled, this game goes otherwise than it does as Python, from move {unlike}"
    shown_by = f"It shows in game {number} of seed {seed}."
    fault = GameFault(Mistake(what, place_of(match.game.play_move), CURE, shown_by))
    fault.number = number
    raise fault


def are_alike(match: Match, seed: int, number: int, table: Any) -> bool:
    one, other = (match.trail(seed, number, table, compiled=build) for build in (True, False))
    return one[0] == other[0] and has_same_rows(one[1], other[1])


def has_same_rows(one: Rows, other: Rows) -> bool:
    return all(
        np.array_equal(ours[name], theirs[name], equal_nan=True)
        for ours, theirs in zip(one, other, strict=True)
        for name in ours.dtype.names
    )
