"""Every bot gets `view.memory`, and none can reach anything else through it or through an old view."""

from pathlib import Path

import pytest
from support import bot_outcome

import cardsim
from cardsim.bots import checking
from cardsim.games.trettien import starter


def test_memory_is_a_seats_own_and_lasts_one_game():
    class MemoryChecker:
        """Plays as the starter, and checks what it wrote on its last turn. As an object it runs as plain Python."""

        def __call__(self, view):
            remembered_seat = view.memory[0]
            remembered_round = view.memory[1]
            assert remembered_round <= view.round
            is_first_turn = view.round <= 1 and view.circuit <= 1
            if is_first_turn:
                assert remembered_seat == 0
            if view.circuit > 1:
                assert remembered_seat == view.seat

            view.memory[0] = view.seat
            view.memory[1] = view.round
            return starter.decide(view)

    assert bot_outcome(MemoryChecker()) == bot_outcome("threshold")


def test_a_bot_that_was_never_seen_to_use_memory_has_it_all_the_same(monkeypatch):
    def counts_its_turns(view):
        view.memory[63] += 1
        return view.best_swap if view.memory[63] % 2 else starter.PASS

    checked = bot_outcome(counts_its_turns, games=5000)
    monkeypatch.setattr(checking, "_check", lambda *arguments: None)
    assert bot_outcome(counts_its_turns, games=5000) == checked


def test_memory_starts_at_zero_in_each_training_episode():
    Path("bot.py").write_text(
        "def decide(view):\n"
        "    if view.round == 1:\n"
        "        view.memory[0] += 1\n"
        "        assert view.memory[0] <= view.circuit\n"
        "    return view.best_swap\n"
    )
    cardsim.train("trettien", "weights.npz", against=["bot.py:decide"], episodes=3000)
    assert Path("weights.npz").exists()


def writes_through_flat(view):
    view.memory.flat[10**9] = 1
    return view.best_swap


@pytest.mark.parametrize("is_checked", [True, False])
def test_a_write_past_the_end_is_an_error(is_checked, monkeypatch):
    if not is_checked:
        monkeypatch.setattr(checking, "_check", lambda *arguments: None)
    with pytest.raises(cardsim.BotError, match="IndexError on line"):
        bot_outcome(writes_through_flat)


def test_an_array_that_a_bot_keeps_is_no_part_of_any_game():
    kept = []

    def spoils_old_arrays(view):
        assert view.memory[0] == 0
        for array in kept[-3:]:
            array[:] = 1
        kept.append(view.memory)
        return starter.decide(view)

    assert bot_outcome(spoils_old_arrays) == bot_outcome("threshold")


def test_a_view_that_a_bot_keeps_stays_as_it_was_but_for_its_memory():
    kept = []

    def keeps_its_views(view):
        kept.append((view, view.as_dict()))
        return starter.decide(view)

    bot_outcome(keeps_its_views, games=4)
    assert all(view.as_dict() == as_it_was for view, as_it_was in kept)
    first_view, _ = kept[0]
    with pytest.raises(RuntimeError, match="memory is good for one move"):
        first_view.memory  # noqa: B018
