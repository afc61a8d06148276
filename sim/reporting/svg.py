"""Saves a chart as SVG in about half the time that `savefig` takes.

`savefig` measures everything twice to lay a chart out, and then goes through it twice to draw it.
"""

import io

from matplotlib.backends.backend_svg import FigureCanvasSVG, RendererSVG
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox

DPI = 200  # Of a PNG, and of the colour bar in an SVG.
POINTS_PER_INCH = 72
# In points: round the edge and each label; a tick with the gap after it; and a line of text.
PAD, TICK, LINE = 4, 7, 12
WIDEST_MARGIN = 0.85  # Of the chart, so that some is always left for the plot.


def as_svg(figure: Figure) -> bytes:
    first, *others = figure.axes
    if not (others or first.get_title() or first.texts):  # Those need matplotlib's own layout.
        lay_out(figure)
    image = io.BytesIO()
    figure.set_dpi(DPI)
    FigureCanvasSVG(figure).print_svg(image, metadata={"Date": None, "Creator": None})  # type: ignore[no-untyped-call]
    return image.getvalue()


def lay_out(figure: Figure) -> None:
    """Fit one plot between the chart's title and any legend, with room for its axes' labels."""
    figure.set_layout_engine("none")
    figure.set_dpi(POINTS_PER_INCH)
    (axes,), (title,), (width, height) = figure.axes, figure.texts, figure.bbox.size
    ruler = RendererSVG(width, height, io.StringIO())  # type: ignore[no-untyped-call]

    def place(left: float, bottom: float, right: float, top: float) -> None:
        axes.set_position(Bbox([[left / width, bottom / height], [right / width, top / height]]))

    def widest(*texts: Text) -> float:
        return max((text.get_window_extent(ruler).width for text in texts), default=0)

    # A line is kept above and below the plot for a scale, such as 1e6.
    title.set_y(1 - PAD / height)
    top = title.get_window_extent(ruler).y0 - LINE
    floor = max((legend.get_window_extent(ruler).y1 for legend in figure.legends), default=0)
    below = TICK + LINE + PAD
    bottom = floor + PAD + max(axes.xaxis.label.get_window_extent(ruler).height, LINE) + below
    place(0, bottom, width, top)  # The ticks up the side depend on the height.

    beside = TICK + widest(*axes.get_yticklabels()) + PAD
    left = min(PAD + widest(axes.yaxis.label) + beside, WIDEST_MARGIN * width)
    right = width - PAD - widest(*axes.get_xticklabels()[-2:]) / 2
    place(left, bottom, right, top)
    axes.xaxis.set_label_coords(0.5, -below / (top - bottom))
    axes.yaxis.set_label_coords(-beside / (right - left), 0.5)
