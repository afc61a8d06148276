"""Three ways of exploring. All go straight for the final test once they know the way."""

from sim.games.time_stories import GAME
from sim.games.time_stories.rules import Rules
from sim.games.time_stories.state import State
from sim.kernel import Moves, Rng, bot, knob
from strategies.time_stories.knobs import Mind, Moment
from strategies.time_stories.team import decide


class Habits:
    moment: Moment = knob(Moment.SEARCHING, "When it uses a beacon")
    mind: Mind


@bot(GAME)
def completist(state: State, rules: Rules, moves: Moves, knobs: Habits, rng: Rng) -> int:
    """Reads every card of a location before it leaves, wins every new token, and clears the
    nearest locations first.
    """
    mind = plain_mind(knobs)
    mind.depth, mind.reading, mind.curiosity = 1.0, 0.01, 100.0
    return decide(state, rules, moves, mind)


@bot(GAME)
def sprinter(state: State, rules: Rules, moves: Moves, knobs: Habits, rng: Rng) -> int:
    """Drops everything for the lead that is furthest in, however far off, and stops for no token
    of which it sees no use.
    """
    mind = plain_mind(knobs)
    mind.depth, mind.reading, mind.curiosity = 20.0, 3.0, 0.0
    return decide(state, rules, moves, mind)


@bot(GAME)
def huddle(state: State, rules: Rules, moves: Moves, knobs: Habits, rng: Rng) -> int:
    """Never splits up: the team reads one card at a time, and meets every fight together."""
    mind = plain_mind(knobs)
    mind.keeps_together = True
    return decide(state, rules, moves, mind)


def plain_mind(knobs: Habits) -> Mind:
    mind = knobs.mind
    mind.depth, mind.sealed, mind.forgotten, mind.reading, mind.step = 2.0, 1.0, 1.0, 1.0, 1.0
    mind.stale, mind.curiosity, mind.teamwork, mind.toughness = 1.0, 1.0, 1.0, 0.5
    mind.moment, mind.unread, mind.last_call, mind.arrival = knobs.moment, 3, 8, 1
    return mind
