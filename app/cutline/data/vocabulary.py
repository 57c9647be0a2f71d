"""What names mean, by the words in resources/vocabulary.toml."""

import re
import tomllib
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache

from cutline.assets import resource

_WORD = re.compile(r"\d+(?:st|nd|rd|th)\b|(?:(?<![^\W_])-)?\d+(?:\.\d+)?|[^\W\d_]+|[<>]=?|[≤≥+]")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_UNACCENTED = str.maketrans({"ł": "l", "ø": "o", "ı": "i", "đ": "d", "−": "-"})
_LONGEST_NAME = 300


def plain(text: str) -> str:
    """In lower case and without accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).translate(_UNACCENTED)


@lru_cache(maxsize=1 << 15)
def words(name: str) -> tuple[str, ...]:
    """'yPred_1.0' is y, pred, 1."""
    found = _WORD.findall(plain(_CAMEL_HUMP.sub(" ", name[:_LONGEST_NAME])))
    return tuple(word.removesuffix(".0") for word in found)


def mentions(name: str, *kinds: str) -> bool:
    """Whether a word or phrase of one of these kinds occurs in the name."""
    return _matches(re.Pattern.search, _spaced(name), kinds)


def is_word(name: str, *kinds: str) -> bool:
    """Whether the whole name is a word or phrase of one of these kinds."""
    return _matches(re.Pattern.fullmatch, _spaced(name) or plain(name.strip()), kinds)


def starts_with(name: str, *kinds: str) -> bool:
    return _matches(re.Pattern.match, _spaced(name), kinds)


@lru_cache(maxsize=1 << 15)
def _spaced(name: str) -> str:
    """No entry has a number of several digits, so gene17 and gene18 are looked up as one."""
    return " ".join("99" if len(word) > 1 and word.isdecimal() else word for word in words(name))


@lru_cache(maxsize=1 << 15)
def _matches(match: Callable[[re.Pattern[str], str], object], text: str, kinds: tuple[str, ...]) -> bool:
    """Only entries whose letters occur are compiled, since compiling all would take longer than a small file."""
    return any(match(_pattern(entry), text) for kind in kinds for letters, entry in _entries(kind) if letters in text)


@cache
def _lists() -> dict[str, str]:
    return tomllib.loads(resource("vocabulary.toml").read_text(encoding="utf-8"))


@cache
def _entries(kind: str) -> list[tuple[str, str]]:
    """Each entry, after the longest run of letters that it needs."""
    entries = (plain(entry.strip()) for entry in _lists()[kind].split(","))
    return [(max(entry.removeprefix("=").split("*"), key=len), entry) for entry in entries]


@cache
def _pattern(entry: str) -> re.Pattern[str]:
    body = re.escape(entry.removeprefix("=")).replace(r"\*", r"\S*")
    return re.compile(f"^{body}$" if entry.startswith("=") else rf"(?<!\S){body}(?!\S)")
