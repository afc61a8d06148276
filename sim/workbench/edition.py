"""A game as it stood when its files were read, and what some settings make of it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from sim.config.bots import bot_choice, bot_texts, knob_values
from sim.config.experiment import experiment_of, rules_of
from sim.config.parse import named, value_of
from sim.config.rules import rule_key, rule_value, rule_values, with_changes
from sim.config.schema import Experiment, Scalar, Value
from sim.config.spreadsheet import NAME
from sim.errors import InputError
from sim.mistakes import place_of
from sim.plugins.registry import DEFAULT, LoadedGame
from sim.records.declarations import declared
from sim.system.origins import is_library_file, is_shipped_file, unjitted
from sim.workbench.settings import Knobs, Settings

OWN_TABLE = "the game's own"


class Change(NamedTuple):
    what: str
    was: str
    now: str


def words(name: str) -> str:
    """Write a name from a game's code for a reader."""
    return name[:1].upper() + name[1:].replace("_", " ")


def shown(value: object) -> str:
    """Write the value of a rule, a knob or a cell for a reader."""
    return ("no", "yes")[value] if isinstance(value, bool) else value_of(value)


class Edition:
    def __init__(self, game: LoadedGame) -> None:
        self.game, self.rules = game, declared(game.rules)
        self.tables = {name: rule for name, rule in self.rules.items() if rule.is_table}
        self.usual = rule_values(game, game.players[1], {})
        self.read: dict[tuple[str, object], Value] = {}

    def files(self) -> set[Path]:
        """List the user's files that the game may come from. Each may import those beside it."""
        parts = [self.game.play_move, *(bot.choose for bot in self.game.bots.values())]
        sources = [*self.game.files, *(place_of(unjitted(part)).file for part in parts)]
        theirs = (file for file in sources if not (is_shipped_file(file) or is_library_file(file)))
        folders = {Path(file).parent for file in theirs} if self.game.files else ()
        tables = (Path(str(rule.default)) for rule in self.tables.values())
        return {*tables, *(file for folder in folders for file in folder.glob("*.py"))}

    def settings_of(self, players: object, bots: object, rules: object) -> Settings:
        """Check a baseline as a user typed it, and spell its names as the game does."""
        texts, typed = bot_texts(bots) or [DEFAULT], named(rules, "rules")
        experiment = experiment_of(self.game, players=players, bots=texts, rules=typed)
        if len(texts) > experiment.players:
            raise InputError(f"{len(texts)} bots are too many for {experiment.players} seats")
        knobs, labels = dict[str, Knobs](), dict[str, str]()
        for bot in experiment.distinct_bots:
            label = stem = bot.label.partition(":")[0]
            while label in knobs:
                label = f"{stem} {len(knobs) + 1}" if label == stem else f"{label}+"
            usual = knob_values(self.game, self.game.bots[bot.name], {})
            knobs[label] = Knobs(
                bot.name, {k: v for k, v in bot.knobs.items() if v != usual.get(k)}
            )
            labels[bot.label] = label
        line_up = tuple(labels[bot.label] for bot in experiment.bots)
        settings = Settings(experiment.players, line_up, knobs, dict(self.spelt(experiment, typed)))
        self.values(settings)  # Any file is read now, while it is known to be good.
        return settings

    def spelt(
        self, experiment: Experiment, typed: Mapping[str, Any]
    ) -> Iterator[tuple[str, Scalar]]:
        for key, text in typed.items():
            name, rule, path, kind = rule_key(self.game, experiment.rules, key)
            value: Any = experiment.rules[rule]
            for index in path:
                value = value[index]
            if kind.is_table:
                yield name, str(Path(text).expanduser().absolute())
            elif isinstance(value, list):
                yield name, value[-1]
                yield from (
                    (f"{name}@{n}", own) for n, own in enumerate(value, 1) if own != value[-1]
                )
            else:
                yield name, value

    def fitted(self, settings: Settings) -> Settings:
        """Drop whatever an edit has left the game without: a rule, a value, a bot or a knob."""
        fewest, most = self.game.players
        fitted = Settings(min(max(settings.players, fewest), most))
        for key in sorted(settings.rules, key=len):  # A table comes before its cells.
            with suppress(InputError):
                self.values(
                    replace(more := fitted.with_rule(key, settings.rules[key]), players=most)
                )
                fitted = more
        for label, (name, values) in settings.knobs.items():
            if name in self.game.bots:
                fitted = replace(fitted, knobs={**fitted.knobs, label: Knobs(name, {})})
                for knob, value in values.items():
                    with suppress(InputError):
                        knob_values(self.game, self.game.bots[name], {knob: value})
                        fitted = fitted.with_knob(label, knob, value)
        known = self.labels(fitted)
        return replace(fitted, labels=tuple(n if n in known else DEFAULT for n in settings.labels))

    def labels(self, settings: Settings) -> list[str]:
        return list(dict.fromkeys([*self.game.bots, *settings.knobs]))

    def values(self, settings: Settings) -> dict[str, Any]:
        """Give the value of every rule. It raises if one that is set is not allowed."""
        usual: dict[str, Any] = dict(self.usual)
        usual |= {n: usual[n][: settings.players] for n, r in self.rules.items() if r.is_per_seat}
        rules = settings.seated_rules
        usual |= {name: self.rows_in(name, rules.pop(name)) for name in self.tables.keys() & rules}
        return with_changes(self.game, settings.players, usual, rules)

    def rows_in(self, table: str, file: object) -> Value:
        """Read a table's file once, so that its rows stay as they were if an edit spoils it."""
        if (table, file) not in self.read:
            self.read[table, file] = rule_value(self.game, table, self.tables[table], file, 0)
        return self.read[table, file]

    def with_rule(self, settings: Settings, key: str, value: Scalar) -> Settings:
        """Set a rule, a seat or a cell, or unset it if that gives it the same value."""
        unset, changed = settings.without_rule(key), settings.with_rule(key, value)
        return unset if self.values(changed) == self.values(unset) else changed

    def knobs(self, settings: Settings, label: str) -> dict[str, Scalar]:
        return bot_choice(self.game, settings.bot_text(label)).knobs

    def check(self, settings: Settings) -> None:
        """Raise unless the rules fit together."""
        rules_of(self.game, experiment_of(self.game, **settings.as_variant()))

    def changes(self, before: Settings, after: Settings) -> list[Change]:
        return [
            Change(what, shown(a), shown(b)) for what, a, b in self.pairs(before, after) if a != b
        ]

    def pairs(self, before: Settings, after: Settings) -> Iterator[tuple[str, object, object]]:
        """Yield the name of each setting, with its value before and after."""
        yield "Players", before.players, after.players
        was, now = self.values(before), self.values(after)
        for name, rule in self.rules.items():
            if rule.is_table:
                yield from table_pairs(name, before, after, was[name], now[name])
            elif rule.is_per_seat:
                yield from seat_pairs(words(name), was[name], now[name])
            else:
                yield words(name), was[name], now[name]
        yield "Bots", bots_in_words(before), bots_in_words(after)
        for label in dict.fromkeys(after.line_up):
            old, new = self.knobs(before, label), self.knobs(after, label)
            yield from ((f"{words(knob)} of {label}", old.get(knob, ""), new[knob]) for knob in new)


def bots_in_words(settings: Settings) -> str:
    line_up = settings.line_up
    return ", ".join(line_up) if len(set(line_up)) > 1 else line_up[0]


def seat_pairs(what: str, was: list[Any], now: list[Any]) -> Iterator[tuple[str, object, object]]:
    if len(set(was)) == len(set(now)) == 1:
        yield what, was[0], now[0]
    else:
        for seat, value in enumerate(now):
            yield f"{what}, seat {seat + 1}", was[min(seat, len(was) - 1)], value


def table_pairs(
    name: str, before: Settings, after: Settings, was: list[Any], now: list[Any]
) -> Iterator[tuple[str, object, object]]:
    """Yield each cell of the rows that both tables have, and their files if the rows differ."""
    files = [Path(str(each.rules.get(name, OWN_TABLE))).name for each in (before, after)]
    if [row[NAME] for row in was] != [row[NAME] for row in now]:
        yield words(name), files[0], f"other rows, from {files[1]}"
    earlier = {row[NAME]: row for row in was}
    for row in (row for row in now if row[NAME] in earlier):
        for column, value in row.items():
            yield f"{row[NAME]}, {column.replace('_', ' ')}", earlier[row[NAME]][column], value
