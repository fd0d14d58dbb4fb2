"""A bot that makes an illegal move or raises an error stops the run, and the message shows where."""

import json
from pathlib import Path

import pytest

import cardsim

BOT_TEMPLATE = """\
from cardsim.games.trettien.view import *

def decide(view):
    {body}
"""


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return KNOCK", "illegal move. Seat . cannot knock"),
        ("return swap(view.middle[0], view.hand[0])", "is not in the hand"),
        ("return PASS + 1", "no move of this game"),
        ("return PASS + 65536", "returned 69632"),
        ("return PASS if view.round < 3 else -1", "returned -1"),
        ("return PASS + 0.0", "returned 4096.0"),
        ("return 'fold'", "returned 'fold'. 'fold' is not a move"),
        ("return 'knock'", "illegal move. Seat . cannot knock"),
        ("return PASS if view.round < 3 else None", "returned None"),
        ("return PASS + 0 // (3 - view.round)", "ZeroDivisionError on line 4 of bot.py"),
        ("return PASS + int(view.memory[64])", "IndexError"),
        ("return PASS + view.known(view.players)[0]", "no such opponent"),
        ("raise SystemExit", "SystemExit"),
        ("return __import__('json').loads('{')", "JSONDecodeError on line 4 of bot.py"),
        ("return __import__('numpy').random.choice([])", "ValueError on line 4 of bot.py"),
        ("return decide(view)", "RecursionError on line 4 of bot.py"),
    ],
)
def test_a_fault_stops_the_run_with_a_record_that_replays(body, message):
    Path("bot.py").write_text(BOT_TEMPLATE.format(body=body))
    # The error names the bot, then the fault, and then describes the position.
    with pytest.raises(cardsim.BotError, match=f"(?s)bot.py:decide.*{message}.*The middle is") as caught:
        cardsim.simulate("trettien", "bot.py:decide", field="threshold", games=400)

    record = caught.value.record
    last_line = str(caught.value).splitlines()[-1]
    assert json.loads(last_line) == record
    seat_to_move = cardsim.replay(record)["to_move"]
    assert record["seats"][seat_to_move - 1] == "bot.py:decide"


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
