"""The contents of `manifest.json`: all that is needed to read a run without its game's code."""

import hashlib
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

FORMAT = 1
VARIANT = "variant"  # The setting that holds a variant's name.
SEATS, BOTS, WIN = "seats", "bots", "win"  # What may be asked about, beside columns and items.
Scalar = bool | int | float | str
Value = Scalar | list[Scalar] | list[dict[str, Scalar]]
Seating = Literal["orders", "fixed", "mixes", "default_and_mixes", "teams"]
USUAL_SEATINGS = "default_and_mixes", "teams"  # With no bots named, for rivals and for partners.


class Model(BaseModel):
    model_config = ConfigDict(
        frozen=True, defer_build=True, validate_by_name=True, serialize_by_alias=True
    )


class SettingInfo(Model):
    name: str
    help: str
    origin: str | None
    default: Value
    allowed: str
    unused_if: dict[str, Scalar] = {}  # For a stand-in, the setting that leaves it out of play.


class BotInfo(Model):
    name: str
    about: str
    knobs: list[SettingInfo]


class FigureInfo(Model):
    title: str
    by: str
    of: str
    note: str


class HiddenInfo(Model):
    """What a seat cannot see. Each is the path of a field, such as "players[rival].hand"."""

    fields: list[str]
    orders: list[str]  # Piles of which only the order is hidden.
    left_in_order: list[str]  # Shuffled piles that no redeal changes.


class GameInfo(Model):
    """A game as its declarations describe it."""

    name: str
    title: str
    credit: str
    about: str
    players: tuple[int, int]
    default_players: int
    cooperative: bool
    goal: str = "win"  # Or "points".
    round_name: str
    score_unit: str
    rules: list[SettingInfo]
    rulings: dict[str, str]
    kinds: list[str]
    endings: list[str]
    columns: dict[str, str]
    market_note: str
    items_note: str
    bots: list[BotInfo]
    figures: list[FigureInfo] = []
    sides: str = ""  # The seats' column that holds their sides, roles or factions, if one does.
    hidden: HiddenInfo | None = None  # Under the rules of condition 0, if it is known.


class Training(Model):
    """How a learned bot was trained, for a report to say."""

    method: str
    games: int  # Of all its copies together.
    is_used: bool  # False if nothing that it learned beat its base bot, which plays alone.


class BotChoice(Model):
    label: str
    name: str
    knobs: dict[str, Scalar]
    weights: str = ""  # The digest of the weights that it, or its rollout bot, has learned.
    training: Training | None = None


class Experiment(Model):
    """What was asked for, with every default and table filled in as condition 0 has them."""

    game: str
    games: int  # Of each condition. With a `precision`, as many as have been needed so far.
    players: int
    seed: int
    bots: list[BotChoice]  # As listed: a bot that is listed twice holds two seats.
    seating: Seating
    rules: dict[str, Value]
    tolerance: float
    trace: int
    question: str = ""
    ask: str = ""  # What the report leads with.
    precision: float | None = None
    most_games: int | None = None  # Where a `precision` gives up.
    variants: list[str] = []
    sweep: dict[str, list[Scalar]] = {}
    plugins: list[str] = []  # As typed. They are named in commands, and never loaded from here.
    own_tables: dict[str, str] = {}  # Likewise each table's file, and any cells set on top of it.

    @property
    def distinct_bots(self) -> list[BotChoice]:
        return list({bot.label: bot for bot in self.bots}.values())

    @property
    def labels(self) -> list[str]:
        return [bot.label for bot in self.distinct_bots]


class Condition(Model):
    """One condition of a run.

    `rules`, `bots`, `seating` and `own_tables` hold only what differs from condition 0.
    """

    condition: int
    settings: dict[str, Scalar]
    players: int
    rules: dict[str, Value] = {}
    bots: list[BotChoice] | None = None
    seating: Seating | None = None
    own_tables: dict[str, str] | None = None
    derived: str = ""  # A hash of what the game's `derive` made of the rules.


class Manifest(Model):
    format: int
    experiment: Experiment
    conditions: list[Condition]
    code: str
    versions: dict[str, str]
    game_info: GameInfo = Field(validation_alias="sheet", serialization_alias="sheet")
    shards: int | None = None  # How many, if it was last written to by one.
    first_games: str = ""  # In a shard of a user's code, a hash of how the run's first games go.

    def experiment_in(self, condition: Condition) -> Experiment:
        first = self.experiment
        tables = first.own_tables if condition.own_tables is None else condition.own_tables
        changes = {
            "players": condition.players,
            "rules": first.rules | condition.rules,
            "bots": condition.bots or first.bots,
            "seating": condition.seating or first.seating,
            "own_tables": tables,
        }
        return first.model_copy(update=changes)

    @property
    def bots(self) -> list[BotChoice]:
        """List the bots of every condition."""
        return [bot for c in self.conditions for bot in c.bots or ()] + self.experiment.bots

    def with_experiment(self, experiment: Experiment) -> "Manifest":
        return self.model_copy(update={"experiment": experiment})

    def with_bots(self, bots: list[list[BotChoice]]) -> "Manifest":
        """Give each condition these bots in the place of its own."""
        conditions = [
            condition.model_copy(update={"bots": None if own == bots[0] else own})
            for condition, own in zip(self.conditions, bots, strict=True)
        ]
        experiment = self.experiment.model_copy(update={"bots": bots[0]})
        return self.model_copy(update={"experiment": experiment, "conditions": conditions})

    def without_weights(self) -> "Manifest":
        untrained = {"weights": "", "training": None}
        each = (self.experiment_in(condition).bots for condition in self.conditions)
        return self.with_bots([[bot.model_copy(update=untrained) for bot in own] for own in each])

    def identity(self) -> dict[str, object]:
        """Give all that decides which rows each numbered game leaves."""
        idle = {"games", "tolerance", "question", "ask", "precision", "most_games", "plugins"}
        settings = self.experiment.model_dump(exclude=idle | {"rules", "own_tables"})
        rules = {f"rule {name}": value for name, value in self.experiment.rules.items()}
        conditions = [c.model_dump(exclude={"derived", "own_tables"}) for c in self.conditions]
        code = "".join([self.code, *(condition.derived for condition in self.conditions)])
        digest = hashlib.sha256(code.encode()).hexdigest()[:16]
        return settings | rules | {"conditions": conditions, "code": digest}
