"""Which names are spelled alike, and whether a slip of the keyboard could explain it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from itertools import accumulate
from unicodedata import normalize

INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    "\ufe00-\ufe0f\ufeff]"
)
WHOLE_NUMBER = re.compile(r"[-−]?\d+(?=(\.0+)?\Z)")
LOOKALIKES = str.maketrans("−–—‐’‘′аеорсху", "----'''aeopcxy")  # noqa: RUF001
FOLDS = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"o(?<=\do)(?![a-z])", "0"),
        # These three are no separators: the sign in `-1`, the grade `A-` and the prime in `s'`.
        (r"-(?<![^\W_]-)(?=\d)", "−"),
        (r"-(?<![^\W\d_]{3}-)(?<=[^\W_]-)$", "−"),
        (r"'(?<![^\W\d_]{3}')(?<=[^\W_]')('*)(?!\w)", lambda primes: "′" * len(primes[0])),
        (r"^(−?\d+\.\d+?)0+$", r"\1"),
        (r"0(?<![\d.]0)0*(?=\d)", ""),
        (r"[- _.,;:'\"`“”()\[\]{}/\\!?]+", " "),
        (r" (?<=\d )(?=\d)", "|"),
    )
]
ACCENTS = re.compile("[\u0300-\u036f]")
CAMEL_HUMP = re.compile("(?<=[a-z]{2})(?=[A-Z](?![a-z]\\b))")
# In Chinese, Japanese and Korean one character is a word or a syllable.
WORD = re.compile(r"[^\W\d_\u2e80-\U0010ffff]+|\S")
NUMBER = re.compile(r"\d+")
NUMBERED = re.compile(r"(\D)\1?\d+")
"""With a letter less, `s3` is `3` and `ss3` is `s3`."""
CODE = re.compile(r"[ivx]+|[^aeiouy\x80-\U0010ffff]+")
"""Roman numerals, and letters with no vowel."""
CODE_LETTERS = 4
FEWEST_CODES = 6
FEWEST_USES = 4
CROWD = 64
"""With more anagrams than this, names are generated codes."""


class Likeness(IntEnum):
    MEANT = 0
    """Numbers, labels and codes differ on purpose: `s1` and `s2`, `stateA` and `stateB`."""
    RHYME = 1
    """Another letter at either end of a word, or in a short one: `healthy` and `wealthy`."""
    CLIPPED = 2
    """A letter more or less there: `low` and `slow`."""
    SLIP = 3
    """Two letters swapped, one doubled, or any change inside a longer word."""
    SAME = 4
    """Only case, accents, separators or padding zeros differ."""


def as_seen(name: str) -> str:
    """What a name looks like in a spreadsheet's cell. Names that look the same are one."""
    if number := WHOLE_NUMBER.match(name := " ".join(INVISIBLE.sub("", name).split())):
        return number[0].replace("−", "-")
    return name


def alike(names: Sequence[str], suspects: Iterable[int]) -> Iterator[tuple[int, int, Likeness]]:
    """Each two names that are the SAME, and each suspect with each name one slip away."""
    folded = _folded(names)
    keys = [words.replace(" ", "") for words in folded]
    spellings = defaultdict[str, list[int]](list)
    for index, key in enumerate(keys):
        spellings[key].append(index)
    for group in spellings.values():
        if 1 < len(group) <= CROWD:
            yield from ((a, b, Likeness.SAME) for a in group for b in group if a != b)
    for a, b in _candidates(keys, suspects):
        if likeness := _likeness(folded[a], folded[b], names[a].isupper() and names[b].isupper()):
            yield a, b, likeness


def generated_codes(names: Sequence[str]) -> set[str]:
    """The names, if nearly all are, that are written in a tiny alphabet: `HTH`, `xo_`, `0110`."""
    commonest = Counter("".join(names)).most_common(CODE_LETTERS)
    alphabet = "".join(mark for mark, uses in commonest if uses >= FEWEST_USES)
    codes = {name for name in names if not name.strip(alphabet)}
    return codes if len(codes) >= max(FEWEST_CODES, 0.75 * len(names)) else set()


def _folded(names: Sequence[str]) -> list[str]:
    """Each name in lower case, without accents or padding, and with a space for a separator."""
    text = normalize("NFKD", "\n".join(map(as_seen, names)))  # All at once, for speed.
    text = normalize("NFC", ACCENTS.sub("", text))
    text = CAMEL_HUMP.sub(" ", text).casefold().translate(LOOKALIKES)
    for pattern, replacement in FOLDS:
        text = pattern.sub(replacement, text)
    return [words.strip() or name for words, name in zip(text.split("\n"), names, strict=True)]


def _candidates(keys: Sequence[str], suspects: Iterable[int]) -> Iterator[tuple[int, int]]:
    """Pairs with the same characters, in any order, once at most one of each is left out."""
    # A lone digit may be a slip for a letter. More are a number, which has to match.
    digits = ["|".join(NUMBER.findall(key)) for key in keys]
    numbers = [number if len(number) > 1 else "" for number in digits]
    buckets, wanted = defaultdict[int, list[int]](list), set()
    for suspect in suspects:
        wanted.add(numbers[suspect])
        for signature in _signatures(keys[suspect], numbers[suspect]):
            buckets[signature].append(suspect)
    small = {mark: bucket for mark, bucket in buckets.items() if len(bucket) <= CROWD}
    for index, (key, number) in enumerate(zip(keys, numbers, strict=True)):
        if number in wanted:
            near = {suspect for mark in _signatures(key, number) for suspect in small.get(mark, ())}
            yield from ((suspect, index) for suspect in sorted(near) if keys[suspect] != key)


def _signatures(key: str, number: str) -> list[int]:
    """Sums of hashes, so that a long name needs no more of them than it has distinct letters."""
    letters = NUMBER.sub("", key) if number else key
    total = sum(map(hash, letters)) + hash(number)
    return [total, *(total - hash(letter) for letter in set(letters))]


def _likeness(first: str, second: str, in_capitals: bool) -> Likeness:
    text, other_text = sorted((first, second), key=lambda words: words.count(" ") - len(words))
    key, other = text.replace(" ", ""), other_text.replace(" ", "")
    at = next((n for n, mark in enumerate(other) if mark != key[n]), len(other))
    added = key[at + 1 :] == other[at:]
    replaced = key[at + 1 :] == other[at + 1 :] and not added
    swapped = key[at : at + 2] == other[at : at + 2][::-1] and key[at + 2 :] == other[at + 2 :]
    if not (added or replaced or swapped):
        return Likeness.MEANT
    if replaced and len(_word_at(other_text, at)[0]) > len(_word_at(text, at)[0]):
        text, key, other = other_text, other, key
    if not key[at].isalpha():
        return _stray_mark(key, at, added)
    if added and NUMBERED.fullmatch(key):
        return Likeness.CLIPPED
    word, place = _word_at(text, at)
    if _is_code(word, other[at - place : at - place + len(word) - added]):
        return Likeness.MEANT
    doubled = added and key[at - 1 : at] == key[at]
    if swapped or doubled or (len(word) > 3 and 0 < place < len(word) - 1):
        return Likeness.SLIP
    if added:
        return Likeness.CLIPPED
    in_a_series = place == len(word) - 1 and {key[at], other[at]} <= set("abcd")
    return Likeness.MEANT if in_a_series or (in_capitals and len(word) < 5) else Likeness.RHYME


def _stray_mark(key: str, at: int, added: bool) -> Likeness:
    """A digit or a sign that has got into a word, and does not just number or qualify it."""
    before, after = key[max(at - 3, 0) : at], key[at + 1 : at + 4]
    if added and before[-1:].isalpha() and after[:1].isalpha() and (before + after).isalpha():
        return Likeness.SLIP if len(before + after) > 2 else Likeness.MEANT
    beside_a_word = any(len(side) == 3 and side.isalpha() for side in (before, after))
    qualifies = key[at] in "+*" or (key[at].isdecimal() and at > 0)
    return Likeness.CLIPPED if added and beside_a_word and not qualifies else Likeness.MEANT


def _word_at(text: str, at: int) -> tuple[str, int]:
    """The word that holds a character, counted without spaces, and its place in that word."""
    words = WORD.findall(text)
    stops = zip(words, accumulate(map(len, words)), strict=True)
    return next((word, at - stop + len(word)) for word, stop in stops if stop > at)


def _is_code(word: str, other: str) -> bool:
    """Such as `NE`, `HHT` or `XIV`, in which each letter means something."""
    few_letters = len(set(word + other)) < 3 < len(word)
    return len(word) < 3 or few_letters or all(map(CODE.fullmatch, (word, other)))
