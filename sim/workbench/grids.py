"""A game's component tables, as grids in which a cell is edited or a spreadsheet is uploaded."""

from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd
import panel as pn
import panel.models.tabulator  # So that a page loads the grid's script before it has a grid.

from sim.config.cells import read_cell
from sim.config.spreadsheet import NAME, columns_of
from sim.records.declarations import Declared
from sim.workbench.bench import Bench
from sim.workbench.controls import Act, Side
from sim.workbench.edition import shown, words
from sim.workbench.parts import STYLE, WIDE, button, column, html, row, text

CHANGED = "background-color: #ffe9b8"


class Grids:
    """Shows one table at a time. Its cells hold text, which is read as a spreadsheet's would be."""

    def __init__(self, bench: Bench, act: Act) -> None:
        self.bench, self.act = bench, act
        tables = {words(name): name for name in bench.edition.tables}
        self.choice = pn.widgets.Select(
            options=tables, visible=len(tables) > 1, css_classes=["table"], **WIDE
        )
        self.choice.param.watch(lambda _: act(lambda: None), "value")
        self.file = pn.widgets.FileInput(
            accept=".csv,.tsv,.txt,.xlsx", margin=0, stylesheets=[STYLE]
        )
        self.file.param.watch(self.on_upload, "value")
        self.reset = button("Reset", partial(act, self.put_back), css_classes=["small"])
        self.heading, self.holder, self.drawn = text(), column(), object()
        self.marks = pd.DataFrame()  # The style of each cell.
        upload = column(
            text(html.note("Or use a spreadsheet of your own (CSV or xlsx):")), self.file
        )
        top = pn.Row(self.heading, self.reset, **WIDE)
        self.layout = column(
            self.choice, top, self.holder, row(upload), styles={"gap": "8px", "padding-top": "10px"}
        )

    def on_upload(self, event: Any) -> None:
        if event.new is not None and self.file.filename:
            name = str(self.file.filename)
            self.act(partial(self.bench.upload, self.table, name, event.new))
            self.file.clear()  # So that the same file can be chosen again, once it is edited.

    def on_edit(self, event: Any) -> None:
        self.act(partial(self.set_cell, event.row, self.headers[event.column], event.value))

    def set_cell(self, number: int, header: str, typed: object) -> None:
        name, kind = self.rows[number][NAME], self.columns[header]
        value = read_cell(str(typed or "").strip(), f"{name}, {header}", kind, "")
        bench, key = self.bench, f"{self.table}.{name}.{header}"
        bench.try_out(bench.edition.with_rule(bench.settings, key, value))

    def put_back(self) -> None:
        self.bench.settings = self.bench.settings.with_rule_of(self.bench.baseline, self.table)

    def show(self, before: Side, after: Side) -> None:
        self.table = table = str(self.choice.value)
        rule, self.rows = self.bench.edition.tables[table], after.values[table]
        self.columns = {header: kind for header, (*_, kind) in columns_of(rule.kind).items()}
        self.headers = {f"c{number}": name for number, name in enumerate([NAME, *self.columns])}
        files = [side.settings.rules.get(table) for side in (before, after)]
        self.heading.object = str(
            html.table(words(table), rule, files[1] and Path(str(files[1])).name)
        )
        self.reset.visible = before.values[table] != self.rows or files[0] != files[1]
        earlier = {row[NAME]: row for row in before.values[table]}
        cells = self.frame(lambda row, header: shown(row[header]))
        marked, self.marks = (
            self.marks,
            self.frame(
                lambda row, header: (
                    CHANGED * (earlier.get(row[NAME], {}).get(header) != row[header])
                )
            ),
        )
        if self.drawn != (drawn := (table, cells["c0"].tolist())):
            self.drawn, self.grid = drawn, self.new_grid(cells)
            self.holder[:] = [self.grid]
        else:
            is_stale = (cells != self.grid.value) | (marked != self.marks)
            stale = {key: list(cells[key][is_stale[key]].items()) for key in cells}
            self.grid.patch({key: own for key, own in stale.items() if own})

    def frame(self, cell: Any) -> pd.DataFrame:
        rows = [
            {key: cell(row, header) for key, header in self.headers.items()} for row in self.rows
        ]
        return pd.DataFrame(rows, dtype=object)

    def new_grid(self, cells: pd.DataFrame) -> Any:
        kinds = {key: self.columns[name] for key, name in self.headers.items() if name != NAME}
        grid: Any = pn.widgets.Tabulator(
            cells,
            titles={key: escape(words(name)) for key, name in self.headers.items()},  # As HTML.
            header_tooltips={key: escape(kind.help) for key, kind in kinds.items()},
            editors={"c0": None} | {key: editor_for(kind) for key, kind in kinds.items()},
            formatters={key: {"type": "plaintext"} for key in self.headers},
            text_align={key: "right" for key, kind in kinds.items() if kind.kind in (int, float)},
            frozen_columns=["c0"],
            layout="fit_data",
            pagination=None,
            show_index=False,
            sortable=False,
            selectable=False,
            max_height=520,
            stylesheets=[STYLE],
            **WIDE,
        )
        grid.style.apply(lambda _: self.marks, axis=None)
        grid.on_edit(self.on_edit)
        return grid


def editor_for(kind: Declared) -> dict[str, Any]:
    if kind.choices or kind.kind is bool:
        return {"type": "list", "values": list(kind.choices) or ["yes", "no"]}
    return {"type": "input", "selectContents": True}
