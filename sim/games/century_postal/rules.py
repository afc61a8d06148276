"""The postal rules' numbers, and our readings of what they leave open."""

from enum import IntEnum
from pathlib import Path
from typing import Annotated

from sim.games.century.derive import derive as derive_cards
from sim.games.century.rules import MOST_MERCHANTS, SEATS, SharedRules, StartingCubes
from sim.kernel import InputError, PerSeat, printed, ruling

DATA = Path(__file__).parent / "data"
HIGHEST_BID, LONGEST = 10, 200


class LimitApplies(IntEnum):
    AFTER_CLAIM = 0
    AFTER_EACH_GAIN = 1


class EmptyDeck(IntEnum):
    ROW_SHRINKS = 0
    RESHUFFLE_BURNED = 1
    KEEP_BURNING = 2


class CubesScore(IntEnum):
    ALWAYS = 0
    NOT_AT_CAP = 1
    NEVER = 2


class Tie(IntEnum):
    LAST_IN_CLAIM_ORDER = 0
    SHARED = 1
    HIGHEST_SEAT = 2


class Rules(SharedRules):
    starting_cubes: Annotated[list[StartingCubes], SEATS] = printed(
        DATA / "starting-cubes.csv", "Each seat's first caravan"
    )
    min_bid: int = printed(2, "The lowest bid for a merchant card", 1, HIGHEST_BID)
    max_bid: int = printed(5, "The highest bid for a merchant card", 1, HIGHEST_BID)
    unspecified_price: int = printed(1, "What an unspecified card costs", 0, HIGHEST_BID)
    min_pot_bid: int = printed(1, "The lowest bid for the Spice Pot", 1, 50)
    max_pot_bid: int = printed(5, "The highest bid for the Spice Pot", 1, 50)
    first_rest_fee: int = printed(1, "What a player's first paid Rest costs", 0, 50)
    rest_fee_rise: int = printed(1, "How much more each further paid Rest costs", 0, 50)
    turn_cap: int = printed(15, "The most turns that a game lasts", 1, LONGEST)
    extra_turns_with_four: int = printed(1, "Turns added to that with four players", 0, 10)

    nmr_rate: PerSeat[float] = printed(0.0, "The chance that a turn's orders never arrive", 0, 1)
    missed_turn: PerSeat[int] = printed(
        0, "A turn whose orders are sure not to arrive. 0 is none", 0, LONGEST
    )
    gift: PerSeat[int] = printed(
        0,
        "To measure a merchant card: its row in the table, to win it in turn 1 in place of "
        "bidding. With -1 the seat wins nothing in turn 1, and with 0 it bids as usual",
        -1,
        MOST_MERCHANTS,
    )
    gift_price: int = printed(0, "What the card that gift names costs", 0, HIGHEST_BID)

    coins: bool = ruling(True, "Gold and silver are used, though the postal rules never name them")
    cards_slide: bool = ruling(
        False, "Point cards slide left after each claim, so that one turn may award several gold"
    )
    limit_applies: LimitApplies = ruling(
        LimitApplies.AFTER_CLAIM,
        "The caravan is cut to its limit once a turn, or also after the pot and after the Play",
    )
    rest_recovers_play: bool = ruling(True, "A Rest takes back the card played in the same turn")
    tied_card_is_dealt: bool = ruling(
        False, "A card left unsold by a tie may be handed out as an unspecified card"
    )
    empty_deck: EmptyDeck = ruling(
        EmptyDeck.ROW_SHRINKS,
        "In a turn with no merchant deck, burning stops, or burned cards come back, or it goes on",
    )
    pot_includes_new_payments: bool = ruling(
        False, "The pot's winner also gets the cubes paid in the turn in which it is handed over"
    )
    cards_to_end_with_few: int = ruling(
        5, "Point cards that end a game of three. Face to face it takes 6", 1, 12
    )
    cubes_score: CubesScore = ruling(
        CubesScore.ALWAYS, "When cubes left on a caravan score, as they do face to face"
    )
    tie: Tie = ruling(Tie.LAST_IN_CLAIM_ORDER, "Who wins a tie on the final score")

    last_turn: int  # Derived.


def derive(rules: Rules) -> None:
    derive_cards(rules)
    rules.last_turn = rules.turn_cap + rules.extra_turns_with_four * (rules.players == 4)
    for bid in ("bid", "pot_bid"):
        low, high = getattr(rules, f"min_{bid}"), getattr(rules, f"max_{bid}")
        if low > high:
            raise InputError(f"min_{bid} is {low}, which is above max_{bid}, {high}")
