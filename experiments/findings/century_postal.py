"""Century by post: tied bids and the fifth seat, the turn cap, and what a referee must rule on."""

from .page import (
    FRESH_SEED,
    Case,
    Page,
    percents,
)

OFTEN, SELDOM = "often ties", "seldom ties"
DEALT = {False: "tied cards stay", True: "tied cards are dealt"}
LONGER = 18  # A turn cap.
BIDDING = ["shading", "whim", "fussiness", "blind", "raising", "yielding", "thrift"]
CARDS = ["M11 YY→RR", "M14 YYY→RRR", "M22 RR→GG", "M26 RRR→GGG", "M36 YYG→BB"]
READINGS = {  # Between them, they change every other ruling that applies with five players.
    "No coins, and two more": {
        "coins": False,
        "empty_deck": "keep_burning",
        "cubes_score": "not_at_cap",
    },
    "Shared wins, and six more": {
        "tie": "shared",
        "cards_slide": True,
        "limit_applies": "after_each_gain",
        "rest_recovers_play": False,
        "empty_deck": "reshuffle_burned",
        "pot_includes_new_payments": True,
        "cubes_score": "never",
    },
    "Level scores go to the highest seat": {"tie": "highest_seat"},
}


def write(page: Page) -> str:
    ties = page.run("century-postal-ties", seed=FRESH_SEED)
    checks = page.run("century-postal-checks", games=4000)
    five = {"players": 5, "trace": 0}
    both = {"sweep": {"tied_card_is_dealt": "false,true"}}
    learned = page.run("century-postal", bots="learned", games=4000, **five, **both)
    tuned = {dealt: tuned_table(page, dealt) for dealt in DEALT}
    readings = {
        name: page.run("century-postal-ties", rules=rules, games=5000)
        for name, rules in READINGS.items()
    }
    fewer = page.run(
        "century-postal-seats",
        rules={"tied_card_is_dealt": False},
        sweep={"players": "3,4"},
        games=8000,
    )
    bidding = page.run("century-postal-bidding", games=5000)
    caps = page.run("century-postal-cap", players=5, sweep={"turn_cap": f"15,{LONGER}"}, games=1000)
    cards = page.worth(
        "century-postal", bots="default", players=5, only="+".join(CARDS), games=3000
    )

    for name, group in dict(
        ties=ties,
        checks=checks,
        learned=learned,
        tuned=tuned,
        fewer=fewer,
        caps=caps,
        bidding=bidding,
        **readings,
    ).items():
        for key, case in group.items():
            print(
                name,
                key,
                percents(case.seats),
                case.mean("tied_cards"),
                case.mean("capped"),
                case.mean("level"),
                case.bot() if name == "bidding" else "",
                case.has_learned,
            )
    print(cards.items, *page.commands, sep="\n")
    raise SystemExit


def tuned_table(page: Page, dealt: bool) -> Case:
    """Give a table of bots whose bidding was tuned as a best reply to the usual bot's."""
    options = {"players": 5, "rules": {"tied_card_is_dealt": dealt}}
    bot = page.tune(
        "century-postal", bots="default", vary=BIDDING, games=2000, trials=40, **options
    )
    return page.run("century-postal", bots=bot, games=5000, trace=0, **options)[()]
