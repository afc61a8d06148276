"""The report: one HTML page that needs no script, no network and no other file."""

import base64
import io
import re
import warnings
from pathlib import Path

import matplotlib
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from sim.reporting import basis, wording
from sim.reporting.answers import answers
from sim.reporting.charts import Chart
from sim.reporting.sections import Table, sections
from sim.summary.whole import Summary

INTERVAL = re.compile(r"\([\d.]+–[\d.]+\)|± [\d.,]*\d")


def page(summary: Summary) -> str:
    pages = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["unbroken"] = unbroken
    with matplotlib.rc_context():  # A user's own style, a dark one say, is for their own figures.
        matplotlib.rcdefaults()
        matplotlib.rcParams["svg.hashsalt"] = "playtest"  # The same run gives the same page.
        return pages.get_template("page.html.jinja").render(
            summary=summary,
            manifest=summary.manifest,
            sheet=summary.manifest.sheet,
            experiment=summary.manifest.experiment,
            answers={answer.topic: answer for answer in answers(summary)},
            sections=sections(summary),
            basis=basis,
            wording=wording,
            Table=Table,
            image_of=image_of,
        )


def unbroken(text: str) -> Markup:
    """Escapes text, and keeps each interval in it on one line."""
    return Markup(INTERVAL.sub(r"<span>\g<0></span>", str(escape(text))))


def image_of(chart: Chart) -> str:
    image = io.BytesIO()
    with warnings.catch_warnings():  # A label that the font cannot draw is still in the tables.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        chart.savefig(image, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()
