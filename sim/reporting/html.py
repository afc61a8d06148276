"""The report: one HTML page that needs no script, network or other file; and its parts as files."""

import base64
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import matplotlib
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from sim.config.parse import is_table, value_of
from sim.config.rules import is_changed, is_stand_in, own_file, rules_from
from sim.reporting.caveats import SEATINGS, is_unused, what_is_hidden
from sim.reporting.charts import Chart, as_png
from sim.reporting.document import Document
from sim.reporting.format import number
from sim.reporting.svg import DPI, as_svg
from sim.system.files import file_name, save

INTERVAL = re.compile(r"\([\d.]+–[\d.]+\)|[+-]?[\d.,]*\d%? ± [\d.,]*\d")
MOST_ROWS = 300
MOST_NAME_BYTES = 200  # File systems allow 255, and a draft's name is longer than its file's.


def write_page(make: Callable[[], Document], path: Path) -> None:
    save(path, page(make).encode("utf-8", "replace"))


def write_files(make: Callable[[], Document], folder: Path) -> list[Path]:
    exported = files(make)
    for name, contents in exported.items():
        save(folder / name, contents)
    return [folder / name for name in exported]


@cache
def templates() -> Environment:
    pages = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["unbroken"] = unbroken
    helpers = link_to, as_svg, title_of, saved_as, number, value_of, is_table, what_is_hidden
    about_rules = rules_from, own_file, is_stand_in, is_unused, is_changed
    pages.globals |= {function.__name__: function for function in (*helpers, *about_rules)}
    return pages


def notebook_cell(make: Callable[[], Document]) -> str:
    """Give the opening of the report as HTML, for a notebook."""
    with house_style():
        template = templates().get_template("cell.html.jinja")
        return template.render(document=make(), MOST_SECTIONS=2, MOST_ROWS=30)


def page(make: Callable[[], Document]) -> str:
    with house_style():
        document = make()
        manifest = document.manifest
        template = templates().get_template("page.html.jinja")
        return template.render(
            document=document,
            manifest=manifest,
            info=manifest.game_info,
            experiment=manifest.experiment,
            SEATINGS=SEATINGS,
            MOST_ROWS=MOST_ROWS,
        )


def files(make: Callable[[], Document]) -> dict[str, bytes]:
    """Give every figure as SVG and PNG, and every table as CSV, by the name of its file."""
    exported: dict[str, bytes] = {}

    def keep(name: str, **contents: bytes) -> None:
        name = name.encode()[:MOST_NAME_BYTES].decode(errors="ignore")
        name += f"-{len(exported)}" * any(f"{name}.{kind}" in exported for kind in contents)
        exported.update({f"{name}.{kind}": data for kind, data in contents.items()})

    with house_style():
        document = make()
        if document.is_partial:
            keep("PARTIAL", txt="".join(f"{line}\n" for line in document.cautions).encode())
        for section in document.sections:
            for chart in section.charts:
                name = f"{section.topic}-{saved_as(title_of(chart))}"
                keep(name, svg=as_svg(chart), png=as_png(chart, DPI))
            for table in section.tables:
                keep(f"{section.topic}-{saved_as(table.caption)}", csv=table.as_csv())
    for table in document.components.values():
        keep(saved_as(table.caption), csv=table.as_csv())
    return exported


@contextmanager
def house_style() -> Iterator[None]:
    """Draw in matplotlib's default style, whatever the user has chosen for their own figures."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        # A label that the font cannot draw is still in the tables.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        matplotlib.rcdefaults()
        matplotlib.rcParams["svg.hashsalt"] = "playtest"  # The same run gives the same page.
        yield


def unbroken(text: str) -> Markup:
    """Escape text, and keep each interval in it on one line."""
    return Markup(INTERVAL.sub(r"<span>\g<0></span>", str(escape(text))))


def title_of(chart: Chart) -> str:
    return " ".join(chart.get_suptitle().replace(r"\$", "$").split())


def saved_as(title: str) -> str:
    return file_name(title.replace("'", ""), 80)


def link_to(contents: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(contents).decode()}"
