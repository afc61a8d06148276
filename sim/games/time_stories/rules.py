"""The numbers, rulings and components of T.I.M.E Stories. Time is in time units, TU.

No published mission is used. All that shapes a generated one is a stand-in.
"""

from enum import IntEnum
from pathlib import Path
from typing import Annotated

from sim.kernel import BaseRules, column, printed, ruling, stand_in

DATA = Path(__file__).parent / "data"
TIME_TRACK = 60
SIDES = 6
PANORAMA = 7  # Cards B to H.
MOST_AGENTS, MOST_HOSTS, MOST_RUNS = 4, 12, 12
MOST_PLACES, MOST_TOKENS, MOST_RIDDLES, MOST_TOOLS = 24, 24, 6, 6
MOST_FACES, MOST_COPIES = 64, 256


class Skill(IntEnum):
    """A host's characteristics."""

    COMBAT = 0
    DEFTNESS = 1
    SPEECH = 2


class Sort(IntEnum):
    FIND = 0  # It gives a plan card, state token, clue or tool for nothing.
    AID = 1
    TEST = 2
    TRAP = 3
    EMPTY = 4
    FINAL = 5


SKILLS, SORTS = len(Skill), len(Sort)


class ActionSide:
    name: str
    hits: int = column("Hits on this side", 0, 3)
    skulls: int = column("Skulls on this side", 0, 3)


class CaptainSide:
    name: str
    time: int = column("TU that the journey takes", 1, 10)


class Host:
    dice: Annotated[list[int], SKILLS] = column(
        "Dice for each characteristic", 0, 6, headers=("combat", "deftness", "speech")
    )
    resistance: int = column("The strongest riposte that does no harm", 0, 12)
    life: int = column("Life points", 1, 30)
    name: str


class Size:
    name: str
    cards: int = column("Panorama cards in the location, without card A", 1, PANORAMA)
    copies: int = column("How common it is", 0, MOST_COPIES)


class Face:
    """A panorama card's front. It takes effect when read, or if it has shields, when passed."""

    sort: Sort = column("What kind of card it is")
    copies: int = column("How common it is within its sort", 0, MOST_COPIES)
    skill: Skill = column("The characteristic that its test uses")
    normal: int = column("Normal shields, the leftmost stack", 0, 20)
    skulls: int = column("Skull shields, the next stack", 0, 20)
    clocks: int = column("Time shields, the next", 0, 7)
    hearts: int = column("Heart shields, the rightmost", 0, 7)
    locked: bool = column("It cannot be left until its test is passed")
    time: int = column("TU that the team gains, or if negative loses", -20, 20)
    life: int = column("Life that each host on it gains, or if negative loses", -30, 30)
    lost_actions: int = column("Actions that each agent on it loses", 0, 20)
    fails: bool = column("It ends the run")
    shields: int  # Derived: all its stacks together.
    effort: float  # Derived: the TU that its test takes a whole team of average hosts.
    name: str


class Pile:
    """Derived: a table's rows, each as often as it has copies, to draw one from."""

    count: int
    rows: Annotated[list[int], MOST_COPIES]


class Rules(BaseRules):
    two_player_hosts: int = printed(4, "Hosts that two players run between them", 3, MOST_AGENTS)
    red_cost: int = printed(2, "Extra TU for leaving a location with a red name", 0, 10)
    time_dead: int = printed(7, "TU for which a dead host is out", 1, TIME_TRACK)
    action_dice: int = printed(6, "The most dice in one roll", 1, 12)
    beacon_run: int = printed(3, "The run in which beacons work", 1, MOST_RUNS)

    beacon_shows_sealed: bool = ruling(
        False, "A beacon also shows the sealed cards that the team could open"
    )
    beacon_shows_marked: bool = ruling(
        False, "A beacon also shows compulsory and now-or-never cards"
    )
    beacon_works_later: bool = ruling(False, "An unused beacon also works in later runs")
    beacon_binds: bool = ruling(False, "A team that has used a beacon must enter the location")
    dice_sequence: int = ruling(
        0, "Another number replays the same game with other dice from the beacons' run on", 0, 1000
    )

    beacons: int = stand_in(3, "Beacons, of which the letter gives several. 0 is none", 0, 20)
    time: int = stand_in(30, "TU for each run", 2, TIME_TRACK)
    bonus_time: int = stand_in(0, "More TU for the beacons' run, to weigh them against", 0, 30)
    max_runs: int = stand_in(5, "Runs after which the team gives up", 1, MOST_RUNS)
    recall: float = stand_in(0.85, "The chance of remembering a card until the next run", 0, 1)
    briefed: float = stand_in(0.0, "The chance of knowing a card before the first run", 0, 1)

    action_die: Annotated[list[ActionSide], SIDES] = stand_in(
        DATA / "action-die-stand-in.csv", "The action die: a fan's count of hits, our own of skulls"
    )
    captain_die: Annotated[list[CaptainSide], SIDES] = stand_in(
        DATA / "captain-die-stand-in.csv", "The Time Captain die. The rulebook says only 1 to 3"
    )
    hosts: Annotated[list[Host], MOST_HOSTS] = stand_in(
        DATA / "hosts-stand-in.csv", "The hosts to choose from"
    )
    hosts_count: int
    sizes: Annotated[list[Size], PANORAMA] = stand_in(
        DATA / "sizes-stand-in.csv", "Sizes of location, after a fan's index of one mission"
    )
    sizes_count: int
    cards: Annotated[list[Face], MOST_FACES] = stand_in(
        DATA / "cards-stand-in.csv", "The tests, traps and other cards that missions are made of"
    )
    cards_count: int

    fewest_locations: int = stand_in(12, "The fewest locations in a mission", 2, MOST_PLACES)
    most_locations: int = stand_in(16, "The most locations", 2, MOST_PLACES)
    fewest_open: int = stand_in(4, "The fewest locations on the plan at first", 2, MOST_PLACES)
    most_open: int = stand_in(5, "The most on the plan at first", 2, MOST_PLACES)
    most_red: int = stand_in(2, "The most locations with red names", 0, MOST_PLACES)
    fewest_steps: int = stand_in(5, "The fewest needed steps before the final test", 0, 30)
    most_steps: int = stand_in(8, "The most needed steps", 0, 30)
    shortest_route: float = stand_in(19.5, "The fewest TU that an informed team may need", 0, 200)
    longest_route: float = stand_in(25.5, "The most TU that an informed team may need", 0, 200)
    fewest_kept: int = stand_in(1, "The fewest items that carry over between runs", 0, 30)
    most_kept: int = stand_in(3, "The most items that carry over", 0, 30)
    tokens: int = stand_in(5, "State tokens in a mission", 1, MOST_TOKENS)
    riddles: int = stand_in(1, "Riddles, each solved by reading one clue card", 0, MOST_RIDDLES)
    tools: int = stand_in(3, "Items that add a die to one characteristic", 0, MOST_TOOLS)
    sealed_share: float = stand_in(0.2, "The share of cards behind a token or riddle", 0, 0.5)
    useful_share: float = stand_in(0.25, "The share of cards that help without a test", 0.01, 1)
    test_share: float = stand_in(0.3, "The share of cards that are tests with a reward", 0, 1)
    trap_share: float = stand_in(0.2, "The share of cards that are traps. The rest are empty", 0, 1)
    compulsory_share: float = stand_in(0.1, "The share of locations with a compulsory card", 0, 1)
    fleeting_share: float = stand_in(0.1, "The share of locations with a now-or-never card", 0, 1)

    # Derived.
    agents: int
    usual_journey: float
    usual_size: float  # Of a location, without its sealed cards.
    tools_for: Annotated[list[int], SKILLS]
    size_pile: Pile
    piles: Annotated[list[Pile], SORTS]
