"""What a check plays. This runs in the child process."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sim.kernel.checking.builds import has_same_rows, refuse_unlike_builds
from sim.kernel.checking.examiner import Examiner
from sim.kernel.errors import GameFault
from sim.kernel.match import Match
from sim.kernel.mistakes import Mistake, Mistaken, place_of
from sim.kernel.rows import Rows
from sim.kernel.translation import Translation
from sim.runs.catalog import Kit
from sim.runs.experiment import players_of, rules_of
from sim.runs.hearing import slow_games, slow_lines
from sim.runs.manifest import Experiment
from sim.runs.seating import Seater

MOST_GAMES, SECONDS_A_TRIAL = 40, 2
COMPILED_GAMES, UNFINISHED_GAMES = 200, 3
ALL_MOVES, COMPARED_GAMES = 10**9, 3


@dataclass(frozen=True)
class Plan:
    """Each trial is an experiment without searches, of which the first games are played."""

    trials: Sequence[Experiment]
    compiled_trials: Sequence[Experiment]
    of_game: bool
    of_bots: Sequence[str]
    wary_moves: int


class Trials:
    def __init__(self, kit: Kit, plan: Plan, announce: Callable[[int, int, str], None]) -> None:
        self.kit, self.plan, self.announce = kit, plan, announce
        self.subjects = [kit.bots[name].choose for name in plan.of_bots] + [kit] * plan.of_game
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
        translation = Translation(self.kit, players_of(self.kit, bots))
        if translation.refusal or translation.slow:
            self.trails = first_trails(self.kit, self.plan.trials[0])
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
        players = players_of(self.kit, trial.distinct_bots)
        seated = [players[bot] for bot in self.start(trial, number)]
        examiner = Examiner(self.kit, rules_of(self.kit, trial), seated, self.subjects)
        examiner.examine(trial.seed, number, wary_moves)
        self.finished += examiner.is_finished
        self.unfinished += not examiner.is_finished
        return examiner.result()

    def refuse_endless(self, trial: Experiment) -> None:
        """A game may stall now and then. One that no bot ever ends has a mistake."""
        while self.plan.of_game and not self.finished:
            if self.unfinished >= UNFINISHED_GAMES:
                what = f"the game never ends: none of {self.unfinished} did within max_moves"
                cure = "Set state.to_move = GAME_OVER when it is won, or raise the rule max_moves."
                raise Mistaken(Mistake(what, place_of(self.kit.play_move), cure))
            self.examine(trial, self.unfinished, 0)

    def play_compiled(self, trial: Experiment) -> None:
        """Many more games, under the referee. Any that goes wrong is examined for its line."""
        players = players_of(self.kit, trial.distinct_bots)
        match = Match(self.kit, rules_of(self.kit, trial), players, compiled=False, checked=True)
        match.compile(lambda: self.announce(self.index, -1, ""))
        match.builds.on_bail = lambda why: self.notes.setdefault(slow_games(why))
        self.notes |= dict.fromkeys(slow_lines(self.kit.name, match.builds.translation))
        began = time.process_time()
        for number in range(COMPILED_GAMES):
            table = self.start(trial, number)
            try:
                plays = (match.play(trial.seed, number, [table], traced=True) for _ in range(2))
                is_steady = has_same_rows(*plays)
                if (
                    is_steady
                    and match.is_compiled
                    and match.builds.python_seconds < SECONDS_A_TRIAL / 2
                ):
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


def first_trails(kit: Kit, trial: Experiment) -> list[int]:
    """Hashes of a few games, for another process to compare with its own."""
    match = Match(kit, rules_of(kit, trial), players_of(kit, trial.distinct_bots), compiled=False)
    tables = enumerate(Seater(trial).seat(0, COMPARED_GAMES))
    return [match.trail(trial.seed, n, table, compiled=False)[0] for n, table in tables]
