"""Reads an experiment's variants and sweeps, and crosses them into the conditions of a manifest."""

import itertools
import math
import platform
import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from functools import cache
from importlib.metadata import version
from itertools import islice
from typing import Any, NamedTuple

from sim.config.bots import (
    LONGEST_LABEL,
    NEVER,
    builds_for,
    find_knob,
    has_ban,
    knob_value,
    players_of,
)
from sim.config.experiment import MOST_GAMES, experiment_of, rules_of
from sim.config.game_info import game_info_of
from sim.config.parse import (
    GROUPED,
    named,
    number,
    refuse_repeats,
    refuse_thousands_marks,
    setting,
    two_readings,
    whole,
)
from sim.config.rules import is_part_of_rule, own_tables, rule_key, with_changes
from sim.config.schema import FORMAT, VARIANT, BotChoice, Condition, Experiment, Manifest, Scalar
from sim.engine.lineup import knowing_items
from sim.engine.match import code_of, derived_of
from sim.errors import InputError, find, plain, quoted
from sim.kernel.game import Game
from sim.plugins.registry import find_bot
from sim.records.declarations import declared

LIBRARIES = "playtest-sim", "numba", "numpy", "pandas", "pyarrow"
VARIANT_KEYS = "rules", "players", "bots"
PLAYERS = "players"
MOST_CONDITIONS = 10_000
RANGE = re.compile(r"([^/\\:]+?)\s*\.\.\s*([^./\\:][^/\\:]*|\.\d+)(?::([^/\\]*))?")


Options = Mapping[str, Any]
Settings = dict[str, Scalar]


class Sweep(NamedTuple):
    name: str  # As the game spells it.
    values: list[Scalar]
    bot: str | None = None  # The label of the bot whose knob it is.

    @property
    def knob(self) -> str:
        return self.name.rpartition(".")[2]


def manifest_of(
    game: Game, *, sweep: object = None, variants: object = None, **options: Any
) -> Manifest:
    swept = {name: listed_values(name, values) for name, values in named(sweep, "sweep").items()}
    refuse_repeats(list(swept), "sweep")
    kinds = variants_of(variants)
    count = max(len(kinds), 1) * math.prod(map(len, swept.values()))
    if count > MOST_CONDITIONS:
        raise InputError(f"that makes {count:,} conditions, and the limit is {MOST_CONDITIONS:,}")

    if kinds:  # A fault in what all variants share is no fault of the first.
        shared = options.keys() - {*VARIANT_KEYS, "seating"}
        experiment_of(game, **{key: options[key] for key in shared})
    conditions: list[tuple[Settings, Experiment]] = []
    for name, changes in (kinds or {"": {}}).items():
        try:
            sweeps, crossed = cross(game, with_variant(options, changes), swept)
            variant = {VARIANT: name} if kinds else {}
            conditions += [(variant | settings, experiment) for settings, experiment in crossed]
        except InputError as error:
            raise InputError(f"variant {quoted(name)}: {error}" if kinds else error) from None
    first = conditions[0][1]
    if first.precision is None and first.games * count > MOST_GAMES:
        raise InputError(
            f"{count:,} conditions of {first.games:,} games pass the limit of {MOST_GAMES:,} games"
        )

    axes = {sweep.name: sweep.values for sweep in sweeps}
    bots = builds_for(bot for _, experiment in conditions for bot in experiment.bots)
    return Manifest(
        format=FORMAT,
        experiment=first.model_copy(update={"sweep": axes, "variants": list(kinds)}),
        conditions=[condition_of(game, n, *pair, first) for n, pair in enumerate(conditions)],
        code=code_of(game, players_of(game, bots)),
        versions=versions(),
        game_info=game_info_of(game),
    )


@cache
def versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES}


def variants_of(typed: object) -> dict[str, Options]:
    variants = named(typed, "variants")
    refuse_repeats(list(variants), "variant")
    for name, variant in variants.items():
        if not (name.strip() and len(name) <= LONGEST_LABEL and name.isprintable()):
            raise InputError(f"a variant needs a short name on one line, not {quoted(name)}")
        variant = named(variant, f"the variant {quoted(name)}")
        refuse_repeats(list(variant), "key")
        where = f"in the variant {quoted(name)}"
        variants[name] = {find(key, VARIANT_KEYS, "key", where): variant[key] for key in variant}
    return variants


def with_variant(options: Options, variant: Options) -> Options:
    rules = overlaid(named(options.get("rules"), "rules"), named(variant.get("rules"), "rules"))
    return {**options, **variant, "rules": rules}


def overlaid(under: Options, over: Options) -> dict[str, Any]:
    """Lay some rules over others. A whole rule also replaces any of its cells or seats below."""
    names = set(map(plain, over))
    return {key: value for key, value in under.items() if not is_covered(key, names)} | dict(over)


def is_covered(key: str, names: set[str]) -> bool:
    return bool({plain(key), plain(key.partition(".")[0].partition("@")[0])} & names)


def cross(
    game: Game, options: Options, swept: Mapping[str, list[Any]]
) -> tuple[list[Sweep], Iterator[tuple[Settings, Experiment]]]:
    """Give one variant's sweeps and conditions, with the last sweep changing fastest."""
    counts: list[Any] = [options.get("players")]
    for name in (name for name in swept if plain(name) == PLAYERS):
        if counts != [None]:
            raise InputError("players is both set and swept. Leave one out")
        counts = [whole(count, f"players in {game.name}", *game.players) for count in swept[name]]
    bases = {n: experiment_of(game, **{**options, "players": n}) for n in dict.fromkeys(counts)}
    base = bases[counts[0]]
    sweeps = [
        Sweep(PLAYERS, list(counts))
        if plain(name) == PLAYERS
        else sweep_of(game, base, name, values)
        for name, values in swept.items()
    ]
    refuse_repeats([f"{s.bot}.{s.knob}" if s.bot else s.name for s in sweeps], "sweep")
    rules = {rule_key(game, base.rules, key).name: value for key, value in options["rules"].items()}
    for sweep in (sweep for sweep in sweeps if sweep.name in rules):
        raise InputError(f"{sweep.name} is both set and swept. Leave one out")
    parts = {key: value for key, value in rules.items() if is_part_of_rule(key)}
    labels = labels_of(base, sweeps)
    names = [name_of(sweep, labels) for sweep in sweeps]

    def condition(values: tuple[Scalar, ...]) -> tuple[Settings, Experiment]:
        chosen = list(zip(sweeps, values, strict=True))
        changes: dict[str, Any] = {sweep.name: value for sweep, value in chosen if not sweep.bot}
        seated = bases[changes.pop(PLAYERS, counts[0])]
        changed = with_changes(game, seated.players, seated.rules, parts | changes)
        update = {
            "rules": changed,
            "own_tables": own_tables(game, changed, rules | changes),
            "bots": [with_knobs(bot, labels[bot.label], chosen) for bot in seated.bots],
        }
        return dict(zip(names, values, strict=True)), seated.model_copy(update=update)

    renamed = [sweep._replace(name=name) for sweep, name in zip(sweeps, names, strict=True)]
    return renamed, map(condition, itertools.product(*(sweep.values for sweep in sweeps)))


def condition_of(
    game: Game, number: int, settings: Settings, experiment: Experiment, first: Experiment
) -> Condition:
    try:
        derived = derived_of(game, rules := rules_of(game, experiment))
        knowing_items(game, rules, players_of(game, filter(has_ban, experiment.bots)))
    except InputError as error:
        where = ", ".join(f"{name}={value}" for name, value in settings.items())
        raise InputError(f"with {quoted(where)}: {error}" if settings else error) from None
    return Condition(
        condition=number,
        settings=settings,
        players=experiment.players,
        rules={
            name: value for name, value in experiment.rules.items() if value != first.rules[name]
        },
        bots=None if experiment.bots == first.bots else experiment.bots,
        seating=None if experiment.seating == first.seating else experiment.seating,
        own_tables=None if experiment.own_tables == first.own_tables else experiment.own_tables,
        derived=derived,
    )


# Reading one sweep.


def listed_values(name: str, typed: object) -> list[Any]:
    """Read a sweep's values from A,B,C or LOW..HIGH[:STEP], or from a list of values and ranges."""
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
    """Give the ends and the step of LOW..HIGH[:STEP], or None for anything else."""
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
    """Make the sweep of a rule or a knob, and check every value."""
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
    slot = rule_key(game, experiment.rules, name)
    if slot.declared.is_table:
        return Sweep(slot.name, [str(file) for file in values])
    return Sweep(slot.name, [setting(value, slot.name, slot.declared) for value in values])


def knob_sweep(game: Game, experiment: Experiment, name: str, values: list[Any]) -> Sweep:
    typed_owner, _, typed_knob = name.rpartition(".")
    owner, bot = owner_of(typed_owner, experiment.distinct_bots)
    code = find_bot(game, bot.name)
    knob = find_knob(code, typed_knob)
    checked = [knob_value(game, code, knob, value) for value in values]
    return Sweep(f"{owner}.{knob}", checked, bot.label)


def owner_of(typed: str, bots: list[BotChoice]) -> tuple[str, BotChoice]:
    """Find a bot by its label, or by a name that only one bot has."""
    labels = [bot.label for bot in bots]
    known = [*(bot.name for bot in bots), *labels]
    word = typed if typed in labels else find(typed, known, "bot", "in this run")
    owners = [bot for bot in bots if bot.label == word] or [b for b in bots if b.name == word]
    if len(owners) > 1:
        raise InputError(
            f"{len(owners)} bots are {word}. Label one, as in mine={word}, and sweep mine.KNOB"
        )
    return word, owners[0]


# The labels of bots whose knobs are swept.


def labels_of(base: Experiment, sweeps: list[Sweep]) -> dict[str, str]:
    labels = {
        label: label_without(label, (sweep.knob for sweep in sweeps if sweep.bot == label))
        for label in base.labels
    }
    if len(set(labels.values())) < len(labels):
        raise InputError("without its swept knob, a bot has another's label. Name it: LABEL=BOT")
    return labels


def label_without(label: str, knobs: Iterable[str]) -> str:
    """Drop the swept knobs from a label such as NAME:knob=value, which would misstate them."""
    name, _, tail = label.partition(":")
    swept = set(map(plain, knobs))
    kept = [part for part in tail.split(",") if plain(part.partition("=")[0]) not in swept]
    return f"{name}:{','.join(kept)}".removesuffix(":").strip()


def name_of(sweep: Sweep, labels: Mapping[str, str]) -> str:
    is_by_label = sweep.name == f"{sweep.bot}.{sweep.knob}"
    return f"{labels[sweep.bot]}.{sweep.knob}" if sweep.bot and is_by_label else sweep.name


def with_knobs(bot: BotChoice, label: str, chosen: list[tuple[Sweep, Scalar]]) -> BotChoice:
    knobs = {sweep.knob: value for sweep, value in chosen if sweep.bot == bot.label}
    return BotChoice(label=label, name=bot.name, knobs=bot.knobs | knobs) if knobs else bot
