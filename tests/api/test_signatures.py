"""`help()` and notebooks show the real parameters of a public function that passes its arguments on."""

import inspect

import pytest

import cardsim


@pytest.mark.parametrize(("name", "first"), [("advise", "game"), ("review", "record"), ("exploit", "game")])
def test_the_parameters_and_their_defaults_are_shown(name, first):
    parameters = inspect.signature(getattr(cardsim, name)).parameters
    assert next(iter(parameters)) == first
    assert parameters["seed"].default == 1
