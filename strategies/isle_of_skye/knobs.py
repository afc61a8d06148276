"""The bots' knobs. All the bots judge tiles by `Judgement`, and differ in how they trade.

The values come from sweeps against `default` itself, mostly at four seats.
"""

from sim.games.isle_of_skye.state import Territory
from sim.kernel import knob
from strategies.isle_of_skye.mind import SHORTLIST, Mind, Options


class Judgement:
    horizon: float = knob(0.85, "The weight of each round's scoring against the one before", 0, 1.5)
    hope: float = knob(3.5, "The tiles to come that give a plan half its full chance", 0.5, 12)
    company: float = knob(0.6, "How far it counts on this round's other tiles", 0, 2)
    keeping: float = knob(0.7, "How far it counts on keeping the tiles that it drew", 0, 1.5)
    closing: float = knob(0.85, "The best chance of completing an area with one open edge", 0, 1)
    narrowing: float = knob(0.42, "What each further open edge multiplies that by", 0, 1)
    shaping: float = knob(0.7, "The credit for a square or column that lacks one tile", 0, 1)
    pairing: float = knob(0.6, "The credit for a harbour or brochs that lack one thing", 0, 1)
    collecting: float = knob(0.8, "The credit for a set that lacks one building", 0, 1)
    roads: float = knob(0.5, "The share of tiles that it expects to link, given road ends", 0, 2)
    farming: float = knob(0.12, "The animals that it expects on a square beside a farm", 0, 1)
    growth: float = knob(1.4, "How much it expects of what a scroll counts, against chance", 0, 3)
    courting: float = knob(1.7, "The same, for the squares beside an adjacency scroll", 0, 4)
    stocking: float = knob(0.55, "The worth of a feature for scrolls that it may yet get", 0, 1.5)
    doubt: float = knob(0.9, "How far it expects the race for a majority to swing", 0.1, 3)
    thrift: float = knob(1.15, "What early gold is worth beyond its points at the end", 0, 3)
    cushion: float = knob(25.0, "The gold in hand at which that is halved", 1, 100)
    whisky: float = knob(0.85, "The weight of the income from whisky", 0, 2)
    mind: Mind


class Knobs(Judgement):
    foresight: int = knob(3, "Places for each tile that it tries out with the next", 0, SHORTLIST)
    own_share: float = knob(0.32, "The share of a tile's worth to itself that it asks", 0, 1.5)
    rival_share: float = knob(0.25, "The share of its worth to the keenest rival", 0, 1.5)
    last_markup: float = knob(0.75, "What it multiplies prices by in the last round", 0.3, 3)
    contrast: float = knob(1.2, "How far it parts its two prices", 0, 4)
    spare: float = knob(0.4, "The gold that it keeps back to buy with", -3, 10)
    reserve: float = knob(0.16, "And this share of its own gold", -0.5, 0.9)
    market: float = knob(0.03, "And this share of a rival's", -0.5, 0.9)
    first_reserve: float = knob(0.1, "And this much more of it as the first to buy", -0.5, 0.9)
    whim: float = knob(0.07, "How far its reserve strays either way, as a share of its gold", 0, 1)
    selling: float = knob(0.0, "The weight of rivals' wants in which tiles it keeps", -1, 3)
    haggling: float = knob(0.75, "The weight of the price when it buys", 0, 3)

    mood: float  # From -1 to 1, for this round's prices.
    imagined: Territory
    sequels: Options
