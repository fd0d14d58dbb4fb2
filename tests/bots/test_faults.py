"""A bot that makes an illegal move or raises an error stops the run, and the message shows where."""

import json
from pathlib import Path

import pytest

import cardsim

# The body of a bot, and what its error says. The first few can be compiled.
COMPILED_FAULTS = {
    "return KNOCK": "illegal move. Seat . cannot knock",
    "return swap(view.middle[0], view.hand[0])": "is not in the hand",
    "return PASS + 1": "no move of this game",
    "return PASS + 65536": "returned 69632",
    "return PASS if view.round < 3 else -1": "returned -1",
    "return PASS + 0 // (3 - view.round)": "ZeroDivisionError on line 9 of bot.py",
    "return PASS + int(view.memory[64])": "IndexError",
    "return PASS + view.known(view.players)[0]": "no such opponent",
}
OTHER_FAULTS = {
    "return PASS + 0.0": "returned 4096.0",
    "return 'fold'": "returned 'fold'. 'fold' is not a move",
    "return 'knock'": "illegal move. Seat . cannot knock",
    "return PASS if view.round < 3 else None": "returned None",
    "raise SystemExit": "SystemExit",
    "return __import__('json').loads('{')": "JSONDecodeError on line 4 of bot.py",
    "return __import__('numpy').random.choice([])": "ValueError on line 4 of bot.py",
    "return decide(view)": "RecursionError on line 4 of bot.py",
}


def write_bot(body):
    """Returns the policy. One bot has all the faults that can be compiled, so that it is compiled only once."""
    start = "from cardsim.games.trettien.view import *\n\ndef decide(view, fault=0):\n"
    if body in OTHER_FAULTS:
        Path("bot.py").write_text(f"{start}    {body}\n")
        return "bot.py:decide"
    branches = [f"    if fault == {number}: {each}\n" for number, each in enumerate(COMPILED_FAULTS)]
    Path("bot.py").write_text(f"{start}{''.join(branches)}    return PASS\n")
    return f"bot.py:decide:fault={list(COMPILED_FAULTS).index(body)}"


@pytest.mark.parametrize(("body", "message"), (COMPILED_FAULTS | OTHER_FAULTS).items())
def test_a_fault_stops_the_run_with_a_record_that_replays(body, message):
    policy = write_bot(body)
    # The error names the bot, then the fault, and then describes the position.
    with pytest.raises(cardsim.BotError, match=f"(?s)bot.py:decide.*{message}.*The middle is") as caught:
        cardsim.simulate("trettien", policy, field="threshold", games=400)

    record = caught.value.record
    last_line = str(caught.value).splitlines()[-1]
    assert json.loads(last_line) == record
    seat_to_move = cardsim.replay(record)["to_move"]
    assert record["seats"][seat_to_move - 1] == policy


@pytest.mark.parametrize("call", [0, 1500, 10_000], ids=["in the trial", "as that is played again", "in the run"])
def test_a_fault_that_does_not_come_again_still_names_its_line(call):
    decide = f"def decide(view):\n    assert next(calls) != {call}\n    return view.best_swap\n"
    Path("bot.py").write_text(f"calls = iter(range(10**9))\n\n{decide}")
    with pytest.raises(cardsim.BotError, match=r"(?s)AssertionError on line 4 of bot\.py.*no record"):
        cardsim.simulate("trettien", "bot.py:decide", field="threshold", players=2, games=2000)


def test_ctrl_c_inside_a_bot_is_no_fault_of_the_bot():
    def interrupted(view):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        next(cardsim.trace("trettien", interrupted))
