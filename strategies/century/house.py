"""The house bots plan as `default` does, along fewer lines, and prize other things."""

from sim.games.century import GAME
from sim.kernel import bot_with, preset
from strategies.century.default import Plans, take_turn


class House(Plans):
    width: int = preset(Plans.width, 2)
    narrowing: float = preset(Plans.narrowing, 1)


class Rushing(House):
    """Takes few merchants, and claims whichever point card it can reach soonest, however cheap."""

    per_card: float = preset(Plans.per_card, 15)
    haste: float = preset(Plans.haste, 0.3)
    outlay: float = preset(Plans.outlay, 1)
    engine: float = preset(Plans.engine, 0.25)
    reluctance: float = preset(Plans.reluctance, 0)


class Building(House):
    """Builds an engine first: it takes many merchants, and claims nothing for twelve rounds."""

    build_for: int = preset(Plans.build_for, 12)
    engine: float = preset(Plans.engine, 0.8)
    par: float = preset(Plans.par, 0.4)


class Scavenging(House):
    """Lives off the cubes that others leave: it takes merchants for what lies on them."""

    loot: float = preset(Plans.loot, 6)
    engine: float = preset(Plans.engine, 0.15)


rusher = bot_with(GAME, take_turn, "rusher", Rushing)
builder = bot_with(GAME, take_turn, "builder", Building)
scavenger = bot_with(GAME, take_turn, "scavenger", Scavenging)
