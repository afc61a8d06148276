"""What the studies of a learned player share: what its games cost, and whom to compare it with."""

from sim.config.bots import written_default
from sim.config.schema import BotChoice, Experiment
from sim.config.seating import filling_seats
from sim.execution.executors import Executor
from sim.kernel.game import Game
from sim.learning import library
from sim.plugins.registry import DEFAULT
from sim.studies.runs import TrialRunner

LEARNED = "learned"
WORK_A_MOVE = 100  # The learner's work that takes about as long as a compiled move.
# How many times more a game costs in training than in play. A table's cost is that of any bot.
TRAINING_COSTS = {"policy": 2, "value": 2, "branches": 6}


class LearnerRunner(TrialRunner):
    """Reckons a network's cost from its training, since some methods are far slower than others."""

    def __init__(self, executor: Executor) -> None:
        super().__init__(executor)
        self.costs: dict[str, float] = {}

    def cost(self, experiment: Experiment) -> float:
        if (key := experiment.model_dump_json()) not in self.costs:
            seated = filling_seats(self.worker(experiment).experiment.bots, experiment.players)
            of_networks = sum(map(network_cost, seated)) / len(seated)
            self.costs[key] = max(super().cost(experiment), of_networks)
        return self.costs[key]


def network_cost(bot: BotChoice) -> float:
    """Give the moves that a game counts for with this bot in every seat, or 0 if it has no net."""
    if not (bot.training and bot.training.is_used and bot.training.method in TRAINING_COSTS):
        return 0
    work = sum(copy.settings.work for copy in library.weights_of(bot.weights).copies)
    return work / max(bot.training.games, 1) / TRAINING_COSTS[bot.training.method] / WORK_A_MOVE


def yardstick(game: Game) -> tuple[str, str]:
    """Give the bot that a learned player is compared with, and what to call it."""
    return (DEFAULT, DEFAULT) if written_default(game) else ("random", "a random beginner")
