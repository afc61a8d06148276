"""What one trial can do on the worker that it is sent to: adapt a player, and play games."""

from typing import Any, NamedTuple

import numpy as np

from sim.config.game_info import is_contest
from sim.engine.handicap import ANYTHING
from sim.engine.lineup import Nudge, Player, learns
from sim.execution.coach import ADAPTING, work_of
from sim.execution.worker import Worker
from sim.learning import weights_cache
from sim.learning.selection import adapted, rotating_seat
from sim.learning.trainer import Trainer, key_of
from sim.learning.weights import Weights

GAMES_AT_ONCE = 1800  # Traced games are large.


class Seated(NamedTuple):
    """A player, with its weights if it learns."""

    player: Player
    weights: Weights | None

    def without(self, *items: int) -> "Seated":
        names = tuple(self.player.items[item] for item in items)
        return self._replace(player=self.player._replace(never_items=names))

    def owing(self, *items: int, eagerness: float = 1, in_place_of: int = ANYTHING) -> "Seated":
        nudge = Nudge(items, eagerness, in_place_of)
        return self._replace(player=self.player._replace(nudge=nudge))


class Bench:
    """Trials of one `stage` have the same luck, so they can be compared game by game.

    `numbers` are those of all the trial's games, or of a part of them if it is divisible.
    """

    def __init__(self, worker: Worker, stage: int, numbers: range, training: float) -> None:
        self.match, self.players = worker.match, worker.experiment.players
        self.numbers, self.games = numbers, len(numbers)
        self.seed = key_of(worker.experiment.seed, stage) >> 1
        game, (bot,), (player,) = self.match.game, worker.experiment.bots, self.match.players
        self.is_contest = is_contest(game, self.players)
        weights = weights_cache.weights_of(bot.weights) if learns(player.bot) else None
        items = tuple(map(str, game.items(self.match.rules[0])))
        self.usual = Seated(player._replace(items=items), weights)
        self.training, self.work = training, work_of(bot) if weights else 0

    def adapted(self, seated: Seated, *, in_every_seat: bool = False, share: float = 1) -> Seated:
        """Train a learner with its handicap, against the usual player or against itself."""
        if seated.weights is None:
            return seated
        rivals = [] if in_every_seat or not self.is_contest else [self.usual.player]
        trainer = Trainer(self.match, seated.player._replace(brain=None), rivals)
        share *= self.training
        budgets = int(ADAPTING * share * self.work), int(share * self.work)
        # With less than a whole adaptation, it would not get over its doubt.
        weights = adapted(trainer, seated.weights, self.seed, *budgets, doubts=share >= 1)
        return Seated(seated.player._replace(brain=trainer.player(weights).brain), weights)

    def practised(self, *items: int, eagerness: float) -> Seated:
        """Give a player that has now and then had to take some items, and so can use them."""
        nudged = self.usual.owing(*items, eagerness=eagerness)
        return self.adapted(nudged, in_every_seat=True, share=0.5).owing(eagerness=0)

    def play(
        self,
        tried: Seated,
        field: Seated | None = None,
        games: range | None = None,
        *,
        traced: bool = False,
    ) -> Any:
        """Seat a player in one seat after another among the field, or in all if seats are partners.

        Give a record for each game, of how it went for that seat. In a traced game, `offered` and
        `taken` have a count for each item.
        """
        match = self.match.varied(self.match.rules, [tried.player, (field or self.usual).player])
        numbers = np.array(self.numbers if games is None else games, int)
        counts = [(name, np.int32, (match.items * traced,)) for name in ("offered", "taken")]
        of_seat = [("win", float), ("score", float), ("displaced", int), ("overruled", int)]
        played: Any = np.zeros(len(numbers), [("game", int), *of_seat, *counts])
        played["game"] = numbers
        for first in range(0, len(played), GAMES_AT_ONCE):
            part = played[first : first + GAMES_AT_ONCE]
            is_own = rotating_seat(part["game"], self.players)
            rows = match.play(self.seed, part["game"][0], ~is_own & self.is_contest, traced=traced)
            for name, _ in of_seat:
                part[name] = rows.seats[is_own][name]
            for name, *_ in counts * traced:
                part[name] = rows.items[is_own][name]
        return played
