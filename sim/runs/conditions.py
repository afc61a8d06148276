"""From a user's options to a manifest: the variants, crossed with the sweeps, all checked."""

import itertools
import math
import platform
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.metadata import version
from typing import Any

from sim.kernel.errors import InputError
from sim.kernel.game import Game
from sim.kernel.match import code_of, derived_of
from sim.runs.experiment import LONGEST_LABEL, MOST_GAMES, experiment_of, players_of, rules_of
from sim.runs.knobs import builds_for
from sim.runs.manifest import FORMAT, VARIANT, BotChoice, Condition, Experiment, Manifest, Scalar
from sim.runs.settings import is_part_of_rule, own_tables, slot_of, with_changes
from sim.runs.sheet import sheet_of
from sim.runs.sweeps import MOST_CONDITIONS, PLAYERS, Sweep, label_without, listed_values, sweep_of
from sim.runs.typed import find, named, plain, quoted, refuse_repeats, whole

LIBRARIES = "playtest-sim", "numba", "numpy", "pandas", "pyarrow"
VARIANT_KEYS = "rules", "players", "bots"
Options = Mapping[str, Any]
Settings = dict[str, Scalar]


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
    found: list[tuple[Settings, Experiment]] = []
    for name, own in (kinds or {"": {}}).items():
        try:
            sweeps, crossed = cross(game, with_variant(options, own), swept)
            found += [
                ({VARIANT: name} | settings if kinds else settings, e) for settings, e in crossed
            ]
        except InputError as error:
            raise InputError(f"variant {quoted(name)}: {error}" if kinds else error) from None
    first = found[0][1]
    if first.precision is None and first.games * count > MOST_GAMES:
        raise InputError(
            f"{count:,} conditions of {first.games:,} games pass the limit of {MOST_GAMES:,} games"
        )

    axes = {sweep.name: sweep.values for sweep in sweeps}
    bots = builds_for(bot for _, experiment in found for bot in experiment.bots)
    return Manifest(
        format=FORMAT,
        experiment=first.model_copy(update={"sweep": axes, "variants": list(kinds)}),
        conditions=[condition_of(game, n, *own, first) for n, own in enumerate(found)],
        code=code_of(game, players_of(game, bots)),
        versions=versions(),
        sheet=sheet_of(game),
    )


@cache
def versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES}


def variants_of(typed: object) -> dict[str, Options]:
    variants = named(typed, "variants")
    refuse_repeats(list(variants), "variant")
    for name, own in variants.items():
        if not (name.strip() and len(name) <= LONGEST_LABEL and name.isprintable()):
            raise InputError(f"a variant needs a short name on one line, not {quoted(name)}")
        own = named(own, f"the variant {quoted(name)}")
        refuse_repeats(list(own), "key")
        where = f"in the variant {quoted(name)}"
        variants[name] = {find(key, VARIANT_KEYS, "key", where): own[key] for key in own}
    return variants


def with_variant(options: Options, variant: Options) -> Options:
    rules = overlaid(named(options.get("rules"), "rules"), named(variant.get("rules"), "rules"))
    return {**options, **variant, "rules": rules}


def overlaid(under: Options, over: Options) -> dict[str, Any]:
    """A whole rule on top also takes the place of any of its cells or seats below."""
    names = set(map(plain, over))
    return {key: value for key, value in under.items() if not is_covered(key, names)} | dict(over)


def is_covered(key: str, names: set[str]) -> bool:
    return bool({plain(key), plain(key.partition(".")[0].partition("@")[0])} & names)


def cross(
    game: Game, options: Options, swept: Mapping[str, list[Any]]
) -> tuple[list[Sweep], Iterator[tuple[Settings, Experiment]]]:
    """One variant's conditions, with the last sweep changing fastest."""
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
    rules = {slot_of(game, base.rules, key).name: value for key, value in options["rules"].items()}
    for sweep in (sweep for sweep in sweeps if sweep.name in rules):
        raise InputError(f"{sweep.name} is both set and swept. Leave one out")
    parts = {key: value for key, value in rules.items() if is_part_of_rule(key)}
    labels = labels_of(base, sweeps)
    names = [name_of(sweep, labels) for sweep in sweeps]

    def condition(values: tuple[Scalar, ...]) -> tuple[Settings, Experiment]:
        chosen = list(zip(sweeps, values, strict=True))
        changes: dict[str, Any] = {sweep.name: value for sweep, value in chosen if not sweep.bot}
        own = bases[changes.pop(PLAYERS, counts[0])]
        changed = with_changes(game, own.players, own.rules, parts | changes)
        update = {
            "rules": changed,
            "own_tables": own_tables(game, changed, rules | changes),
            "bots": [with_knobs(bot, labels[bot.label], chosen) for bot in own.bots],
        }
        return dict(zip(names, values, strict=True)), own.model_copy(update=update)

    renamed = [sweep._replace(name=name) for sweep, name in zip(sweeps, names, strict=True)]
    return renamed, map(condition, itertools.product(*(sweep.values for sweep in sweeps)))


def labels_of(base: Experiment, sweeps: list[Sweep]) -> dict[str, str]:
    labels = {
        label: label_without(label, (sweep.knob for sweep in sweeps if sweep.bot == label))
        for label in base.labels
    }
    if len(set(labels.values())) < len(labels):
        raise InputError("without its swept knob, a bot has another's label. Name it: LABEL=BOT")
    return labels


def name_of(sweep: Sweep, labels: Mapping[str, str]) -> str:
    is_by_label = sweep.name == f"{sweep.bot}.{sweep.knob}"
    return f"{labels[sweep.bot]}.{sweep.knob}" if sweep.bot and is_by_label else sweep.name


def with_knobs(bot: BotChoice, label: str, chosen: list[tuple[Sweep, Scalar]]) -> BotChoice:
    knobs = {sweep.knob: value for sweep, value in chosen if sweep.bot == bot.label}
    return BotChoice(label=label, name=bot.name, knobs=bot.knobs | knobs) if knobs else bot


def condition_of(
    game: Game, number: int, settings: Settings, own: Experiment, first: Experiment
) -> Condition:
    try:
        derived = derived_of(game, rules_of(game, own))
    except InputError as error:
        where = ", ".join(f"{name}={value}" for name, value in settings.items())
        raise InputError(f"with {quoted(where)}: {error}" if settings else error) from None
    return Condition(
        condition=number,
        settings=settings,
        players=own.players,
        rules={name: value for name, value in own.rules.items() if value != first.rules[name]},
        bots=None if own.bots == first.bots else own.bots,
        seating=None if own.seating == first.seating else own.seating,
        own_tables=None if own.own_tables == first.own_tables else own.own_tables,
        derived=derived,
    )
