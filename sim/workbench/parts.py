"""What every part of the page is made of: text from templates, buttons, and curves."""

import math
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import jinja2
import panel as pn
from bokeh.models import NumeralTickFormatter, PlainText
from bokeh.plotting import figure

from sim.errors import without_control_codes
from sim.reporting.charts import COLOURS, GREY
from sim.stats.estimate import Estimate
from sim.workbench import figures

TEMPLATES = Path(__file__).with_name("templates")
STYLE = (TEMPLATES / "parts.css").read_text("utf-8")
WIDE: dict[str, Any] = {"sizing_mode": "stretch_width", "margin": 0}
CLICK_DELAY = 60  # Panel holds typing back for 50 milliseconds, and a click must not overtake it.
ACCENT = COLOURS[0]
DASHES = "solid", "dashed", "dotdash", "dotted"  # So that curves differ by more than colour.


def colour_of_try(number: int) -> str:
    return colour_of(number - 1) if number else GREY


def colour_of(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def printable(value: object) -> object:
    return without_control_codes(value) if type(value) is str else value


environment = jinja2.Environment(
    loader=jinja2.FileSystemLoader(TEMPLATES),
    autoescape=True,  # All text reaches the page through here, so a user's stays text.
    undefined=jinja2.StrictUndefined,
    finalize=printable,
)
environment.globals |= {
    "figures": figures,
    "isfinite": math.isfinite,
    "colour_of_try": colour_of_try,
}
html: Any = environment.get_template("parts.html.jinja").module  # Its macros.


def text(contents: object = "", **options: Any) -> Any:
    """Make a pane for what a macro of `html` gives."""
    return pn.pane.HTML(str(contents), disable_math=True, stylesheets=[STYLE], **(WIDE | options))


def button(label: str, act: Callable[[], None], **options: Any) -> Any:
    options = {"margin": 0, "stylesheets": [STYLE]} | options

    def on_click(_: object) -> None:
        document: Any = pn.state.curdoc
        document.add_timeout_callback(act, CLICK_DELAY)

    return pn.widgets.Button(label=label, on_click=on_click, **options)


def bar(names: list[str]) -> Any:
    """Make a row of buttons that switch between parts of the page."""
    return pn.widgets.RadioButtonGroup(
        options=names, css_classes=["bar"], stylesheets=[STYLE], **WIDE
    )


def row(*parts: Any, **options: Any) -> Any:
    """Make a row that wraps on a narrow screen."""
    return pn.FlexBox(*parts, gap="8px", align_items="center", **(WIDE | options))


def column(*parts: Any, **options: Any) -> Any:
    return pn.Column(*parts, **(WIDE | options))


def plot(across: str, up: str, *, is_rate: bool = False) -> Any:
    made: Any = figure(height=230, tools="", toolbar_location=None, sizing_mode="stretch_width")
    made.xaxis.axis_label, made.yaxis.axis_label = PlainText(across), PlainText(up)  # Never maths.
    made.axis.axis_label_text_font_style, made.axis.minor_tick_line_color = "normal", None
    made.xaxis.ticker.min_interval, made.outline_line_color = 1, None
    if is_rate:
        made.y_range.update(start=-0.07, end=1.07)
        made.yaxis.formatter = NumeralTickFormatter(format="0%")
    return made


def draw_curve(on: Any, points: Mapping[int, Estimate], colour: str, dash: str = "solid") -> None:
    """Draw estimates as a line in the band of their intervals. Any that has none is left out."""
    known = {at: estimate for at, estimate in points.items() if all(map(math.isfinite, estimate))}
    if known:
        values, lows, highs = map(list, zip(*known.values(), strict=True))
        on.varea(list(known), lows, highs, color=colour, alpha=0.2)
        on.line(list(known), values, color=colour, line_width=2, line_dash=dash)
