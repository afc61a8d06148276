"""The contents of `manifest.json`: all that is needed to read a run without its game's code."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

FORMAT = 1
Scalar = bool | int | float | str
Value = Scalar | list[Scalar] | list[dict[str, Scalar]]
Seating = Literal["orders", "fixed", "mixes", "default_and_mixes"]


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class SettingSheet(Model):
    name: str
    help: str
    origin: str | None
    default: Value
    allowed: str


class BotSheet(Model):
    name: str
    about: str
    knobs: list[SettingSheet]


class GameSheet(Model):
    """A game as its declarations describe it."""

    name: str
    title: str
    credit: str
    about: str
    players: tuple[int, int]
    default_players: int
    cooperative: bool
    round_name: str
    score_unit: str
    rules: list[SettingSheet]
    rulings: dict[str, str]
    kinds: list[str]
    endings: list[str]
    columns: dict[str, str]
    market_note: str
    items_note: str
    bots: list[BotSheet]


class BotChoice(Model):
    label: str
    name: str
    knobs: dict[str, Scalar]


class Experiment(Model):
    """What was asked for, with every default and table filled in."""

    game: str
    games: int
    players: int
    seed: int
    bots: list[BotChoice]  # As listed: a bot that is listed twice holds two seats.
    seating: Seating
    rules: dict[str, Value]
    tolerance: float
    trace: int

    @property
    def distinct_bots(self) -> list[BotChoice]:
        return list({bot.label: bot for bot in self.bots}.values())

    @property
    def labels(self) -> list[str]:
        return [bot.label for bot in self.distinct_bots]


class Condition(Model):
    condition: int
    settings: dict[str, Scalar]
    players: int


class Manifest(Model):
    format: int
    experiment: Experiment
    conditions: list[Condition]
    code: str
    versions: dict[str, str]
    sheet: GameSheet

    def identity(self) -> dict[str, object]:
        """All that decides which rows game k leaves."""
        settings = self.experiment.model_dump(exclude={"games", "tolerance", "rules"})
        rules = {f"rule {name}": value for name, value in self.experiment.rules.items()}
        return settings | rules | {"code": self.code}
