"""Which items are taken, and how do their takers fare?"""

import pandas as pd

from sim.analysis.summary import Summary
from sim.reporting import charts
from sim.reporting.blocks import DataTable, Section
from sim.reporting.charts import MOST_ROWS, Chart
from sim.reporting.format import counted, rate, shown


def picks_section(summary: Summary, rates: pd.DataFrame) -> Section:
    rows = []
    for item, row in rates.iterrows():
        times = shown(f"{row['taken_per_seat']:.2f}", row["taken_per_seat"])
        rows.append([str(item), rate(row, "pick_rate"), times, rate(row, "takers_win", "takers_")])
    header = ["Item", "Taken when offered", "Times a seat takes it", "Takers win"]
    table = DataTable("Pick rates", header, rows)
    notes = [
        f"From the first {counted(summary.sample.traced, 'game')} (--trace).",
        summary.manifest.game_info.items_note,
        "That an item's takers win more does not show that the item wins: it is an association.",
    ]
    return Section("picks", "Pick rates", [picks_chart(rates)], [table], [n for n in notes if n])


def picks_chart(rates: pd.DataFrame) -> Chart:
    title = "How often each item is taken when offered"
    title += f": the first {MOST_ROWS} of {len(rates)}" * (len(rates) > MOST_ROWS)
    groups = {"": rates[["pick_rate", "low", "high"]].head(MOST_ROWS)}
    return charts.forest(title, groups, "Pick rate, with 95% interval", line=None, share=True)
