"""What a run tells whoever shows its progress. Any thread may call."""

from typing import Protocol

from sim.kernel.mistakes import Mistake
from sim.kernel.translation import Translation


class Listener(Protocol):
    def say(self, line: str) -> None: ...
    def say_once(self, line: str) -> None: ...
    def compiling(self) -> None: ...
    def starting(self, stored: int, games: int) -> None: ...
    def played(self, games: int) -> None: ...
    def going_on(self, widest: float, games: int) -> None: ...


def slow_lines(game: str, translation: Translation) -> list[str]:
    """Why a game, or else any of its bots, cannot be compiled, and what would make it fast."""
    slow = (
        {game: translation.refusal}
        if translation.refusal
        else {bot.name: why for bot, why in translation.slow.items()}
    )
    return [
        f"{name} cannot be compiled, so it plays slowly, as Python. {one_line(why)}"
        for name, why in slow.items()
    ]


def slow_games(why: Mistake) -> str:
    return f"Some games are played slowly, as Python. {one_line(why)}"


def one_line(why: Mistake) -> str:
    return f"{why.heading}. {why.cure}".strip()
