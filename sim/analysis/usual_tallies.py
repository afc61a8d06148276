"""The tallies that a report takes of every game. A large run makes them where it is played."""

from collections.abc import Callable, Mapping
from functools import partial

from sim.analysis.bots import tally_meetings
from sim.analysis.breakdowns import tally_figures
from sim.analysis.line_ups import MOST_SEATINGS, SEATING, tally_wins
from sim.analysis.notable_games import tally_notable
from sim.analysis.outcomes import tally_outcomes
from sim.analysis.points import POINTS
from sim.analysis.sides import tally_sides
from sim.config.game_info import is_contest
from sim.config.schema import Manifest
from sim.config.seating import Seater
from sim.stats.sums import Tallies
from sim.storage.reader import Part, plays_by_copies
from sim.storage.totals import Tally

Topics = Mapping[str, Callable[[Part], Tallies]]


def topics_of(manifest: Manifest) -> Topics:
    """Give what tallies each topic that the report has, for the manifest of one condition."""
    info, experiment = manifest.game_info, manifest.experiment
    by_points, contest = info.goal == POINTS, is_contest(info, experiment.players)
    topics = {
        "outcomes": partial(tally_outcomes, with_points=by_points),
        "notable": partial(tally_notable, is_contest=contest),
    }
    if contest:
        topics["sides"] = partial(tally_sides, by_points=by_points)
    if info.figures:
        topics["figures"] = partial(tally_figures, figures=info.figures)
    if experiment.labels[1:]:
        topics["meetings"] = partial(tally_meetings)
        if Seater(experiment).count <= MOST_SEATINGS:
            topics["seatings"] = partial(tally_wins, by=[SEATING, "seat"])
    return topics


def usual_tally(manifest: Manifest) -> Tally:
    has_copies = any(map(plays_by_copies, manifest.experiment.bots))
    return Tally(partial(tally_topics, topics_of(manifest)), has_copies)


def tally_topics(topics: Topics, part: Part) -> Tallies:
    played = part.in_memory()
    return {
        f"{topic}/{name}": rows
        for topic, tally in topics.items()
        for name, rows in tally(played).items()
    }


def of_topic(topic: str, tallies: Tallies) -> Tallies:
    own = (name for name in tallies if name.startswith(f"{topic}/"))
    return {name.partition("/")[2]: tallies[name] for name in own}
