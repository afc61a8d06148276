"""A game's declarations, gathered for `describe`, the manifest and the report."""

import math
from collections.abc import Mapping

from sim.config.bots import knob_values
from sim.config.parse import setting
from sim.config.rules import rule_values
from sim.config.schema import BotInfo, FigureInfo, GameInfo, Scalar, SettingInfo, Value
from sim.config.spreadsheet import headers_of, name_field
from sim.errors import find, quoted
from sim.kernel.game import Breakdown, Game
from sim.plugins.registry import bots_of
from sim.records.declarations import Declared, declared, names_of
from sim.records.slots import fields, is_enum

NUMBERS = "rounds", "moves", "finished", "score", "rank", "win"  # The columns of every game.


def is_contest(game: Game | GameInfo, players: int) -> bool:
    """Tell whether the seats compete."""
    return players > 1 and not game.cooperative


def game_info_of(game: Game) -> GameInfo:
    columns = declared(game.game_columns) | declared(game.seat_columns)
    return GameInfo(
        name=game.name,
        title=game.title or game.name,
        credit=game.credit,
        about=game.about,
        players=game.players,
        default_players=game.default_players,
        cooperative=game.cooperative,
        goal=game.goal,
        round_name=game.round_name,
        score_unit=game.score_unit,
        rules=settings_of(game.rules, rule_values(game, game.default_players, {})),
        rulings=dict(game.rulings),
        kinds=list(names_of(game.kinds)),
        endings=list(names_of(game.endings)),
        columns={name: column.help for name, column in columns.items()},
        market_note=game.market_note,
        items_note=game.items_note,
        bots=[
            BotInfo(
                name=name, about=bot.about, knobs=settings_of(bot.knobs, knob_values(game, bot, {}))
            )
            for name, bot in bots_of(game).items()
        ],
        figures=[figure_of(game, figure) for figure in game.figures],
    )


def figure_of(game: Game, figure: Breakdown) -> FigureInfo:
    columns = fields(game.game_columns) | fields(game.seat_columns)
    numbers = [*NUMBERS, *(name for name, (kind, _) in columns.items() if not is_enum(kind))]
    where = f"for the figure {quoted(figure.title)}"
    return FigureInfo(
        title=figure.title,
        by=find(figure.by, [*NUMBERS, "seat", "bot", "ending", *columns], "column", where),
        of=figure.of and find(figure.of, numbers, "column of numbers", where),
        note=figure.note,
    )


def settings_of(record: type, defaults: Mapping[str, Value]) -> list[SettingInfo]:
    return [
        SettingInfo(
            name=name,
            help=r.help,
            origin=r.origin,
            default=defaults[name],
            allowed=allowed(r),
            unused_if=unused_if(record, name),
        )
        for name, r in declared(record).items()
    ]


def unused_if(record: type, name: str) -> dict[str, Scalar]:
    """Give the setting that leaves a stand-in out of play, as a run stores it."""
    rules = declared(record)
    if not (pair := rules[name].unused_if):
        return {}
    switch = find(pair[0], rules, "rule", f"for the unused_if of {name}")
    return {switch: setting(pair[1], switch, rules[switch])}


def allowed(rule: Declared) -> str:
    if rule.is_table:
        names = name_field(rule.kind)
        is_nameless = names.numbered and names.header is None
        first = "" if is_nameless else f"{names.header or 'a name'}, then "
        return f"a CSV or xlsx file: {first}{', '.join(headers_of(rule.kind).values())}"
    if rule.kind is str:
        return "a name"
    if rule.choices or rule.kind is bool:
        values = " or ".join(rule.choices or ["true", "false"])
    elif math.isinf(rule.low) and math.isinf(rule.high):
        values = "any number"
    else:
        values = f"{rule.low:,} to {rule.high:,}"
    return f"{values}, for each seat" if rule.is_per_seat else values
