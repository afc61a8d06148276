"""Which of a game and its bots can be compiled, and why the others cannot. It needs no numba."""

from collections.abc import Sequence

from sim.kernel.game import Bot, Function, Game
from sim.kernel.mistakes import CannotCompile, Mistake
from sim.kernel.origins import is_shipped, unjitted
from sim.kernel.players import OUTSIDER, Player, searches, with_rollouts
from sim.kernel.translate.bailing import Bail, Reason
from sim.kernel.translate.program import Program, program_of, programs_of


class Translation:
    """Raises at anything that is sure to be a mistake, such as a misspelt field.

    `refusal` says why the game cannot be compiled, and `slow` why a bot cannot.
    """

    def __init__(self, game: Game, players: Sequence[Player]) -> None:
        self.parts: dict[Function, Program] = {}
        self.bots: dict[Bot, Program] = {}
        self.slow: dict[Bot, Mistake] = {}
        self.refusal: Mistake | None = None
        try:
            self.parts = programs_of(game)
        except CannotCompile as refusal:
            self.refusal = refusal.mistake
        for bot in dict.fromkeys(player.bot for player in with_rollouts(players)):
            if not (is_shipped(unjitted(bot.choose)) or searches(bot) or bot is OUTSIDER.bot):
                try:
                    self.bots[bot] = program_of(game, bot)
                except CannotCompile as refusal:
                    self.slow[bot] = refusal.mistake

    @property
    def is_users(self) -> bool:
        """Whether any of the code is a user's."""
        return bool(self.parts or self.bots or self.slow or self.refusal)

    @property
    def programs(self) -> list[Program]:
        return [*self.parts.values(), *self.bots.values()]

    def mistake_in(self, bail: Bail) -> Mistake:
        """Why compiled code gave a game up."""
        name, digest = bail.args or ("ERROR", "")
        origins = {k: v for program in self.programs for k, v in program.origins().items()}
        function, place = origins.get(digest, ("it", None))
        what, cure = Reason[name].value
        return Mistake(f"{function} {what}", place, cure)
