"""The components in words."""

from sim.games.mombasa.markers import ledger_diamonds, resale_premium
from sim.games.mombasa.rules import (
    COMPANIES,
    FIRST_STARTING,
    FIRST_TILE,
    GOODS,
    Ability,
    Borders,
    Kind,
    Pile,
    Reward,
    Rules,
    Scale,
    Tier,
    Tile,
)
from sim.games.mombasa.state import Space, is_cooked
from sim.kernel.bits import members, set_of

COMPANY = "Mombasa", "Cape Town", "Saint-Louis", "Cairo"
KIND = [kind.name.lower() for kind in Kind]
ABILITIES = {
    Ability.EXPANSION: "1 / 2 more expansion points",
    Ability.MARKERS: "1 / 2 more markers",
    Ability.BANANAS: "cards at 1 less in bananas / in any goods",
    Ability.COTTON: "cards at 1 less in cotton / 1 more on each cotton",
    Ability.LEDGER: "spaces for book points and diamonds",
    Ability.MARKET: "spaces for diamonds and a card",
    Ability.RESALE: "spaces to discard a card / a coffee",
    Ability.LOBBY: "spaces for steps on 2 / 3 other tracks",
}


def pounds(count: int) -> str:
    return f"£{count}"


def amounts(**counts: int) -> str:
    """Such as "1 step and 2 book points". Zeros are left out, unless there is just one thing."""
    parts = [
        f"{count} {thing.replace('_', ' ')}{'' if count == 1 else 's'}"
        for thing, count in counts.items()
        if count or len(counts) == 1
    ]
    return " and ".join(parts) or "nothing"


def reward(gains: Reward, cash: int, posts: int = 0, steps: int = 0) -> str:
    rest = amounts(step=steps, diamond=gains.diamonds, book_point=gains.points, removal=posts)
    return rest if not cash else pounds(cash) if rest == "nothing" else f"{pounds(cash)} and {rest}"


def card(rules: Rules, number: int) -> str:
    own = rules.cards[number]
    if number >= FIRST_TILE:
        return f"the {KIND[own.kind]} tile"
    notes = [] if own.pile == Pile.START else [str(own.name)]
    if own.mines_of < COMPANIES:
        notes.append(f"{COMPANY[own.mines_of]} mines")
    if own.pounds:
        notes.append(pounds(own.pounds))
    if own.share < COMPANIES:
        notes.append(f"{COMPANY[own.share]} share")
    face = KIND[own.kind] + (f" {own.strength}" if own.strength else "")
    return f"{face} [{', '.join(notes)}]" if notes else face


def cards(rules: Rules, numbers: int) -> str:
    return ", ".join(card(rules, number) for number in members(numbers)) or "nothing"


def book(rules: Rules, number: int) -> str:
    own = rules.books[number]
    if is_cooked(number):
        letter = "ABC"[own.letter]
        return f"{own.name} [{letter}: pay {pounds(own.cost)}, scores {pounds(own.bonus)}]"
    wanted = [*zip(own.demands, KIND, strict=False), (own.any_good, "of any good")]
    wanted.append((own.staff, "merchant or other bookkeeper"))
    demands = " and ".join(f"{count} {what}" for count, what in wanted if count) or "nothing"
    gains = [reward(own, own.pounds, own.posts)]
    if own.sells < GOODS:
        gains = [f"£1 a {KIND[own.sells]} less £1", *(gain for gain in gains if gain != "nothing")]
    return f"{own.name} [{demands}: {' and '.join(gains)}]"


def starting_tile(rules: Rules, number: int) -> str:
    tile = rules.starting_tiles[number]
    start = [f"{steps} on {COMPANY[n]}" for n, steps in enumerate(tile.steps) if steps]
    start += [amounts(diamond=tile.head_start_diamonds)] if tile.head_start_diamonds else []
    return (
        f"{book(rules, FIRST_STARTING + number)} with {' and '.join(start) or 'no head start'}, "
        f"resting {cards(rules, set_of(row - 1 for row in tile.resting))}"
    )


def region(rules: Rules, number: int) -> str:
    own = rules.regions[number]
    mines = f", {amounts(mine=own.mines)}" if own.mines else ""
    return f"{own.name} [{reward(own, own.pounds, steps=own.steps)}{mines}]"


def borders(rules: Rules, own: Borders, but: int = 0) -> str:
    """A region over a double line is in brackets."""
    near = [str(rules.regions[n].name) for n in members(own.single & ~but)]
    far = [f"({rules.regions[n].name})" for n in members(own.double & ~own.single & ~but)]
    return " ".join(near + far) or "nothing"


def tier(own: Tier) -> str:
    track = f", on {COMPANY[own.company]}" if own.steps else ""
    return f"{own.needs}+: {reward(own, own.pounds, own.posts, own.steps)}{track}"


def track(rules: Rules, side: int) -> str:
    own = rules.tracks[side]
    tolls = [
        f"{pounds(toll)} for {at}" for at, toll in zip(own.toll_at, own.toll, strict=True) if at
    ]
    shares = " ".join(str(at) for at in own.share_at if at)
    return (
        f"Track {own.name}, to {own.length}: shares at {shares}; "
        f"tolls {', '.join(tolls) or 'none'}; at {own.special_at[0]} / {own.special_at[1]}, "
        f"{pounds(own.special[0])} / {pounds(own.special[1])} and {ABILITIES[Ability(own.ability)]}"
    )


def track_offer(rules: Rules, side: int, company: int, level: int, option: int) -> str:
    own = rules.tracks[side]
    fee = f", for {pounds(own.fee[level - 1])}" if own.fee[level - 1] else ""
    match own.ability:
        case Ability.LEDGER:
            return amounts(book_point=option, diamond=ledger_diamonds(level, option)) + fee
        case Ability.MARKET:
            return f"{amounts(diamond=level)} and a card for cash{' less £1' * int(level - 1)}{fee}"
        case Ability.RESALE:
            what = "a coffee" if level == 2 else "a card"
            return f"discard {what} for its crates and {pounds(resale_premium(rules, level))}{fee}"
    others = [name for n, name in enumerate(COMPANY) if n not in (company, option)]
    return f"{amounts(step=rules.lobby_steps)} on each of {', '.join(others)}{fee}"


def bonus_space(space: int) -> str:
    if space >= Space.TRACK:
        company, level = divmod(space - Space.TRACK, 2)
        return f"{COMPANY[company]}'s space {level + 1}"
    if space >= Space.TILE:
        return f"the {Tile(space - Space.TILE).name.lower()} tile"
    if space >= Space.MAJORITY:
        return f"the {KIND[space - Space.MAJORITY]} majority"
    return f"the {Space(space).name.lower().replace('_', ' ')} space"


def scale(own: Scale) -> str:
    rises = [at for at in range(1, own.length + 1) if own.value[at] > own.value[at - 1]]
    return ", ".join(f"{pounds(own.value[at])} at {at}" for at in rises)


def fixtures(rules: Rules) -> list[str]:
    """What is printed on the boards."""
    count = rules.regions_count
    regions = [
        f"{region(rules, n)} by {borders(rules, rules.region_borders[n])}" for n in range(count)
    ]
    spaces = enumerate(rules.book_track[: rules.book_track_count], 1)
    barred = " ".join(str(at) for at, space in spaces if not space.takes_a) or "none"
    return [
        *(f"Map: {'; '.join(regions[first : first + 4])}" for first in range(0, count, 4)),
        *(
            f"Majority in {KIND[kind]}: {'; '.join(map(tier, rules.tiers[kind]))}"
            for kind in range(Kind.BOOKKEEPER + rules.bookkeeper_majority)
        ),
        f"Diamond track: {scale(rules.diamond_scale)}; a slot at {rules.diamond_slot_at}",
        f"Book track: {scale(rules.book_scale)}; a slot at {rules.book_slot_at}; no A on {barred}",
    ]
