"""What a run tells whoever shows its progress. Any thread may call."""

from typing import Protocol

from sim.kernel.mistakes import Mistake


class Listener(Protocol):
    def say(self, line: str) -> None: ...
    def say_once(self, line: str) -> None: ...
    def compiling(self) -> None: ...
    def starting(self, stored: int, games: int) -> None: ...
    def played(self, games: int) -> None: ...
    def going_on(self, widest: float, games: int) -> None: ...


def slow_bot(name: str, why: Mistake) -> str:
    cure = why.cure.partition("\n")[0]
    return (
        f"{name} cannot be compiled, so it plays slowly, as Python. {why.heading}. {cure}".strip()
    )
