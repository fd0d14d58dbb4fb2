"""Numbers, counts, ranges and settings as people type them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

from cardsim.errors import InputError, quoted, unknown

MAX_COUNT = 10**12
MAX_RANGE = 200
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?")
_MULTIPLIERS = {"k": 10**3, "m": 10**6, "b": 10**9, "g": 10**9}


def fold(name: object) -> str:
    """A name as it is looked up: any letter case, and hyphens or spaces for underscores."""
    return re.sub(r"[-\s]+", "_", unicodedata.normalize("NFKC", str(name)).strip().lower())


def _decimal(value: object) -> Decimal | None:
    text = str(value).strip().lower().replace("_", "").replace("−", "-")
    text = re.sub(r"\s*½$", ".5", text)
    return Decimal(text) if len(text) < 40 and _NUMBER.fullmatch(text) else None


def _plain(exact: Decimal) -> int | float:
    return int(exact) if exact == exact.to_integral_value() else float(exact)


def as_number(value: object) -> int | float | None:
    """The finite number that `value` spells, if it spells one."""
    exact = _decimal(value)
    return None if exact is None else _plain(exact)


def read_whole(value: object, what: str, low: int, high: int) -> int:
    number = as_number(value)
    if not isinstance(number, int) or not low <= number <= high:
        raise InputError(f"{what} must be a whole number from {low:,} to {high:,}, not {quoted(value)}.")
    return number


def read_count(value: object, what: str, high: int = MAX_COUNT) -> int:
    text = str(value).strip().lower()
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):
        raise InputError(f"{what} {quoted(value)} is ambiguous: write {text.replace('.', '')} if that is meant.")
    if re.fullmatch(r"\d{1,3}([,\s]\d{3})+", text):
        text = re.sub(r"[,\s]", "", text)
    multiplier = _MULTIPLIERS.get(text[-1:], 1)
    exact = _decimal(text[:-1] if multiplier > 1 else text)
    count = None if exact is None else _plain(exact * multiplier)
    if not isinstance(count, int) or not 1 <= count <= high:
        raise InputError(
            f"{what} must be a whole number from 1 to {high:,}, such as 5000, 500k or 1e6, not {quoted(value)}."
        )
    return count


def read_range(value: object, what: str) -> list[Any]:
    """The values of `20..30`, `0..1:0.25`, `21,24,30.5` or a list, in order."""
    parts = str(value).split(",") if isinstance(value, str) or not isinstance(value, Iterable) else value
    values: list[Any] = []
    for part in parts:
        values += _span(part, what) if isinstance(part, str) and ".." in part else [part]
        if len(values) > MAX_RANGE:
            raise InputError(f"{what} has more than {MAX_RANGE} values. Narrow it, or take larger steps.")
    values = [item.strip() if isinstance(item, str) else item for item in values]
    if not values or "" in values:
        raise InputError(f"{what} has an empty value in {quoted(value)}. Write it like 20..30 or 21,24,30.5.")
    return values


def _span(text: str, what: str) -> list[int | float]:
    ends, _, stride = text.partition(":")
    start, _, end = ends.partition("..")
    first, last, step = map(_decimal, (start, end, stride or "1"))
    if first is None or last is None or step is None or step <= 0 or first > last:
        raise InputError(f"{what} {quoted(text)} is not a range. Write it upwards, like 20..30 or 0..1:0.25.")
    steps = min(int((last - first) / step), MAX_RANGE)
    values = [first + step * index for index in range(steps + 1)]
    return [_plain(value) for value in (values if values[-1] == last else [*values, last])]


def read_settings(given: object, what: str) -> dict[str, Any]:
    """A mapping, or `key=value` texts, as a dictionary with folded keys."""
    if isinstance(given, Mapping):
        pairs = list(given.items())
    elif isinstance(given, str | list | tuple):
        # A comma starts a new setting only in front of a `key=`, so that a value can be a list.
        texts = [given] if isinstance(given, str) else given
        items = [item for text in texts for item in re.split(r",(?=[^,]*=)", str(text)) if item.strip()]
        for item in items:
            if "=" not in item:
                raise InputError(f"Write a {what} as key=value, not as {quoted(item)}.")
        pairs = [(item.partition("=")[0], item.partition("=")[2].strip()) for item in items]
    else:
        raise InputError(f"Write each {what} as key=value, not as {quoted(given)}.")
    settings: dict[str, Any] = {}
    for key, value in pairs:
        if fold(key) in settings and fold(settings[fold(key)]) != fold(value):
            raise InputError(f"The {what} {quoted(fold(key))} is given twice, with different values. Keep one.")
        settings[fold(key)] = value
    return settings


def read_keys(given: object, known: Iterable[str], what: str) -> dict[str, Any]:
    """A mapping with its keys folded. An unknown key is refused, since it is most often a misspelt one."""
    if not isinstance(given, Mapping):
        raise InputError(f"A {what} is written as keys with values, not as {quoted(given)}.")
    parts, names = read_settings(given, "key"), list(known)
    for key in parts:
        if key not in names:
            raise unknown(f"key in a {what}:", key, names)
    return parts


def read_text_file(path: Path, limit: int) -> str:
    """A user's file, whatever its byte-order mark and line ends. Past `limit` bytes it is refused unread."""
    try:
        with path.open("rb") as file:
            raw = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if len(raw) > limit:
        raise InputError(f"{path} is larger than the limit of {limit:,} bytes. Split it, or check the path.")
    try:
        text = raw.decode("utf-16" if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")
