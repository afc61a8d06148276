import io

import pandas as pd
from matplotlib.backends.backend_svg import RendererSVG

from sim.reporting import charts
from sim.reporting.svg import lay_out


def test_a_charts_words_stay_on_it_and_clear_of_each_other():
    names = ["The Grand Wizard of the Western Marches", "Imp"]
    rows = pd.DataFrame([[0.2, 0.1, 0.3], [0.98, 0.9, 1]], names)
    title, label = "A title that is too long to fit on one line " * 2, "A label of two lines " * 2
    chart = charts.forest(title, {"one": rows, "two": rows}, label, line=(0.5, "even"), share=True)
    lay_out(chart)
    (axes,), ruler = chart.axes, RendererSVG(1, 1, io.StringIO())
    words = [*chart.texts, *chart.legends, axes.xaxis.label]
    words += [*axes.get_xticklabels(), *axes.get_yticklabels()]
    boxes = [axes.bbox, *(each.get_window_extent(ruler) for each in words)]
    assert all(chart.bbox.count_contains(box.corners()) == 4 for box in boxes)
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)
