"""The games worth reading, and the commands that tell them."""

from sim.reporting.repeating import replay_line
from sim.reporting.tables import Table
from sim.reporting.wording import counted, number
from sim.summary import notable
from sim.summary.whole import Summary


def worth_reading(summary: Summary) -> tuple[Table, str]:
    store, sheet, rows, lines = summary.sample.store, summary.manifest.sheet, [], []
    for kind, (game, size) in notable.notable_games(summary).items():
        name, why = {
            notable.LONGEST: ("The longest", counted(size, sheet.round_name)),
            notable.CLOSEST: ("The closest", f"Won by {number(size) if size else 'a tie-break'}"),
            notable.COMEBACK: ("The biggest comeback", f"From {number(size)} behind"),
            notable.BUBBLE: ("The biggest bubble", f"Mispricing (RAD) of {size:.2f}"),
            notable.UNFINISHED: ("An unfinished one", f"Stopped after {counted(size, 'move')}"),
        }[kind]
        rows.append([name, str(game), why])
        command = replay_line(store.manifest, store.as_typed, game, summary.condition.condition)
        lines += [f"# {name}", command]
    return Table("Games to read", ["Which", "Game", "Why"], rows), "\n".join(lines)
