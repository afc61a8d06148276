"""What follows from the component tables. This is ordinary Python, run once for a set of rules."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any, get_type_hints

import numpy as np

from sim.games.mombasa.rules import (
    COLUMNS,
    COMPANIES,
    COMPANY_NAMES,
    FIRST_COOKED,
    FIRST_STARTING,
    FIRST_TILE,
    GOODS,
    LETTERS,
    PILES,
    PLACES,
    ROWS,
    TIERS,
    Ability,
    Book,
    Borders,
    Company,
    Entry,
    Good,
    Kind,
    Letter,
    Pile,
    Rules,
    Scale,
    Tile,
    Track,
)
from sim.games.mombasa.state import tally_for
from sim.kernel import InputError, copy_record
from sim.kernel.bits import only, set_of


def derive(rules: Rules) -> None:
    sort_cards(rules)
    sort_books(rules)
    draw_map(rules)
    mark_tracks(rules)
    check_starting_tiles(rules)
    list_tiers(rules)
    rules.surcharge[:] = [rules.surcharges[n % ROWS].crates[n // ROWS] for n in range(PLACES)]
    rules.markers_each = rules.markers_for_two if rules.players == 2 else rules.markers


def require(is_so: object, message: str) -> None:
    if not is_so:
        raise InputError(message)


def require_rows(table: str, rows: Sequence[Any], names: Sequence[str]) -> None:
    found = [str(row.name).lower() for row in rows]
    require(found == list(names), f"{table} needs these rows, in this order: {', '.join(names)}")


def sort_cards(rules: Rules) -> None:
    require(rules.cards_count <= FIRST_TILE, f"cards may have at most {FIRST_TILE} rows")
    require_rows("bonus_tiles", rules.bonus_tiles, [tile.name.lower() for tile in Tile])
    tiles = [FIRST_TILE + tile for tile in Tile if tile != Tile.GOODS]
    for number in tiles:
        card, tile = rules.cards[number], Tile(number - FIRST_TILE)
        card.kind, card.strength = Kind[tile.name], rules.bonus_tiles[tile].strength
        card.share = card.mines_of = Company.NONE
    listed = range(rules.cards_count)
    for number in [*listed, *tiles]:
        card = rules.cards[number]
        rules.of_kind[card.kind] |= only(number)
        if card.kind != Kind.SHARE:
            is_counted = card.kind in (Kind.BOOKKEEPER, Kind.MERCHANT)
            require(is_counted or card.strength, f'cards: "{card.name}" needs a strength')
            card.tally = tally_for(card.kind, 1 if is_counted else card.strength)
    piles = [[n for n in listed if rules.cards[n].pile == pile] for pile in Pile]
    rules.in_pile[:] = [set_of(pile) for pile in piles[:PILES]]
    require(len(piles[Pile.SEAT]) >= rules.players, 'cards needs a "seat" card for each player')
    for seat in range(rules.players):
        rules.starting_hand[seat] = set_of([*piles[Pile.START], piles[Pile.SEAT][seat]])


def sort_books(rules: Rules) -> None:
    require(rules.books_count <= FIRST_COOKED, f"books may have at most {FIRST_COOKED} rows")
    in_play = list(range(rules.books_count))
    for number, tile in enumerate(rules.cooked, FIRST_COOKED):
        book = rules.books[number]
        book.name, book.letter, book.sells = tile.name, tile.letter, Good.NONE
        book.cost, book.bonus = tile.cost, tile.bonus
        in_play += [number] * rules.cooked_books
    for number, start in enumerate(rules.starting_tiles[: rules.starting_tiles_count]):
        copy_entry(rules.books[FIRST_STARTING + number], start)
    for book in rules.books:
        book.tally = sum(tally_for(kind, units) for kind, units in enumerate(book.demands))
    for letter in range(LETTERS):
        own = [number for number in in_play if rules.books[number].letter == letter]
        room = len(rules.lettered[letter])
        require(
            len(own) <= room, f"books may have at most {room} of a letter, Cooked ones included"
        )
        rules.lettered[letter][: len(own)] = own
        rules.supply[letter] = set_of(range(len(own)))


def copy_entry(book: Book, start: Entry) -> None:
    for field in ("name", *get_type_hints(Entry)):
        setattr(book, field, getattr(start, field))
    book.letter = Letter.A


def add_border(borders: Borders, region: int, lines: int) -> None:
    borders.single |= only(region) if lines == 1 else 0
    borders.double |= only(region) if lines == 2 else 0


def draw_map(rules: Rules) -> None:
    for border in rules.borders[: rules.borders_count]:
        one, other = (row - 1 for row in border.between)
        require(
            one != other and max(one, other) < rules.regions_count,
            f'borders: "{border.name}" must join two of the {rules.regions_count} regions',
        )
        add_border(rules.region_borders[one], other, border.lines)
        add_border(rules.region_borders[other], one, border.lines)
    for number, region in enumerate(rules.regions[: rules.regions_count]):
        for borders, lines in zip(rules.base_borders, region.to_base, strict=True):
            add_border(borders, number, lines)
    for name, borders in zip(COMPANY_NAMES, rules.base_borders, strict=True):
        require(borders.single | borders.double, f"regions: none borders the base {name}")
    columns = [f"{name}_{n + 1}" for name in COMPANY_NAMES for n in range(COLUMNS)]
    require_rows("bases", rules.bases, columns)
    for number, column in enumerate(rules.bases):
        column.shown[:] = [0, *accumulate(column.coins)]
        rules.top_value[number // COLUMNS] += column.shown[-1]


def mark_scale(scale: Scale, length: int, marks: Mapping[int, int], place: str) -> None:
    """`marks` are the values that are printed, by their spaces."""
    spaces, values = zip(*sorted({0: 0, **marks}.items()), strict=True)
    require(spaces[-1] <= length, f"{place} has something at {spaces[-1]}, past its last space")
    require(list(values) == sorted(values), f"{place} must not fall in value")
    every = np.arange(len(scale.value))
    scale.length = length
    scale.value[:] = [values[at - 1] for at in np.searchsorted(spaces, every, "right")]
    scale.pro_rata[:] = np.interp(every, spaces, values).round(6).tolist()


def mark_tracks(rules: Rules) -> None:
    for name, scale, spaces in (
        ("book_track", rules.book_scale, rules.book_track[: rules.book_track_count]),
        ("diamond_track", rules.diamond_scale, rules.diamond_track[: rules.diamond_track_count]),
    ):
        marks = {at: space.value for at, space in enumerate(spaces, 1) if space.value}
        mark_scale(scale, len(spaces), marks, name)
    require_rows("tracks", rules.tracks, [letter + side for letter in "abcd" for side in "12"])
    abilities = {track.ability for track in rules.tracks}
    require(len(abilities) == len(Ability), "tracks: each side needs an ability of its own")
    for track in rules.tracks:
        mark_company_track(track, f'tracks: "{track.name}"')


def mark_company_track(track: Track, place: str) -> None:
    shares = {at: count for count, at in enumerate(track.share_at, 1) if at}
    mark_scale(track.shares, track.length, shares, place)
    require(
        track.special_at[0] < track.special_at[1], f"{place} has its special spaces out of order"
    )
    mark_scale(track.levels, track.length, dict(zip(track.special_at, (1, 2), strict=True)), place)
    tolls = [(at, toll) for at, toll in zip(track.toll_at, track.toll, strict=True) if at and toll]
    for space in range(track.length + 1):
        track.tolls[space] = sum(toll for at, toll in tolls if at <= space)
        track.free_until[space] = min([track.length, *(at - 1 for at, _ in tolls if at > space)])


def check_starting_tiles(rules: Rules) -> None:
    needed = rules.players * (1 if rules.first_game else 2)
    require(rules.starting_tiles_count >= needed, f"starting_tiles needs at least {needed} rows")
    cards = enumerate(rules.cards[: rules.cards_count])
    rows = {number + 1 for number, card in cards if card.pile == Pile.START}
    clear = min(min(track.free_until[0], track.special_at[0] - 1) for track in rules.tracks)
    for tile in rules.starting_tiles[: rules.starting_tiles_count]:
        place = f'starting_tiles: "{tile.name}"'
        require(len(rows & set(tile.resting)) == 3, f"{place} must rest 3 different starting cards")
        require(
            max(tile.steps) <= clear and tile.head_start_diamonds <= rules.diamond_track_count,
            f"{place} has a head start that reaches a toll or a special space, or leaves a track",
        )


def list_tiers(rules: Rules) -> None:
    kinds = [kind.name.lower() for kind in Kind][: GOODS + 1]
    names = [f"{kind}_{tier + 1}" for kind in kinds for tier in range(TIERS)]
    require_rows("majorities", rules.majorities, names)
    for number, tier in enumerate([*rules.majorities, *rules.bookkeeper_tiers]):
        require(tier.company < COMPANIES or not tier.steps, f'"{tier.name}" needs a company')
        tiers, at = rules.tiers[number // TIERS], number % TIERS
        is_higher = at == 0 or tier.needs > tiers[at - 1].needs
        require(is_higher, f'"{tier.name}" must need more than the tier before it')
        copy_record(tiers[at], tier)
