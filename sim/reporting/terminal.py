"""The summary of a run, as plain text."""

from sim.reporting import basis
from sim.reporting.answers import answers
from sim.reporting.wording import listed, wrap
from sim.summary.whole import Summary


def summary_text(summary: Summary) -> str:
    blocks = [basis.heading(summary)]
    for answer in answers(summary):
        lines = (wrap(line, 2) for line in (answer.headline, *answer.details))
        blocks.append("\n".join([answer.question, *lines]))
    played_by = f"Played by {listed(summary.outcomes.bots.index)}. Intervals are 95%."
    blocks.append("\n".join(map(wrap, [played_by, *basis.cautions(summary)])))
    return "\n\n".join(blocks)
