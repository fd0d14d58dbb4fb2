"""An empty hand draws several cards, under the house rule `refill`."""

import pytest

from cardsim.core.records import replay_record


def after_two_pairs(sea, **rules):
    """Seat 1 makes two pairs with seat 2's cards, and is to ask with an empty hand."""
    rules = {"hand_size": 2, "book_size": 2, "refill": 4, "ending": "all_books"} | rules
    record = {"format": "cardsim-record/1", "game": "hopp-i-havet", "players": 2, "rules": rules}
    return replay_record(record | {"cards": f"7C 8C 7D 8D {sea}", "moves": ["ask 2 7", "ask 2 8"]})


FOUR_TWOS = "2C 2D 2H 2S"


def test_under_all_books_a_player_whose_refill_is_all_books_draws_again():
    match = after_two_pairs(f"{FOUR_TWOS} 3C 3D 3H 4C")
    assert match.result()["books"] == [5, 0]
    assert [match.view.count(3), match.view.count(4)] == [1, 1]
    assert sum("has no cards and draws" in line.text for line in match.narrate()) == 2


def test_the_others_see_only_how_many_cards_were_drawn():
    [line] = [line for line in after_two_pairs("2C 3C 4C 5C").narrate() if "has no cards" in line.text]
    assert line.seen_by(0) == "Seat 1 has no cards and draws 2♣ 3♣ 4♣ 5♣."
    assert line.seen_by(1) == "Seat 1 has no cards and draws 4."


@pytest.mark.parametrize("rules", [{}, {"books_to_win": 1, "ending": "all_books"}])
def test_a_book_in_a_refill_can_end_the_game(rules):
    record = {"format": "cardsim-record/1", "game": "hopp-i-havet", "players": 2}
    record |= {"rules": {"hand_size": 1, "refill": 4} | rules, "cards": f"7C 7D 9C {FOUR_TWOS}"}
    result = replay_record(record | {"moves": ["ask 2 7", "ask 2 7"]}).result()
    assert result["finished"]
    assert result["books"] == [0, 1]
    assert result["winners"] == [2]
