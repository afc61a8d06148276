"""A game's description in plain text. It is quick to show, so it imports no pandas."""

from collections.abc import Iterable, Mapping
from typing import Any

from sim.config.parse import is_table, value_of
from sim.config.schema import GameInfo, SettingInfo
from sim.errors import without_control_codes
from sim.kernel.game import Game
from sim.records.slots import Fields, ListSlot, MapSlot, Scalar, Slot, slot_of, slots_in
from sim.reporting.format import grid, table_cells, wrap

WIDEST_CELL = 24
ORIGINS = {
    "printed": "Rules",
    "ruling": "Rulings: where the rulebook leaves a point open",
    "stand-in": "Stand-ins: numbers that we invented",
}


def player_counts(info: Game | GameInfo) -> str:
    low, high = info.players
    return f"{low}-{high} players" if low < high else f"{low} player{'s' * (low > 1)}"


def games_text(games: Iterable[Game]) -> str:
    return without_control_codes(
        "\n".join(f"{g.name} ({player_counts(g)})\n{wrap(g.about, 2)}" for g in games)
    )


def experiments_text(questions: Mapping[str, str]) -> str:
    lines = (f"  {name}\n{wrap(question, 6)}" for name, question in questions.items())
    return "\n".join(["", "", "Ready experiments, for playtest run", *lines]) if questions else ""


def game_text(info: GameInfo) -> str:
    lines = [f"{info.title} ({info.name}), {player_counts(info)}"]
    lines += [wrap(text) for text in (info.credit, info.about) if text]
    if info.goal == "points":
        lines.append(wrap(f"The goal is {info.score_unit}, not wins, so reports go by their mean."))
    for origin, title in ORIGINS.items():
        entries = [setting_text(rule, 2) for rule in info.rules if rule.origin == origin]
        if origin == "ruling":
            entries += [f"  {point}\n{wrap(text, 6)}" for point, text in info.rulings.items()]
        lines += ["", title, *(entries or ["  None."])]
    lines += ["", "Kinds of move", wrap(", ".join(info.kinds), 2), "", "Bots"]
    for bot in info.bots:
        lines += [f"  {bot.name}", wrap(bot.about, 6), *(setting_text(k, 6) for k in bot.knobs)]
    lines += [
        "  Every bot also takes never=KIND, or never=KIND+KIND, which forbids it those moves."
    ]
    return without_control_codes("\n".join(lines))


def fields_text(game: Game) -> str:
    """Describe the kinds of move and the state's fields, which a bot's author needs."""
    kinds = ", ".join(f"{kind.name} = {kind.value}" for kind in game.kinds)
    lines = ["", "", "For a bot's code", wrap(f"Kinds of move: {kinds}", 2)]
    records = (slot for slot in slots_in(slot_of(game.state)) if isinstance(slot, Fields))
    for record in (record for record in dict.fromkeys(records) if record.cls is not tuple):
        named = (name + type_text(slot) for name, (_, slot) in record.places.items())
        lines.append(wrap(f"{record.cls.__name__}: {', '.join(named)}", 2))
    return without_control_codes("\n".join(lines))


def type_text(slot: Slot) -> str:
    """Give the text that follows a field's name to show its type. A number gets none."""
    if isinstance(slot, ListSlot) and not slot.is_pile:
        return f"[{slot.length}]{type_text(slot.item)}"
    return "" if isinstance(slot, Scalar) and slot.kind is not str else f" ({type_name(slot)})"


def type_name(slot: Any) -> str:
    inner = [type_name(part) for part in slot.inner]
    if isinstance(slot, ListSlot):
        return f"{'Pile' if slot.is_pile else 'list'}[{inner[0]}, {slot.length}]"
    if isinstance(slot, MapSlot):
        keys, values = type_name(slot.keys.item), type_name(slot.values.item)
        return f"Map[{keys}, {values}, {slot.keys.length}]"
    if isinstance(slot, Fields):
        return f"tuple[{', '.join(inner)}]" if slot.cls is tuple else slot.cls.__name__
    return str(slot.kind.__name__) if isinstance(slot, Scalar) else f"{inner[0]} | None"


def setting_text(setting: SettingInfo, indent: int) -> str:
    head = wrap(f"{setting.name} = {value_of(setting.default)}  [{setting.allowed}]", indent)
    lines = [head, wrap(setting.help, indent + 4)]
    if is_table(setting.default):
        header, *rows = table_cells(setting.default)
        cells = [header, *([name, *map(shortened, others)] for name, *others in rows)]
        lines += [" " * (indent + 4) + line for line in grid(cells)]
    return "\n".join(lines)


def shortened(cell: str) -> str:
    """Cut a card's long text, which would push the other columns off the screen."""
    return cell if len(cell) <= WIDEST_CELL else f"{cell[: WIDEST_CELL - 3]}..."
