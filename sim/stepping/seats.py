"""What a table and a batch are both set up from."""

from typing import Any, NamedTuple

from sim.kernel.errors import InputError
from sim.kernel.players import OUTSIDER, Player
from sim.runs import catalog
from sim.runs.catalog import Kit, each_of
from sim.runs.experiment import SEED, bot_choice, bot_texts, experiment_of, players_of, rules_of
from sim.runs.manifest import BotChoice, Experiment


class Seats(NamedTuple):
    kit: Kit
    experiment: Experiment  # Of the bots alone.
    rules: Any
    choices: list[BotChoice | None]  # None where Python plays.

    @property
    def players(self) -> list[Player]:
        return [players_of(self.kit, [own])[0] if own else OUTSIDER for own in self.choices]


def seats_of(
    game: object, players: object, seed: object, rules: Any, bots: object, plugins: object
) -> Seats:
    """The last of `bots` fills the remaining seats."""
    kit = catalog.find_game(game, plugins, bots)
    typed: list[str | None] = [*bot_texts(each_of(bots) or [None])]
    experiment = experiment_of(
        kit,
        players=players,
        seed=SEED if seed is None else seed,
        rules=rules,
        bots=[text for text in typed if text is not None] or "random",
    )
    if len(typed) > experiment.players:
        raise InputError(f"{len(typed)} bots and Nones are too many for {experiment.players} seats")
    typed += typed[-1:] * (experiment.players - len(typed))
    choices = [None if text is None else bot_choice(kit, text) for text in typed]
    return Seats(kit, experiment, rules_of(kit, experiment), choices)
