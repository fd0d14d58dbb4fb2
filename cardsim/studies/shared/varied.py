"""Finds what each --vary names, and tells the user wherever it could have been read in another way."""

from typing import Literal, NamedTuple

from cardsim.core.policy import Policy
from cardsim.errors import InputError
from cardsim.runs.experiment import PARAMETER_PREFIX, RULE_PREFIX, names_house_rule
from cardsim.runs.setup import Setup
from cardsim.text.decimal_commas import possible_decimal
from cardsim.text.log import note
from cardsim.text.options import Option, Value, find_option
from cardsim.text.parsing import fold
from cardsim.text.wording import listed, spell_value

Kind = Literal["parameter", "house rule"]

_MOST_VALUES_IN_A_NOTE = 12


class Varied(NamedTuple):
    option: Option
    values: list[Value]


def names_parameter(policy: Policy, name: str) -> bool:
    """Tells whether a name in --vary can be one of a policy's parameters."""
    return name.startswith(PARAMETER_PREFIX) or name in [fold(option.name) for option in policy.family.options]


def read_varied(setup: Setup, policy: Policy, name: str, kind: Kind) -> Varied:
    """Reads the --vary of this name, as a parameter of the policy or as a house rule."""
    option = _find_option(setup, policy, name, kind)
    given_values = dict(setup.experiment.vary)[name]
    _note_other_meaning(setup, policy, name, kind)
    _note_decimal_comma(setup, name, option, given_values)
    settings = setup.game.changed_rules(setup.rules) if kind == "house rule" else policy.given
    if option.name in settings and setup.experiment.study != "tune":  # which starts from the given value
        note(f"Note: {option.name} is varied, so {option.name}={spell_value(settings[option.name])} is not used.")
    return Varied(option, list(dict.fromkeys(map(option.read, given_values))))


def _find_option(setup: Setup, policy: Policy, name: str, kind: Kind) -> Option:
    if kind == "house rule":
        if name.startswith(PARAMETER_PREFIX):
            raise InputError(f"variants varies a house rule, and {name} is a parameter. `cardsim sweep` varies that.")
        return find_option(
            setup.game.house_rules, name.removeprefix(RULE_PREFIX), f"house rule for {setup.game.title}:"
        )
    if name.startswith(RULE_PREFIX):
        study = setup.experiment.study
        raise InputError(f"{study} varies a parameter, and {name} is a house rule. `cardsim variants` varies that.")
    return policy.option(name.removeprefix(PARAMETER_PREFIX))


def _note_other_meaning(setup: Setup, policy: Policy, name: str, kind: Kind) -> None:
    if not (names_house_rule(name, setup.rules) and names_parameter(policy, name)):
        return
    if kind == "house rule":
        other = f"To vary the parameter, write `cardsim sweep` with --vary {PARAMETER_PREFIX}{name}=..."
    else:
        other = f"To vary the house rule, write `cardsim sweep` with --vary {RULE_PREFIX}{name}=..."
    note(f"Note: {name} is both a house rule and a parameter of {policy.head}. It is taken as the {kind}. {other}")


def _note_decimal_comma(setup: Setup, name: str, option: Option, values: tuple[Value, ...]) -> None:
    typed = setup.typed_ranges.get(name, "")
    decimal = possible_decimal(typed)
    if decimal and option.takes_decimals:
        as_read = listed(values) if len(values) <= _MOST_VALUES_IN_A_NOTE else f"{len(values)} values"
        note(
            f"Note: {name}={typed} is read as a list: {as_read}. "
            f"A decimal is written with a point, as in {name}={decimal}."
        )
