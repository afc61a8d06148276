"""The two tabs that show figures: for the try in hand, and for the kept tries side by side."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import panel as pn

from sim.config.command_line import command_line
from sim.config.experiment import rules_of
from sim.errors import InputError, PlayError
from sim.workbench.answers import Answers, Prices, columns_of
from sim.workbench.bench import Bench
from sim.workbench.controls import Act
from sim.workbench.edition import words
from sim.workbench.parts import (
    STYLE,
    WIDE,
    button,
    colour_of_try,
    column,
    draw_curve,
    html,
    plot,
    row,
    text,
)
from sim.workbench.runner import Runner, Status
from sim.workbench.settings import Settings

NONE_KEPT = "Change something, and keep it under a name. Kept tries are set side by side here."
GAMES = 1000, 5000, 20_000, 100_000, 1_000_000


class Figures:
    """The figures of one run, which are emptied before any other run begins."""

    def __init__(self, bench: Bench, act: Act, runner: Runner) -> None:
        self.bench, self.act, self.runner = bench, act, runner
        self.titles = columns_of(bench.edition, has_goods(bench))
        self.status, self.picked, self.notes = text(), text(), text()
        self.main, self.curves = text(css_classes=["answers"]), column()
        games = {f"{count:,} games": count for count in sorted({*GAMES, bench.games})}
        self.games = self.choice("games", games, width=150, margin=0)
        labels = {
            f"{title} ({name})" if list(self.titles.values()).count(title) > 1 else title: name
            for name, title in self.titles.items()
        }
        self.column = self.choice("column", labels, label="Also show", **WIDE)
        top = pn.Row(self.status, self.games, **WIDE)
        parts = top, self.main, self.column, self.picked, self.curves, self.notes
        self.layout = column(*parts, styles={"gap": "8px"})

    def choice(self, name: str, options: Mapping[str, Any], **look: Any) -> Any:
        """Make a choice of one of the bench's attributes."""

        def on_change(event: Any) -> None:
            if event.new != getattr(self.bench, name):
                self.act(partial(setattr, self.bench, name, event.new))

        select = pn.widgets.Select(
            options=dict(options), css_classes=[name], stylesheets=[STYLE], **look
        )
        select.param.watch(on_change, "value")
        return select

    def clear(self) -> None:
        self.main.object = self.picked.object = self.notes.object = self.status.object = ""
        self.curves.clear()

    def start(self, tries: Mapping[str, Settings]) -> None:
        bench, edition = self.bench, self.bench.edition
        bench.column = picked = bench.column if bench.column in self.titles else "score"
        self.games.value, self.column.value = bench.games, picked
        self.report(Status("Playing…"))
        request = bench.asking(tries)

        def work() -> None:
            for stage in self.runner.stages(request()):
                answers = Answers(edition, stage, picked, self.titles[picked])
                self.runner.show(self.show, answers, self.runner.slow_lines())

        self.runner.start(work, self.report)

    def report(self, status: Status) -> None:
        if status.state == "failed":
            self.clear()
        self.status.object = str(html.status(status))

    def show(self, answers: Answers, slow_lines: list[str]) -> None:
        self.main.object = str(html.answers(answers))
        self.picked.object = str(html.figure(answers.picked, answers))
        self.curves[:] = [self.price_curve(prices, answers.names) for prices in answers.curves]
        self.notes.object = str(html.small_print(answers, slow_lines))
        self.report(answers.status)

    def price_curve(self, prices: Prices, names: list[str]) -> Any:
        round_name = self.bench.edition.game.round_name
        drawn = plot(words(round_name), "Mean price")
        for number, points in prices.prices.items():
            draw_curve(drawn, points, colour_of_try(number))
            draw_curve(drawn, prices.values[number], colour_of_try(number), "dotted")
        return column(text(html.prices(prices, names, round_name)), pn.pane.Bokeh(drawn, **WIDE))


def has_goods(bench: Bench) -> bool:
    game = bench.edition.game
    with suppress(InputError, PlayError):
        return bool(game.goods(rules_of(game, bench.request.manifest.experiment)[0]))
    return False


class AnswersTab:
    def __init__(self, bench: Bench, act: Act, runner: Runner) -> None:
        self.bench, self.figures = bench, Figures(bench, act, runner)
        self.layout, self.clear = self.figures.layout, self.figures.clear

    def question(self) -> object:
        """Give all that the tab's contents depend on."""
        bench = self.bench
        return bench.options_for(bench.in_hand()), bench.column

    def start(self) -> None:
        self.figures.start(self.bench.in_hand())


class TriesTab:
    def __init__(self, bench: Bench, act: Act, runner: Runner) -> None:
        self.bench, self.act, self.figures = bench, act, Figures(bench, act, runner)
        self.name = pn.widgets.TextInput(
            placeholder="A name for this try",
            max_length=60,
            width=190,
            margin=0,
            stylesheets=[STYLE],
        )
        keep = button("Keep this try", partial(act, self.keep), color="primary")
        rebase = button("Make it the baseline", partial(act, self.rebase))
        self.kept, self.saved = column(), text()
        save = button("Save as an experiment file", partial(act, self.save))
        self.compared = column(save, self.saved, self.figures.layout, styles={"gap": "8px"})
        parts = row(self.name, keep, rebase), self.kept, self.compared
        self.layout = column(*parts, styles={"gap": "10px"})

    def question(self) -> object:
        bench = self.bench
        return bench.options_for(bench.side_by_side()), list(bench.kept), bench.column

    def clear(self) -> None:
        self.saved.object = ""
        self.figures.clear()

    def start(self) -> None:
        bench, tries = self.bench, self.bench.side_by_side()
        rows = [self.row_for(n, name, tries[name]) for n, name in enumerate(bench.kept, 1)]
        self.kept[:] = rows or [text(html.note(NONE_KEPT))]
        self.compared.visible = bool(rows)
        if rows:
            self.figures.start(tries)

    def row_for(self, number: int, name: str, settings: Settings) -> Any:
        changes = self.bench.edition.changes(self.bench.baseline, settings)
        look: Any = {"css_classes": ["small"]}
        return pn.Row(
            text(html.kept(number, name, changes, settings != self.bench.kept[name])),
            button(
                "Go back to it",
                partial(self.act, partial(setattr, self.bench, "settings", settings)),
                **look,
            ),
            button("Remove", partial(self.act, partial(self.remove, name)), **look),
            css_classes=["control", "kept"],
            stylesheets=[STYLE],
            **WIDE,
        )

    def keep(self) -> None:
        self.bench.keep(self.name.value_input or "")
        self.name.value = self.name.value_input = ""

    def remove(self, name: str) -> None:
        self.bench.kept = {other: own for other, own in self.bench.kept.items() if other != name}

    def rebase(self) -> None:
        self.bench.edition.check(self.bench.settings)
        self.bench.baseline = self.bench.settings

    def save(self) -> None:
        path = self.bench.save()
        self.saved.object = str(html.saved(path, command_line("run", path.name, {})))
