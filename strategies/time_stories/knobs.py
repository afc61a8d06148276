"""The bots' knobs, and the record in which a bot thinks."""

from enum import IntEnum

from sim.kernel import knob


class Moment(IntEnum):
    """When to use a beacon."""

    SEARCHING = 0  # Where it has come to search, if enough cards are unread.
    FIRST_CHANCE = 1
    MOST_UNREAD = 2  # Where no other location in reach has more unread cards.
    ARRIVAL = 3  # From one arrival of the run on, whatever is there.


class Mind:
    """One record for all the bots, so that they share their code. Nothing in it outlasts a move."""

    # A way of playing. `Knobs` says what each means.
    depth: float
    sealed: float
    hunch: float
    forgotten: float
    stale: float
    reading: float
    step: float
    curiosity: float
    teamwork: float
    toughness: float
    moment: Moment
    unread: int
    last_call: int
    arrival: int
    keeps_together: bool

    # The plan.
    target: int  # The location to search next.
    way: int  # The keys to fetch first.
    wanted: int  # The known cards here that are worth time.
    to_read: int  # And the unknown ones.


class Knobs:
    """Tuned with `playtest tune` on the shipped stand-ins, with four players."""

    depth: float = knob(3.4, "How many times likelier it thinks a card one step further in", 1, 6)
    sealed: float = knob(2.0, "How many open cards it thinks a sealed one worth", 0.2, 8)
    hunch: float = knob(0.9, "Its hope that a new location has a seal for an unused token", 0, 4)
    forgotten: float = knob(2.0, "Its pull back to old haunts when it has lost a lead", 1, 10)
    stale: float = knob(0.5, "Its pull back to them when it has not", 0.02, 1)
    reading: float = knob(0.4, "The TU that it expects an unknown card to cost", 0.05, 4)
    step: float = knob(1.5, "The TU that it allows for each known test on the way", 0, 4)
    curiosity: float = knob(1.1, "The TU that it will spend on a key, just in case", 0, 5)
    teamwork: float = knob(1.5, "The worth of a die at a test, where a card to read is 5", 0.2, 6)
    toughness: float = knob(0.1, "The worth in dice of a host's life and resistance", 0, 2)
    moment: Moment = knob(Moment.SEARCHING, "When it uses a beacon")
    unread: int = knob(3, "With moment=searching, the unread cards that are worth a beacon", 1, 7)
    last_call: int = knob(8, "With so few TU left for each beacon, one unread card will do", 0, 30)
    arrival: int = knob(1, "With moment=arrival, which arrival of the run", 1, 60)
    mind: Mind
