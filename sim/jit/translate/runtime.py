"""The functions that translated code calls. `lowering` compiles them as they stand.

A list is a pointer and a `room`. A negative room is a list of that fixed length, and the pointer
leads to its items. A positive one is a pile with that much room, which starts with its size. A room
of 0 is a list in the heap: its size, the address of its items, and how many would fit there.
"""

from typing import Any

import numpy as np

from sim.jit.translate.heap import (
    CALLS,
    END,
    ENTRIES,
    ENTRY_WORDS,
    FREE,
    HALT,
    IS_DUE,
    LOG,
    PLACES,
    QUEUE,
    TABLE,
    TOP,
)
from sim.jit.translate.primitives import (
    as_pointer,
    at,
    clear_words,
    compare_bytes,
    copy_words,
    find_bytes,
    floored,
    fmod,
    own_heap,
    pointer_word,
    require_error,
    require_fraction,
    require_memory,
    require_room,
    require_shared,
    shifted_down,
    text_table,
    to_int,
    with_sign,
    wrapping_plus,
    wrapping_times,
)
from sim.kernel import chance
from sim.records import texts

STEP, FIRST_FACTOR, SECOND_FACTOR = (
    int(np.uint64(number).astype(np.int64))
    for number in (chance.STEP, chance.FIRST_FACTOR, chance.SECOND_FACTOR)
)
SIZE, ITEMS, CAPACITY, HEADER_WORDS, FIRST_CAPACITY = 0, 1, 2, 3, 16
LAST_BIT = 2.0**-53  # Of a float that is just under 1.
IS_MARK = 32  # Added to a height.
TEXT_PLACES, HASH_BITS = texts.PLACES, texts.HASH_BITS
Pointer = Any


def begin() -> Pointer:
    heap = own_heap()
    require_error(pointer_word(heap))
    if heap[ENTRIES]:  # The last call bailed out.
        forget(heap)
    heap[TOP], heap[IS_DUE], heap[QUEUE], heap[HALT] = FREE, 0, 0, 0
    heap[CALLS] += 1
    return heap


def allocate(heap: Pointer, words: int) -> Pointer:
    top = heap[TOP]
    require_memory(words <= heap[END] - top)
    heap[TOP] = top + words
    return at(heap, top)


def zeros(heap: Pointer, words: int) -> Pointer:
    start = allocate(heap, words)
    clear_words(start, words)
    return start


def new_list(heap: Pointer, size: int, width: int) -> Pointer:
    capacity = size if size > FIRST_CAPACITY else FIRST_CAPACITY
    items = allocate(heap, HEADER_WORDS + capacity * width)
    items[SIZE], items[CAPACITY] = size, capacity
    items[ITEMS] = pointer_word(at(items, HEADER_WORDS))
    return items


def resize(heap: Pointer, items: Pointer, room: int, size: int, width: int, of_values: int) -> None:
    """Set a list's size. Only a commit clears a record that left a pile, as it may have a name."""
    if room < 0:
        require_room(size == -room)
        return
    if room == 0:
        if size > items[CAPACITY]:
            grow(heap, items, size, width)
    else:
        require_room(size <= room)
        if not of_values:
            heap[IS_DUE] = 1
        elif size < items[SIZE]:
            clear_words(at(items, 1 + size * width), (items[SIZE] - size) * width)
    items[SIZE] = size


def grow(heap: Pointer, items: Pointer, size: int, width: int) -> None:
    require_memory(size < heap[END])
    larger = allocate(heap, 2 * size * width)
    copy_words(larger, as_pointer(items[ITEMS]), items[SIZE] * width)
    items[ITEMS], items[CAPACITY] = pointer_word(larger), 2 * size


def key_of(pointer: Pointer, height: int) -> int:
    return pointer_word(pointer) << 3 | height  # type: ignore[no-any-return]


def entry_for(heap: Pointer, key: int) -> int:
    """Find where a key is in the table, or where it would go."""
    place: int = shifted_down(wrapping_times(key, STEP), 32) & (PLACES - 1)
    while heap[TABLE + place * ENTRY_WORDS] != 0 and heap[TABLE + place * ENTRY_WORDS] != key:
        place = (place + 1) & (PLACES - 1)
    return TABLE + place * ENTRY_WORDS


def take(heap: Pointer, entry: int, key: int) -> None:
    require_memory(heap[ENTRIES] < PLACES // 2)
    heap[entry], heap[LOG + heap[ENTRIES]] = key, entry
    heap[ENTRIES] += 1


def forward(heap: Pointer, field: Pointer, height: int, target: Pointer, room: int) -> None:
    key = key_of(field, height)
    entry = entry_for(heap, key)
    if heap[entry] == 0:
        take(heap, entry, key)
    heap[entry + 1], heap[entry + 2], heap[IS_DUE] = pointer_word(target), room, 1


def resolve(heap: Pointer, field: Pointer, height: int, room: int) -> tuple[Pointer, int]:
    if heap[ENTRIES]:
        entry = entry_for(heap, key_of(field, height))
        if heap[entry]:
            return as_pointer(heap[entry + 1]), heap[entry + 2]
    return field, room


def mark(heap: Pointer, pointer: Pointer, height: int) -> None:
    key = key_of(pointer, height + IS_MARK)
    entry = entry_for(heap, key)
    require_shared(heap[entry] == 0)
    take(heap, entry, key)


def has_forwards(heap: Pointer) -> int:
    return heap[IS_DUE]  # type: ignore[no-any-return]


def queued(heap: Pointer, field: Pointer, words: int) -> Pointer:
    """Give zeroed words, which `finish` will copy into the field."""
    note = zeros(heap, 3 + words)
    note[0], note[1], note[2] = heap[QUEUE], pointer_word(field), words
    heap[QUEUE] = pointer_word(note)
    return at(note, 3)


def finish(heap: Pointer) -> None:
    while heap[QUEUE]:
        note = as_pointer(heap[QUEUE])
        copy_words(as_pointer(note[1]), at(note, 3), note[2])
        heap[QUEUE] = note[0]
    forget(heap)


def forget(heap: Pointer) -> None:
    while heap[ENTRIES]:
        heap[ENTRIES] -= 1
        heap[heap[LOG + heap[ENTRIES]]] = 0


def next_bits(rng: Pointer) -> int:
    bits: int = rng[1]
    require_error(bits)  # Or it never started, or this is one draw in 2**64.
    rng[0] = wrapping_plus(rng[0], STEP)
    z = wrapping_times(rng[0] ^ shifted_down(rng[0], 30), FIRST_FACTOR)
    z = wrapping_times(z ^ shifted_down(z, 27), SECOND_FACTOR)
    rng[1] = z ^ shifted_down(z, 31)
    return bits


def below(rng: Pointer, n: int) -> int:
    require_error((n > 0) & (n <= 1 << 32))
    return shifted_down(wrapping_times(shifted_down(next_bits(rng), 32), n), 32)  # type: ignore[no-any-return]


def uniform(rng: Pointer) -> float:
    return shifted_down(next_bits(rng), 11) * LAST_BIT  # type: ignore[no-any-return]


def exactly_whole(number: float) -> int:
    whole: int = to_int(number)
    require_fraction(whole == number)
    return whole


def float_remainder(one: float, other: float) -> float:
    """Give Python's `%`, whose result has the sign of `other`. C's has the sign of `one`."""
    rest: float = fmod(one, other)
    if rest == 0:
        return with_sign(0.0, other)  # type: ignore[no-any-return]
    return rest if (rest < 0) == (other < 0) else rest + other


def float_quotient(one: float, other: float) -> float:
    """Give Python's `//`. The division is of a whole multiple, so it is off only by rounding."""
    rest = fmod(one, other)
    times = (one - rest) / other
    if rest != 0 and (rest < 0) != (other < 0):
        times -= 1
    if times == 0:
        return with_sign(0.0, one / other)  # type: ignore[no-any-return]
    whole: float = floored(times)
    return whole + 1 if times - whole > 0.5 else whole


def bytes_of(word: int) -> int:
    """Give the address of a text that is not empty."""
    table, place = text_table(), word & (TEXT_PLACES - 1)
    while table[2 * place] != word:
        require_error(table[2 * place])
        place = (place + 1) & (TEXT_PLACES - 1)
    return table[2 * place + 1]  # type: ignore[no-any-return]


def text_order(one: int, other: int) -> int:
    """Give a number that is below 0 if `one` sorts first, and 0 if the texts are equal."""
    if one >> HASH_BITS != other >> HASH_BITS or one == other:
        return one - other
    return compare_bytes(bytes_of(one), bytes_of(other))  # type: ignore[no-any-return]


def text_find(text: int, part: int) -> int:
    """Give the place of `part` in a text, in bytes, or -1."""
    if part == 0 or text == 0:
        return 0 if part == 0 else -1
    start = bytes_of(text)
    hit: int = find_bytes(start, bytes_of(part))
    return hit - start if hit else -1
