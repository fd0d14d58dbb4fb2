"""A review's page steps through the game in a real browser, wide and narrow, and treats names as text."""

from pathlib import Path

import pytest
from browser import NARROW, WIDE, driven_browser, needs_browser, open_cards, overflow
from hidden_cards import cut_before_move
from playwright.sync_api import expect
from referee import referee_after
from support import GAMES

import cardsim
from cardsim.core.game import find_game


def random_game(game, moves):
    # Seat 2 must make a clear error, and few early asks in Hopp i havet are.
    [record] = cardsim.trace(game, "random", players=4, number=6 if game == "hopp-i-havet" else 1)
    return cut_before_move(record, moves)


@needs_browser
@pytest.mark.parametrize("game", GAMES)
def test_the_page_steps_through_the_game(game, tmp_path, rough_advice):
    record = random_game(game, moves=20) | {"seats": ["Wilhelmina" * 8, "Bo", "Kim", "Anna"]}
    rows = cardsim.review(record, seat=2, field=find_game(game).usual_policy, out=tmp_path)
    error = rows[(rows.grade != "fine") & (rows.number > 1)].iloc[0]

    with driven_browser() as open_page:
        for device in (WIDE, NARROW):
            page = open_page((tmp_path / "index.html").as_uri(), **device)
            heading = page.locator(".comment h2")
            expect(heading).to_contain_text("Move 1")
            own_cards = open_cards(page.get_by_role("group", name="Bo", exact=True))
            assert own_cards and not open_cards(page.locator(".opponents"))
            page.get_by_label("Show the hidden cards too").check()
            assert len(open_cards(page.locator(".opponents"))) == 3 * len(own_cards)

            page.get_by_role("button", name="Forward").click()
            expect(heading).to_contain_text("Move 2")
            page.keyboard.press("ArrowLeft")
            page.get_by_role("button", name="Next error").click()
            expect(page.locator(".comment")).to_contain_text(error.reason)
            expect(page.locator(".marks-key")).to_be_in_viewport()
            page.reload()
            expect(heading).to_contain_text(f"Move {error.number}")

            forward = page.get_by_role("button", name="Forward")
            while forward.is_enabled():
                forward.click()
                assert overflow(page) <= 0
            expect(page.locator(".graph .dot")).to_have_count(len(rows[rows.grade != "fine"]))
            page.locator("li a").first.click()
            expect(heading).to_contain_text(f"Move {error.number}")


@needs_browser
def test_a_page_for_all_players_shows_each_movers_cards_and_names_stay_text(tmp_path, rough_advice):
    record = random_game("trettien", moves=2) | {"seats": ["</script><em>Bo</em>", 7, None, "{name} $&"]}
    cardsim.review(record, field="threshold", out="out")
    assert [path.name for path in Path("out").iterdir()] == ["index.html"]
    with driven_browser() as open_page:
        page = open_page((tmp_path / "out/index.html").as_uri() + "#move-2", offline=True)
        expect(page.locator(".name")).to_have_text(["Seat 2", "Seat 3", "{name} $&", "</script><em>Bo</em>"])
        assert page.locator("em").count() == 0
        assert open_cards(page.locator(".to-move")) == set(referee_after(cut_before_move(record, 1)).hands[1])
        assert not open_cards(page.get_by_role("group", name="Seat 3"))


def test_a_page_is_replaced_only_on_request(rough_advice):
    Path("out").mkdir()
    Path("out/index.html").write_text("mine")
    with pytest.raises(cardsim.InputError, match="--overwrite"):
        cardsim.review(random_game("trettien", moves=1), field="threshold", out="out")
    assert Path("out/index.html").read_text() == "mine"

    cardsim.review(random_game("trettien", moves=1), field="threshold", out="out", overwrite=True)
    assert "a review" in Path("out/index.html").read_text("utf-8")
