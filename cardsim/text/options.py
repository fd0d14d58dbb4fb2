"""A named setting with a default and valid values: a house rule, or a policy's parameter."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from cardsim.errors import InputError, quoted, unknown
from cardsim.text.parsing import as_number, fold

Value = bool | int | float | str
_TRUTHS = {
    "true": True,
    "yes": True,
    "on": True,
    "1": True,
    "false": False,
    "no": False,
    "off": False,
    "0": False,
}


def spell_value(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


@dataclass(frozen=True)
class Option:
    name: str
    default: Value
    meaning: str
    choices: tuple[Value, ...] = ()
    span: tuple[float, float] | None = None
    whole: bool = True
    # What `tune` tries where the user names no range.
    tries: tuple[Value, ...] = ()

    @property
    def valid(self) -> str:
        if isinstance(self.default, bool):
            return "true, false"
        parts = [spell_value(choice) for choice in self.choices]
        if self.span:
            kind = "a whole number" if self.whole else "a number"
            parts.append(f"{kind} from {self.span[0]:g} to {self.span[1]:g}")
        return ", ".join(parts) or "any text"

    def read(self, given: object) -> Value:
        word, number = fold(given), as_number(given)
        if isinstance(self.default, bool):
            if word in _TRUTHS:
                return _TRUTHS[word]
        elif not self.choices and not self.span:
            return str(given)
        for choice in self.choices:
            if choice in (word, number):
                return choice
        fits = number is not None and (isinstance(number, int) or not self.whole)
        if self.span and number is not None and fits and self.span[0] <= number <= self.span[1]:
            return number
        if self.choices and not self.span:
            raise unknown(f"value for {self.name}:", given, map(spell_value, self.choices))
        raise InputError(f"{self.name} cannot be {quoted(given)}. Valid values: {self.valid}.")


def find_option(options: Iterable[Option], name: str, what: str) -> Option:
    by_name = {fold(option.name): option for option in options}
    if fold(name) not in by_name:
        raise unknown(what, name, by_name)
    return by_name[fold(name)]


def read_options(options: tuple[Option, ...], given: Mapping[str, Any], what: str) -> dict[str, Value]:
    """Every option's value: the given one where there is one, or else the default."""
    values = {option.name: option.default for option in options}
    for name, value in given.items():
        option = find_option(options, name, what)
        values[option.name] = option.read(value)
    return values
