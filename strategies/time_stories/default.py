"""The `default` bot."""

from sim.games.time_stories import GAME
from sim.games.time_stories.rules import Rules
from sim.games.time_stories.state import State
from sim.kernel import Moves, Rng, bot
from strategies.time_stories.knobs import Knobs
from strategies.time_stories.team import decide


@bot(GAME)
def default(state: State, rules: Rules, moves: Moves, knobs: Knobs, rng: Rng) -> int:
    """Follows the lead that promises most for its time, skips what it knows to be useless, and
    goes straight for the final test once it knows the way. It spreads out to read, gathers for a
    test, and keeps a beacon for a location that it has come to search.
    """
    mind = knobs.mind
    mind.depth, mind.sealed, mind.hunch = knobs.depth, knobs.sealed, knobs.hunch
    mind.forgotten, mind.reading, mind.step = knobs.forgotten, knobs.reading, knobs.step
    mind.curiosity, mind.teamwork, mind.toughness = knobs.curiosity, knobs.teamwork, knobs.toughness
    mind.stale, mind.last_call = knobs.stale, knobs.last_call
    mind.moment, mind.unread, mind.arrival = knobs.moment, knobs.unread, knobs.arrival
    return decide(state, rules, moves, mind)
