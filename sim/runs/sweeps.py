"""A sweep's name and values, from what was typed. Nothing too long to hold is ever listed."""

import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from itertools import islice
from typing import Any, NamedTuple

from sim.kernel.declarations import declared
from sim.kernel.errors import InputError
from sim.kernel.game import Game
from sim.runs import catalog
from sim.runs.knobs import NEVER, find_knob, knob_value
from sim.runs.manifest import BotChoice, Experiment, Scalar
from sim.runs.settings import slot_of
from sim.runs.thousands import refuse_thousands_marks
from sim.runs.typed import GROUPED, find, number, plain, quoted, setting, two_readings

MOST_CONDITIONS = 10_000
PLAYERS = "players"
RANGE = re.compile(r"([^/\\:]+?)\s*\.\.\s*([^./\\:][^/\\:]*|\.\d+)(?::([^/\\]*))?")


class Sweep(NamedTuple):
    name: str  # As the game spells it.
    values: list[Scalar]
    bot: str | None = None  # The label of the bot whose knob it is.

    @property
    def knob(self) -> str:
        return self.name.rpartition(".")[2]


def listed_values(name: str, typed: object) -> list[Any]:
    """Reads A,B,C and LOW..HIGH[:STEP], or a list of values and ranges."""
    if isinstance(typed, Mapping | set | frozenset):
        raise InputError(f"the sweep of {quoted(name)} needs a list of values, in order")
    if isinstance(typed, str):
        refuse_thousands_marks(typed)
        typed = [part.strip() for part in typed.strip().removesuffix(",").split(",")]
    items = typed if isinstance(typed, Iterable) else [typed]
    each = (value for item in items for value in expanded(name, item))
    values = list(islice(each, MOST_CONDITIONS + 1))
    if len(values) > MOST_CONDITIONS:
        raise InputError(
            f"the sweep of {quoted(name)} has more values than the limit of {MOST_CONDITIONS:,} "
            "conditions. Take a shorter range or a longer step, as in LOW..HIGH:STEP"
        )
    if not values:
        raise InputError(f"the sweep of {quoted(name)} has no values")
    return values


def expanded(name: str, item: object) -> Iterator[object]:
    ends = range_of(name, item)
    if ends is None:
        yield item
        return
    low, high, step = ends
    if is_whole(low) and is_whole(step or low) and GROUPED.fullmatch(str(high)):
        raise two_readings(str(high), f"the end of the range of {quoted(name)}")
    if step is None and not (is_whole(low) and is_whole(high)):
        raise InputError(f"the range {quoted(item)} needs a step, as in {item}:0.1")
    count = 0
    while (value := low + count * (step or 1)) <= high:
        yield value
        count += 1


def is_whole(amount: Decimal) -> bool:
    return amount == amount.to_integral_value()


def range_of(name: str, item: object) -> tuple[Decimal, Decimal, Decimal | None] | None:
    """The ends and the step of LOW..HIGH[:STEP], or None for anything else."""
    match = RANGE.fullmatch(item.strip()) if isinstance(item, str) and len(item) < 200 else None
    if match is None:
        return None
    low, high = (
        number(end, f"each end of the range of {quoted(name)}") for end in match.groups()[:2]
    )
    step = None if match[3] is None else number(match[3], f"the step of {quoted(name)}")
    if low > high or (step is not None and step <= 0):
        raise InputError(f"the range {quoted(item)} must go from low to high, by a step above 0")
    return low, high, step


def sweep_of(game: Game, experiment: Experiment, name: str, values: list[Any]) -> Sweep:
    """Of a rule or a knob, with every value checked."""
    rules, (owner, dot, _) = declared(game.rules), name.rpartition(".")
    bots = [word for bot in experiment.bots for word in (bot.label, bot.name)]
    is_rule = plain(name.partition(".")[0]) in map(plain, rules)
    if plain(owner) in map(plain, bots) or (dot and "." not in owner and not is_rule):
        return knob_sweep(game, experiment, name, values)
    if not dot and "@" not in name and not is_rule:
        for bot in experiment.bots:
            if plain(name) in map(plain, [*bot.knobs, NEVER]):
                raise InputError(f"{quoted(name)} is a knob. Sweep it as {bot.name}.{plain(name)}")
        find(name, [*rules, PLAYERS], "rule", f"in {game.name}")
    slot = slot_of(game, experiment.rules, name)
    if slot.declared.is_table:
        return Sweep(slot.name, [str(file) for file in values])
    return Sweep(slot.name, [setting(value, slot.name, slot.declared) for value in values])


def knob_sweep(game: Game, experiment: Experiment, name: str, values: list[Any]) -> Sweep:
    typed_owner, _, typed_knob = name.rpartition(".")
    owner, bot = owner_of(typed_owner, experiment.distinct_bots)
    code = catalog.find_bot(game, bot.name)
    knob = find_knob(code, typed_knob)
    checked = [knob_value(game, code, knob, value) for value in values]
    return Sweep(f"{owner}.{knob}", checked, bot.label)


def owner_of(typed: str, bots: list[BotChoice]) -> tuple[str, BotChoice]:
    """By its label, or by a name that only one bot has."""
    labels = [bot.label for bot in bots]
    word = (
        typed
        if typed in labels
        else find(typed, [*(b.name for b in bots), *labels], "bot", "in this run")
    )
    found = [bot for bot in bots if bot.label == word] or [b for b in bots if b.name == word]
    if len(found) > 1:
        raise InputError(
            f"{len(found)} bots are {word}. Label one, as in mine={word}, and sweep mine.KNOB"
        )
    return word, found[0]


def label_without(label: str, knobs: Iterable[str]) -> str:
    """A label that is the bot's text must not state a knob that is swept."""
    name, _, tail = label.partition(":")
    swept = set(map(plain, knobs))
    kept = [part for part in tail.split(",") if plain(part.partition("=")[0]) not in swept]
    return f"{name}:{','.join(kept)}".removesuffix(":").strip()
