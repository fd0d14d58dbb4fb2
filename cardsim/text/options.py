"""A named setting with a default and valid values: a house rule, or a policy's parameter."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from cardsim.errors import InputError, quoted, unknown_name
from cardsim.text.parsing import as_number, decimal_hint, fold
from cardsim.text.wording import spell_value

Value = bool | int | float | str
Settings = Mapping[str, Value]

# In an option's `words`, this stands for any value that has none of its own.
ANY = "any"

_TRUE_WORDS = ("true", "yes", "on", "1")
_FALSE_WORDS = ("false", "no", "off", "0")


@dataclass(frozen=True)
class Option:
    """An option whose default is True or False is a switch. One with no choices and no span takes any text."""

    name: str
    default: Value
    meaning: str
    choices: tuple[Value, ...] = ()
    span: tuple[float, float] | None = None  # the lowest and the highest valid number
    whole: bool = True  # whether a number in the span must be whole
    tries: tuple[Value, ...] = ()  # what `tune` tries where the user names no range
    # What reports say to a player, where the name and the values would say too little.
    title: str = ""  # as in "the best hand to knock at"
    words: Mapping[Value, str] = field(default_factory=dict, compare=False)  # as in {1: "1 life", ANY: "{} lives"}
    glosses: Mapping[Value, str] = field(default_factory=dict, compare=False)  # what those words mean, by the value

    @property
    def heading(self) -> str:
        """For an axis or a column."""
        return self.title or self.name

    @property
    def noun(self) -> str:
        """Words to follow "the best"."""
        return self.title or f"value of {self.name}"

    def in_words(self, value: Value) -> str:
        """Returns a phrase such as "2 lives". Without words for the value, it is as users type it."""
        words = self.words.get(value, self.words.get(ANY))
        return words.format(value) if words else f"{self.name}={spell_value(value)}"

    @property
    def valid_values(self) -> str:
        """The valid values, in words."""
        if isinstance(self.default, bool):
            return "true, false"
        parts = [spell_value(choice) for choice in self.choices]
        if self.span:
            kind = "a whole number" if self.whole else "a number"
            parts.append(f"{kind} from {self.span[0]:g} to {self.span[1]:g}")
        return ", ".join(parts) or "any text"

    @property
    def takes_any_text(self) -> bool:
        """Such as the name of a file."""
        return not (self.choices or self.span or isinstance(self.default, bool))

    @property
    def takes_decimals(self) -> bool:
        has_decimal_choice = any(isinstance(choice, float) for choice in self.choices)
        return has_decimal_choice or (self.span is not None and not self.whole)

    def read(self, given: object) -> Value:
        """Returns the valid value that `given` spells, or raises InputError."""
        word = fold(given)
        number = as_number(given)
        if isinstance(self.default, bool) and word in (*_TRUE_WORDS, *_FALSE_WORDS):
            return word in _TRUE_WORDS
        if self.takes_any_text:
            return str(given)

        for choice in self.choices:
            if choice in (word, number):
                return choice
        if number is not None and self._is_in_span(number):
            return number

        hint = decimal_hint(given) if self.takes_decimals else ""
        if self.choices and not self.span:
            error = unknown_name(f"value for {self.name}:", given, map(spell_value, self.choices))
            raise InputError(f"{error}{hint}")
        raise InputError(f"{self.name} cannot be {quoted(given)}. Valid values: {self.valid_values}.{hint}")

    def _is_in_span(self, number: float) -> bool:
        if self.span is None or (self.whole and not isinstance(number, int)):
            return False
        return self.span[0] <= number <= self.span[1]


def find_option(options: Iterable[Option], name: str, what: str) -> Option:
    """Returns the option of that name, in any spelling. `what` names its kind in the error."""
    by_name = {fold(option.name): option for option in options}
    if fold(name) not in by_name:
        raise unknown_name(what, name, by_name)
    return by_name[fold(name)]


def read_options(options: tuple[Option, ...], given: Mapping[str, object], what: str) -> dict[str, Value]:
    """Returns every option's value: the given one where there is one, or else the default."""
    values = {option.name: option.default for option in options}
    for name, value in given.items():
        option = find_option(options, name, what)
        values[option.name] = option.read(value)
    return values
