"""The house bots plan as `default` does, less far ahead, and prize other things."""

from sim.games.century_postal import GAME
from sim.kernel import bot_with, preset
from strategies.century_postal.default import write_orders
from strategies.century_postal.knobs import Plans


class House(Plans):
    depth: int = preset(Plans.depth, 2)
    width: int = preset(Plans.width, 2)


class Rushing(House):
    """Bids little, and claims whichever point card it can reach soonest, however cheap."""

    per_card: float = preset(Plans.per_card, 15)
    reluctance: float = preset(Plans.reluctance, 0)
    at_once: float = preset(Plans.at_once, 0.3)


class Building(House):
    """Builds an engine first: it bids high for merchants, and claims nothing for five turns."""

    build_for: int = preset(Plans.build_for, 5)
    engine: float = preset(Plans.engine, 1.5)
    shading: float = preset(Plans.shading, 0.8)


class Scavenging(House):
    """Lives off the Spice Pot: it gives up a merchant card whenever the pot has much in it."""

    pot_liking: float = preset(Plans.pot_liking, 3)
    pot_hope: float = preset(Plans.pot_hope, 2)
    pot_shading: float = preset(Plans.pot_shading, 0.3)


rusher = bot_with(GAME, write_orders, "rusher", Rushing)
builder = bot_with(GAME, write_orders, "builder", Building)
scavenger = bot_with(GAME, write_orders, "scavenger", Scavenging)
