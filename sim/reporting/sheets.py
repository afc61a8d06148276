"""Plain text for `playtest games` and `playtest describe`."""

from collections.abc import Iterable, Mapping

from sim.kernel.errors import without_control_codes
from sim.kernel.game import Game
from sim.kernel.records import fields, is_record
from sim.reporting.wording import grid, is_table, table_cells, value_of, wrap
from sim.runs.manifest import GameSheet, SettingSheet

ORIGINS = {
    "printed": "Rules",
    "ruling": "Rulings: where the rulebook leaves a point open",
    "stand-in": "Stand-ins: numbers that we invented",
}


def players_of(sheet: Game | GameSheet) -> str:
    low, high = sheet.players
    return f"{low}-{high} players" if low < high else f"{low} player{'s' * (low > 1)}"


def games_text(games: Iterable[Game]) -> str:
    return without_control_codes(
        "\n".join(f"{g.name} ({players_of(g)})\n{wrap(g.about, 2)}" for g in games)
    )


def experiments_text(questions: Mapping[str, str]) -> str:
    lines = (f"  {name}\n{wrap(question, 6)}" for name, question in questions.items())
    return "\n".join(["", "", "Ready experiments, for playtest run", *lines]) if questions else ""


def sheet_text(sheet: GameSheet) -> str:
    lines = [f"{sheet.title} ({sheet.name}), {players_of(sheet)}"]
    lines += [wrap(text) for text in (sheet.credit, sheet.about) if text]
    for origin, title in ORIGINS.items():
        entries = [setting_text(rule, 2) for rule in sheet.rules if rule.origin == origin]
        if origin == "ruling":
            entries += [f"  {point}\n{wrap(text, 6)}" for point, text in sheet.rulings.items()]
        lines += ["", title, *(entries or ["  None."])]
    lines += ["", "Kinds of move", wrap(", ".join(sheet.kinds), 2), "", "Bots"]
    for bot in sheet.bots:
        lines += [f"  {bot.name}", wrap(bot.about, 6), *(setting_text(k, 6) for k in bot.knobs)]
    lines += [
        "  Every bot also takes never=KIND, or never=KIND+KIND, which forbids it those moves."
    ]
    return without_control_codes("\n".join(lines))


def fields_text(game: Game) -> str:
    """What a bot's author needs."""
    kinds = ", ".join(f"{kind.name} = {kind.value}" for kind in game.kinds)
    lines = ["", "", "For a bot's code", wrap(f"Kinds of move: {kinds}", 2)]
    waiting = [game.state]
    for record in waiting:
        own = fields(record)
        waiting += dict.fromkeys(k for k, _ in own.values() if is_record(k) and k not in waiting)
        named = (
            name
            + "".join(f"[{length}]" for length in shape)
            + f" ({kind.__name__})" * (kind in waiting)
            for name, (kind, shape) in own.items()
        )
        lines.append(wrap(f"{record.__name__}: {', '.join(named)}", 2))
    return without_control_codes("\n".join(lines))


def setting_text(setting: SettingSheet, indent: int) -> str:
    head = wrap(f"{setting.name} = {value_of(setting.default)}  [{setting.allowed}]", indent)
    lines = [head, wrap(setting.help, indent + 4)]
    if is_table(setting.default):
        lines += [" " * (indent + 4) + line for line in grid(table_cells(setting.default))]
    return "\n".join(lines)
