"""The tab in which a designer steps through one game, under a curve of each seat's chances."""

import base64
from functools import partial
from typing import Any

import panel as pn
from bokeh.events import Tap
from bokeh.models import Span

from sim.errors import PlayError
from sim.mistakes import blaming
from sim.workbench.bench import Bench, one_line
from sim.workbench.controls import Act
from sim.workbench.parts import (
    ACCENT,
    DASHES,
    STYLE,
    WIDE,
    button,
    colour_of,
    column,
    draw_curve,
    html,
    plot,
    row,
    text,
)
from sim.workbench.runner import Runner, Status
from sim.workbench.watching import (
    AMONG,
    AMONG_SEARCHED,
    KINDS,
    PLAYOUTS,
    Chances,
    TurningPoint,
    Watched,
    turning_points,
)

INK = "#1c1c1c"


class WatchTab:
    def __init__(self, bench: Bench, act: Act, runner: Runner) -> None:
        self.bench, self.act, self.runner, self.kind = bench, act, runner, next(iter(KINDS))
        self.watched: Watched | None = None
        self.chances: Chances = {}
        self.cursor = Span()
        self.choice = pn.widgets.Select(
            width=210, margin=0, css_classes=["kind"], stylesheets=[STYLE]
        )
        self.choice.param.watch(self.on_choice, "value")
        self.step: Any = pn.widgets.IntSlider(
            end=1, show_value=False, bar_color=ACCENT, align="center", **WIDE | {"margin": (0, 16)}
        )
        self.step.param.watch(lambda _: self.show_turn(), "value")
        back, forward = (
            button("Back", partial(self.move, -1)),
            button("Next", partial(self.move, 1)),
        )
        self.status, self.words, self.curve, self.points = text(), text(), column(), row()
        self.game = column(
            self.curve,
            self.points,
            pn.Row(back, self.step, forward, **WIDE),
            self.words,
            styles={"gap": "10px"},
        )
        self.layout = column(
            pn.Row(self.status, self.choice, **WIDE), self.game, styles={"gap": "8px"}
        )

    def question(self) -> object:
        return self.bench.options_for(self.bench.in_hand()), self.kind

    def on_choice(self, event: Any) -> None:
        if self.watched and event.new != self.watched.kind:
            self.act(partial(setattr, self, "kind", event.new))

    def clear(self) -> None:
        self.watched, self.chances = None, {}
        self.game.visible = self.choice.visible = False
        self.words.object = self.status.object = ""
        self.curve.clear()
        self.points.clear()

    def start(self) -> None:
        bench, runner, kind = self.bench, self.runner, self.kind
        settings = bench.settings
        request = bench.asking(bench.in_hand(), games=min(bench.games, AMONG))
        self.report(Status("Looking for a game that is worth watching…"))

        def work() -> None:
            *_, stage = runner.stages(request(), AMONG_SEARCHED)
            runner.show(self.show_game, watched := Watched(runner, stage, settings, kind))
            for chances, games in watched.curves():
                runner.show(self.show_curve, watched, chances, games)

        runner.start(work, self.report)

    def report(self, status: Status) -> None:
        self.status.object = str(html.status(status))

    def show_game(self, watched: Watched) -> None:
        self.choice.param.update(options={KINDS[k]: k for k in watched.kinds}, value=watched.kind)
        self.step.param.update(value=0, end=max(len(watched.turns) - 1, 1))
        self.watched = watched
        self.game.visible = self.choice.visible = True
        self.show_turn()

    def show_curve(self, watched: Watched, chances: Chances, games: int) -> None:
        is_final, self.chances = games == PLAYOUTS[-1], chances
        drawn, key = plot("Turn", "Chance of winning", is_rate=True), []
        for number, (name, points) in enumerate(chances.items()):
            key.append((name, colour_of(number), DASHES[number % len(DASHES)]))
            draw_curve(drawn, points, *key[-1][1:])
        marked = turning_points(chances) if is_final else []
        for number, point in enumerate(marked, 1):
            place = [point.turn], [point.after.value]
            drawn.scatter(*place, size=19, fill_color="white", line_color=INK)
            drawn.text(*place, [str(number)], anchor="center", text_font_size="12px", color=INK)
        self.cursor = Span(location=self.step.value, dimension="height", line_color=INK)
        drawn.add_layout(self.cursor)
        drawn.on_event(Tap, lambda tap: self.go_to(round(tap.x)))
        self.curve[:] = [
            text(html.chances(key, games, watched)),
            pn.pane.Bokeh(drawn, **WIDE),
        ]
        self.points[:] = [self.button_for(number, point) for number, point in enumerate(marked, 1)]
        self.show_turn()
        if is_final:
            self.report(Status(f"Game {watched.number:,}, from among {watched.among:,}.", "done"))

    def button_for(self, number: int, point: TurningPoint) -> Any:
        turns = (
            f"turn {point.turn}"
            if point.turn == point.since + 1
            else f"turns {point.since + 1}–{point.turn}"
        )
        swing = f"{point.before.value:.0%} to {point.after.value:.0%}"
        label = f"{number}. {point.who} goes from {swing} in {turns}"
        return button(
            label, partial(self.go_to, point.turn), css_classes=["small", "turning-point"]
        )

    def move(self, turns: int) -> None:
        self.go_to(self.step.value + turns)

    def go_to(self, turn: int) -> None:
        self.step.value = min(max(turn, 0), self.step.end)

    def show_turn(self) -> None:
        if not (watched := self.watched):
            return
        self.cursor.location = number = min(self.step.value, len(watched.turns) - 1)
        try:
            with blaming():
                svg = watched.recording.picture_after(watched.turns[number])
        except PlayError as error:
            svg = ""
            self.report(Status(one_line(error), "failed"))
        picture = base64.b64encode(svg.encode()).decode()  # In an image, an SVG runs no script.
        chances = {name: at[number] for name, at in self.chances.items() if number in at}
        self.words.object = str(html.turn(watched, number, chances, picture))
