"""Which games are worth reading?"""

from sim.analysis.notable_games import BUBBLE, CLOSEST, COMEBACK, LONGEST, UNFINISHED
from sim.analysis.summary import Summary
from sim.config.command_line import replay_line
from sim.reporting.blocks import DataTable, Section
from sim.reporting.format import counted, number


def notable_games_section(summary: Summary) -> Section:
    table, commands = worth_reading(summary)
    note = "Comebacks and bubbles are sought among the traced games (--trace)."
    notes = [note] * (summary.is_contest or summary.markets is not None)
    return Section("reading", "Games worth reading", [], [table], notes, to_paste=commands)


def worth_reading(summary: Summary) -> tuple[DataTable, str]:
    store, info, rows, lines = summary.sample.store, summary.manifest.game_info, [], []
    for kind, (game, size) in summary.notable_games.items():
        name, why = {
            LONGEST: ("The longest", counted(size, info.round_name)),
            CLOSEST: ("The closest", f"Won by {number(size) if size else 'a tie-break'}"),
            COMEBACK: ("The biggest comeback", f"From {number(size)} behind"),
            BUBBLE: ("The biggest bubble", f"Mispricing (RAD) of {size:.2f}"),
            UNFINISHED: ("An unfinished one", f"Stopped after {counted(size, 'move')}"),
        }[kind]
        rows.append([name, str(game), why])
        command = replay_line(store.manifest, store.as_typed, game, summary.condition.condition)
        lines += [f"# {name}", command]
    return DataTable("Games to read", ["Which", "Game", "Why"], rows), "\n".join(lines)
