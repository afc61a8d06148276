"""What the controls set: the players, the bots and the rules of one try."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from sim.config.conditions import overlaid
from sim.config.parse import value_of
from sim.config.schema import Scalar
from sim.config.seating import filling_seats
from sim.plugins.registry import DEFAULT


class Knobs(NamedTuple):
    """A bot, and those of its knobs that have been set."""

    name: str
    values: Mapping[str, Scalar]


@dataclass(frozen=True)
class Settings:
    """It holds only what has been set, so that the rest follows an edit to the game's file."""

    players: int
    labels: tuple[str, ...] = (DEFAULT,)  # Of the bots. The last fills the remaining seats.
    knobs: Mapping[str, Knobs] = field(default_factory=dict)  # By label.
    rules: Mapping[str, Scalar] = field(default_factory=dict)  # As `--set` takes them.

    @property
    def line_up(self) -> list[str]:
        return filling_seats(self.labels, self.players)[: self.players]

    @property
    def seated_rules(self) -> dict[str, Scalar]:
        """Give the rules without those of empty seats, which wait until a player sits there."""
        seats = {key: key.partition(".")[0].partition("@")[2] for key in self.rules}
        return {
            key: self.rules[key] for key, seat in seats.items() if int(seat or 0) <= self.players
        }

    def bot(self, label: str) -> Knobs:
        return self.knobs.get(label, Knobs(label, {}))

    def with_rule(self, key: str, value: Scalar) -> "Settings":
        """Set a rule, a seat or a cell. A whole rule replaces what was set of its parts."""
        return replace(self, rules=overlaid(self.rules, {key: value}))

    def without_rule(self, key: str) -> "Settings":
        """Give a rule, a seat or a cell its usual value."""
        return replace(
            self, rules={k: v for k, v in self.with_rule(key, 0).rules.items() if k != key}
        )

    def with_rule_of(self, other: "Settings", name: str) -> "Settings":
        """Take one rule from other settings, with all its seats or cells."""
        theirs = other.rules.keys() - other.without_rule(name).rules.keys()
        kept = dict(self.without_rule(name).rules)
        return replace(self, rules=kept | {k: v for k, v in other.rules.items() if k in theirs})

    def with_knob(self, label: str, knob: str, value: Scalar) -> "Settings":
        name, values = self.bot(label)
        return replace(self, knobs={**self.knobs, label: Knobs(name, {**values, knob: value})})

    def with_bot(self, seat: int, label: str) -> "Settings":
        labels = self.line_up
        labels[seat] = label
        return replace(self, labels=tuple(labels))

    def as_variant(self) -> dict[str, Any]:
        """Give the settings as an experiment file has them."""
        labels = self.line_up
        while labels[1:] and labels[-1] == labels[-2]:
            labels.pop()
        bots = list(map(self.bot_text, labels))
        return {"players": self.players, "bots": bots, "rules": self.seated_rules}

    def bot_text(self, label: str) -> str:
        """Write a bot under a label with no knobs in it, so that it pairs with the baseline's."""
        name, values = self.bot(label)
        knobs = ",".join(f"{knob}={value_of(value)}" for knob, value in values.items())
        return f"{label}={name}:{knobs}".removesuffix(":") if knobs or name != label else name
