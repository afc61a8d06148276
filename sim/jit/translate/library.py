"""Python's own functions and methods, in the plain Python that the translator takes.

It is translated anew for each kind of item, and never run. It rests on `len`, `[]`, `append`, and
the few functions at the top, which the translator supplies. Any `raise` bails out.
"""

import math
import sys
from collections.abc import Iterator
from typing import Any

MISSING: Any = object()
IS_COMPENSATED = sys.version_info >= (3, 12)  # As `sum` of floats is.


def resize(items: Any, length: int) -> None: ...
def flavoured(items: Any, flavour: str) -> Any: ...
def flavour_of(items: Any) -> Any: ...
def keys_of(table: Any) -> Any: ...
def values_of(table: Any) -> Any: ...
def is_same(one: Any, other: Any) -> Any: ...  # As `in` compares them.
def replace(record: Any, **changes: Any) -> Any: ...
def is_float(number: Any) -> Any: ...
def error_of_product(one: float, other: float) -> Any: ...


# Iterables.


def enumerate_(iterable: Any, start: int = 0) -> Iterator[Any]:
    for item in iterable:
        yield start, item
        start += 1


def reversed_(items: Any) -> Iterator[Any]:
    index = len(items) - 1
    while 0 <= index < len(items):
        yield items[index]
        index -= 1


def filter_(test: Any, iterable: Any) -> Iterator[Any]:
    for item in iterable:
        if item if test is None else test(item):
            yield item


def map_(function: Any, iterable: Any) -> Iterator[Any]:
    for item in iterable:
        yield function(item)


def list_(iterable: Any = ()) -> Any:
    made = []
    for item in iterable:
        made.append(item)
    return made


def tuple_(iterable: Any = ()) -> Any:
    return flavoured(list_(iterable), "tuple")


def any_(iterable: Any) -> bool:
    for item in iterable:
        if item:
            return True
    return False


def all_(iterable: Any) -> bool:
    for item in iterable:
        if not item:
            return False
    return True


def next_(iterable: Any, default: Any = MISSING) -> Any:
    for item in iterable:
        return item
    if default is MISSING:
        raise StopIteration
    return default


def sum_(iterable: Any, start: Any = 0) -> Any:
    lost = 0.0
    for item in iterable:
        total = start + item
        if IS_COMPENSATED and is_float(total):
            lost += (start - total) + item if abs(start) >= abs(item) else (item - total) + start
        start = total
    if IS_COMPENSATED and is_float(start) and lost and math.isfinite(lost):
        return start + lost
    return start


def prod(iterable: Any, *, start: Any = 1) -> Any:
    for item in iterable:
        start = start * item
    return start


def extreme(iterable: Any, is_most: bool, key: Any = None, default: Any = MISSING) -> Any:
    is_empty = True
    for item in iterable:
        worth = item if key is None else key(item)
        if is_empty:
            best, best_worth, is_empty = item, worth, False
        elif worth > best_worth if is_most else worth < best_worth:
            best, best_worth = item, worth
    if default is MISSING or not is_empty:
        return best
    return default


def sorted_(iterable: Any, *, key: Any = None, reverse: bool = False) -> Any:
    """Sort by insertion, which is stable. Bail out on a nan, whose place depends on the method."""
    items: Any = []
    keys: Any = items if key is None else []
    for item in list_(iterable) if key is not None else iterable:
        worth = item if key is None else key(item)
        if not is_same(worth, worth):
            raise ValueError
        place = len(items)
        items.append(item)
        if key is not None:
            keys.append(worth)
        while place and (keys[place - 1] < worth if reverse else worth < keys[place - 1]):
            items[place] = items[place - 1]
            if key is not None:
                keys[place] = keys[place - 1]
            place -= 1
        items[place] = item
        if key is not None:
            keys[place] = worth
    return items


# Ranges and numbers.


def range_length(start: int, stop: int, step: int) -> int:
    return max((stop - start + step - (1 if step > 0 else -1)) // step, 0)


def in_range(number: int, start: int, stop: int, step: int) -> bool:
    is_between = start <= number < stop if step > 0 else stop < number <= start
    return is_between and (number - start) % step == 0


def power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ValueError
    result = 1
    while exponent:
        result = result * base if exponent & 1 else result
        exponent >>= 1
        base = base * base if exponent else base
    return result


def abs_(number: Any) -> Any:
    return -number if number < 0 else number


def divmod_(number: Any, divisor: Any) -> Any:
    return number // divisor, number % divisor


def round_to(number: Any, digits: int) -> Any:
    """Round to some digits. Like Python, settle what looks like a tie by the exact value."""
    if not 0 <= digits <= 15:
        raise ValueError
    scale = float(10**digits)
    scaled = number * scale
    if not abs(scaled) < 2.0**52:
        raise ValueError
    error, below = error_of_product(number, scale), math.floor(scaled)
    if scaled - below == 0.5 and error:
        return (below + (error > 0)) / scale
    return round(scaled) / scale


def gcd(one: int, other: int) -> int:
    while other:
        one, other = other, one % other
    return abs(one)


def comb(n: int, k: int) -> int:
    if n < 0 or k < 0:
        raise ValueError
    result = int(k <= n)
    for taken in range(min(k, n - k)):
        result = result * (n - taken) // (taken + 1)
    return result


def factorial(n: int) -> int:
    if n < 0:
        raise ValueError
    return prod(range(1, n + 1))  # type: ignore[no-any-return]


def isqrt(n: int) -> int:
    root = int(math.sqrt(n))
    return root - (root * root > n)


def isclose(a: float, b: float, *, rel_tol: float = 1e-09, abs_tol: float = 0.0) -> bool:
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError
    gap = abs(float(a) - b)
    return a == b or (math.isfinite(gap) and gap <= max(rel_tol * max(abs(a), abs(b)), abs_tol))


def log(number: float, base: float) -> float:
    return math.log(number) / math.log(base)


def bit_length(number: int) -> int:
    number, length = abs(number), 0
    while number:
        number, length = number >> 1, length + 1
    return length


# Lists.


def find(items: Any, sought: Any) -> int:
    for index in range(len(items)):
        if is_same(items[index], sought):
            return index
    return -1


def is_among(iterable: Any, sought: Any) -> bool:
    for item in iterable:
        if is_same(item, sought):
            return True
    return False


def is_offered(moves: Any, move: Any) -> bool:
    for index in range(bound(moves.count, len(moves.move), 0, 0)):
        if moves.move[index] == move:
            return True
    return False


def row_named(rows: Any, name: str) -> Any:
    for row in rows:
        if row.name == name:
            return row
    raise KeyError


def first_difference(one: Any, other: Any) -> int:
    """Give the first index at which two lists differ, or else the length of the shorter."""
    index = 0
    while index < len(one) and index < len(other) and is_same(one[index], other[index]):
        index += 1
    return index


def lists_are_equal(one: Any, other: Any) -> bool:
    return len(one) == len(other) == first_difference(one, other)


def list_is_less(one: Any, other: Any, or_equal: bool) -> bool:
    index = first_difference(one, other)
    if index < len(one) and index < len(other):
        return one[index] <= other[index] if or_equal else one[index] < other[index]  # type: ignore[no-any-return]
    return len(one) < len(other) + or_equal


def joined(first: Any, second: Any) -> Any:
    made = list_(first)
    for item in second:
        made.append(item)
    return made


def repeated(items: Any, times: int) -> Any:
    made = []
    for _ in range(times if items else 0):
        for item in items:
            made.append(item)
    return made


def repeat_in_place(items: Any, times: int) -> None:
    set_slice(items, None, None, repeated(items, times))


def bound(index: Any, length: int, otherwise: int, lowest: int) -> int:
    """Give the index for one end of a slice. Going backwards, the `lowest` is -1."""
    if index is None:
        return otherwise
    return max(index + length, lowest) if index < 0 else min(index, length + lowest)


def get_slice(items: Any, start: Any, stop: Any, step: Any) -> Any:
    made, length = [], len(items)
    if step is None:
        indices = range(bound(start, length, 0, 0), bound(stop, length, length, 0))
    elif step > 0:
        indices = range(bound(start, length, 0, 0), bound(stop, length, length, 0), step)
    else:
        indices = range(bound(start, length, length - 1, -1), bound(stop, length, -1, -1), step)
    for index in indices:
        made.append(items[index])
    return made


def set_slice(items: Any, start: Any, stop: Any, iterable: Any) -> None:
    made = list_(iterable)
    start = bound(start, len(items), 0, 0)
    for index in range(max(bound(stop, len(items), len(items), 0), start), len(items)):
        made.append(items[index])
    resize(items, start + len(made))
    for index in range(len(made)):
        items[start + index] = made[index]


class Tuple:
    @staticmethod
    def index(items: Any, sought: Any) -> int:
        index = find(items, sought)
        if index < 0:
            raise ValueError
        return index

    @staticmethod
    def count(items: Any, sought: Any) -> int:
        count = 0
        for item in items:
            count += is_same(item, sought)
        return count


class List(Tuple):
    @staticmethod
    def append(items: Any, item: Any) -> None: ...  # The translator supplies it.

    @staticmethod
    def copy(items: Any) -> Any:
        return list_(items)

    @staticmethod
    def clear(items: Any) -> None:
        resize(items, 0)

    @staticmethod
    def extend(items: Any, more: Any) -> None:
        if isinstance(more, list):  # It may be the very same list.
            for index in range(len(more)):
                items.append(more[index])
        else:
            for item in more:
                items.append(item)

    @staticmethod
    def insert(items: Any, index: int, item: Any) -> None:
        index = bound(index, len(items), 0, 0)
        items.append(item)
        for later in range(len(items) - 1, index, -1):
            items[later] = items[later - 1]
        items[index] = item

    @staticmethod
    def pop(items: Any, index: Any = MISSING) -> Any:
        item = items[-1 if index is MISSING else index]
        if index is not MISSING:
            for later in range(index + len(items) * (index < 0) + 1, len(items)):
                items[later - 1] = items[later]
        resize(items, len(items) - 1)
        return item

    @staticmethod
    def remove(items: Any, item: Any) -> None:
        items.pop(items.index(item))

    @staticmethod
    def reverse(items: Any) -> None:
        for index in range(len(items) // 2):
            items[index], items[-1 - index] = items[-1 - index], items[index]

    @staticmethod
    def sort(items: Any, *, key: Any = None, reverse: bool = False) -> None:
        """Sort in place. As in Python, the list looks empty to its `key` meanwhile."""
        before = list_(items)
        if key is not None:
            resize(items, 0)
        after = sorted_(before, key=key, reverse=reverse)
        if key is not None and items:
            raise ValueError
        resize(items, len(after))
        for index in range(len(after)):
            items[index] = after[index]


# Sets. The translator sees to it that their order never shows.


def members(items: Any) -> Any:
    return flavoured(items, "list")


def set_(iterable: Any = ()) -> Any:
    made = flavoured([], "set")
    for item in iterable:
        made.add(item)
    return made


def sets_are_equal(one: Any, other: Any) -> bool:
    return len(one) == len(other) and Set.issubset(one, other)


def set_is_less(one: Any, other: Any, or_equal: bool) -> bool:
    return len(one) < len(other) + or_equal and Set.issubset(one, other)


def become(items: Any, other: Any) -> None:
    set_slice(members(items), None, None, members(other))


class Set:
    @staticmethod
    def add(items: Any, item: Any) -> None:
        if item not in items:
            members(items).append(item)

    @staticmethod
    def remove(items: Any, item: Any) -> None:
        members(items).remove(item)

    @staticmethod
    def discard(items: Any, item: Any) -> None:
        if item in items:
            members(items).remove(item)

    @staticmethod
    def clear(items: Any) -> None:
        resize(items, 0)

    @staticmethod
    def copy(items: Any) -> Any:
        return set(items)

    @staticmethod
    def update(items: Any, other: Any) -> None:
        for item in members(set(other)):
            items.add(item)

    @staticmethod
    def union(items: Any, other: Any) -> Any:
        return set(members(items) + members(set(other)))

    @staticmethod
    def intersection(items: Any, other: Any) -> Any:
        theirs = set(other)
        return {item for item in members(items) if item in theirs}

    @staticmethod
    def difference(items: Any, other: Any) -> Any:
        theirs = set(other)
        return {item for item in members(items) if item not in theirs}

    @staticmethod
    def symmetric_difference(items: Any, other: Any) -> Any:
        theirs = set(other)
        return (items - theirs) | (theirs - items)

    @staticmethod
    def issubset(items: Any, other: Any) -> bool:
        return not items.difference(other)

    @staticmethod
    def issuperset(items: Any, other: Any) -> bool:
        return not set(other) - items

    @staticmethod
    def isdisjoint(items: Any, other: Any) -> bool:
        return not items.intersection(other)


# Dicts, which keep their keys in the order of insertion.


def dict_(source: Any = ()) -> Any:
    made: Any = {}
    made.update(source)
    return made


def counter(iterable: Any = ()) -> Any:
    made = flavoured({}, "Counter")
    if isinstance(iterable, dict):
        raise TypeError
    for item in iterable:
        made[item] += 1
    return made


def look_up(table: Any, key: Any) -> Any:
    index = find(keys_of(table), key)
    if index >= 0:
        return values_of(table)[index]
    if flavour_of(table) == "dict":
        raise KeyError
    if flavour_of(table) == "defaultdict":
        table[key] = 0
    return 0


def put(table: Any, key: Any, value: Any) -> None:
    index = find(keys_of(table), key)
    if index >= 0:
        values_of(table)[index] = value
    else:
        keys_of(table).append(key)
        values_of(table).append(value)


def entries(table: Any) -> Iterator[Any]:
    """Yield a dict's keys, values or items. Like Python, raise if its keys change meanwhile."""
    keys, values = keys_of(table), values_of(table)
    length = len(keys)
    for index in range(length):
        key, last = keys[index], keys[-1]
        if flavour_of(table) == "items":
            yield key, values[index]
        else:
            yield values[index] if flavour_of(table) == "values" else key
        if len(keys) != length or not is_same(keys[-1], last):
            raise RuntimeError


def dicts_are_equal(one: Any, other: Any) -> bool:
    return len(one) == len(other) and all(k in other and is_same(other[k], one[k]) for k in one)


class Dict:
    @staticmethod
    def keys(table: Any) -> Any:
        return flavoured(table, "keys")

    @staticmethod
    def values(table: Any) -> Any:
        return flavoured(table, "values")

    @staticmethod
    def items(table: Any) -> Any:
        return flavoured(table, "items")

    @staticmethod
    def get(table: Any, key: Any, default: Any = None) -> Any:
        index = find(keys_of(table), key)
        return values_of(table)[index] if index >= 0 else default

    @staticmethod
    def setdefault(table: Any, key: Any, default: Any = None) -> Any:
        if key not in table:
            table[key] = default
        return table[key]

    @staticmethod
    def pop(table: Any, key: Any, default: Any = MISSING) -> Any:
        if default is not MISSING and key not in table:
            return default
        index = keys_of(table).index(key)
        keys_of(table).pop(index)
        return values_of(table).pop(index)

    @staticmethod
    def clear(table: Any) -> None:
        resize(keys_of(table), 0)
        resize(values_of(table), 0)

    @staticmethod
    def copy(table: Any) -> Any:
        return flavoured(dict_(table), flavour_of(table))

    @staticmethod
    def update(table: Any, source: Any) -> None:
        for key, value in source.items() if isinstance(source, dict) else source:
            table[key] = value


class Counter(Dict):
    update = None  # type: ignore[assignment]  # It adds, which is not written here.

    @staticmethod
    def total(table: Any) -> Any:
        return sum(table.values())

    @staticmethod
    def most_common(table: Any, n: Any = None) -> Any:
        ranked = sorted(table.items(), key=lambda entry: entry[1], reverse=True)
        return ranked if n is None else ranked[: max(n, 0)]


METHODS: dict[str, type] = {
    "list": List,
    "tuple": Tuple,
    "set": Set,
    "dict": Dict,
    "defaultdict": Dict,
    "Counter": Counter,
}
CHANGING = {"append", "clear", "extend", "insert", "pop", "remove", "reverse", "sort"}
CHANGING |= {"add", "discard", "update", "setdefault"}
