"""A `str` in a record is one word, which is the same in every process and is 0 for "".

The word starts with the text's first bytes, so most pairs sort as their words do, and ends with a
hash. Compiled code finds the whole text in `TABLE`, an open-addressed table of words and addresses.
"""

import ctypes
import hashlib
import threading

import numpy as np

PREFIX_BYTES, HASH_BITS = 3, 39
PLACES = 1 << 18
TABLE = np.zeros((PLACES, 2), np.int64)

words: dict[str, int] = {"": 0}
texts: dict[int, str] = {0: ""}
buffers: list[object] = []  # An address is good only while its buffer lives.
adding = threading.Lock()


def word_of(text: str) -> int:
    if text not in words:
        with adding:
            add(str(text))
    return words[text]


def text_of(word: int) -> str:
    return texts[word]


def add(text: str) -> None:
    data = text.encode("utf-8", "surrogatepass")
    prefix = int.from_bytes(data[:PREFIX_BYTES].ljust(PREFIX_BYTES, b"\0"))
    word = prefix << HASH_BITS | int.from_bytes(hashlib.sha256(data).digest()) % (1 << HASH_BITS)
    if texts.get(word) == text:
        return
    if word in texts or b"\0" in data or len(texts) > PLACES // 2:
        raise ValueError(f"a record cannot hold the text {text[:40]!r}. Keep a number in its place")
    place = word % PLACES
    while TABLE[place, 0]:
        place = (place + 1) % PLACES
    buffers.append(buffer := ctypes.create_string_buffer(data))
    TABLE[place, 1] = ctypes.addressof(buffer)
    TABLE[place, 0] = word
    texts[word], words[text] = text, word
