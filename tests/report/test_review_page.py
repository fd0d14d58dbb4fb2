"""A review's page steps through the game in a real browser, wide and narrow, and treats names as text."""

import json
import re
from itertools import pairwise
from pathlib import Path

import pytest
from browser import needs_browser, title_in_browser
from hidden_cards import count_moves, cut_before_move
from referee import referee_before
from support import GAMES

import cardsim
from cardsim.core.cards import NAMES, show
from cardsim.core.game import find_game

USING_PAGE = """
<iframe src="index.html" width="1200"></iframe>
<iframe src="index.html" width="360"></iframe>
<script>
function use(frame) {
    const page = frame.contentDocument;
    const visible = (selector) => [...page.querySelectorAll(selector)].filter((each) => each.checkVisibility());
    const shown = () => visible(".step").map((step) => step.id).join();
    const click = (id) => page.getElementById(id).click();
    const seen = {first: shown(), secrets_at_first: visible(".secret span").length, overflow: 0};

    click("show-secrets");
    seen.secrets_on_request = visible(".secret span").length;
    click("forward");
    seen.second = shown();
    page.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowLeft"}));
    seen.after_key = shown();
    click("next-error");
    const verdict = visible(".step.error .verdict")[0];
    seen.error = verdict.textContent;
    seen.address_follows = frame.contentWindow.location.hash === `#${shown()}`;
    const top = page.querySelector("nav").getBoundingClientRect().top;
    seen.verdict_below_buttons = verdict.getBoundingClientRect().bottom - top;

    while (!page.getElementById("back").disabled) click("back");
    do {
        seen.overflow += page.documentElement.scrollWidth - page.documentElement.clientWidth;
        click("forward");
    } while (!page.getElementById("forward").disabled);
    seen.last = shown();
    return seen;
}
onload = () => {
    document.title = JSON.stringify([...document.querySelectorAll("iframe")].map(use));
};
</script>
"""


def random_game(game, moves):
    # Seat 2 must make a clear error, and few early asks in Hopp i havet are.
    [record] = cardsim.trace(game, "random", players=4, number=6 if game == "hopp-i-havet" else 1)
    return cut_before_move(record, moves)


@needs_browser
@pytest.mark.parametrize("game", GAMES)
def test_the_page_steps_through_the_game(game, tmp_path, rough_advice):
    record = random_game(game, moves=20) | {"seats": ["Wilhelmina" * 8, "Bo", "Kim", "Anna"]}
    rows = cardsim.review(record, seat=2, field=find_game(game).usual_policy, out=tmp_path)
    assert (rows.grade != "fine").any()
    (tmp_path / "frames.html").write_text(USING_PAGE)

    for seen in json.loads(title_in_browser(tmp_path / "frames.html")):
        assert (seen["first"], seen["second"], seen["after_key"]) == ("move-1", "move-2", "move-1")
        assert seen["last"] == f"move-{count_moves(record)}"
        assert seen["secrets_at_first"] == 0 < seen["secrets_on_request"]
        assert "The better move was" in seen["error"]
        assert seen["overflow"] == 0
        assert seen["address_follows"]
        assert seen["verdict_below_buttons"] < 500


AS_THE_READER_SEES_IT = """
<iframe src="index.html#move-3"></iframe>
<script>
onload = () => {
    const page = document.querySelector("iframe").contentDocument;
    const opened_at = page.querySelector(".step:not([hidden])").id;
    const steps = [...page.querySelectorAll(".step")].map((step) => {
        step.hidden = false;
        return step.innerText;
    });
    document.title = JSON.stringify({opened_at, steps});
};
</script>
"""


@needs_browser
@pytest.mark.parametrize("game", ["trettien", "scat"])
def test_the_page_shows_what_the_reviewed_seat_saw_at_every_move(game, tmp_path, rough_advice):
    records = cardsim.trace(game, "expert:level=1", players=3, games=20)
    record = cut_before_move(next(each for each in records if len(each["rounds"][0]["moves"]) > 9), 8)
    cardsim.review(record, seat=2, field="threshold", out=tmp_path)
    (tmp_path / "frame.html").write_text(AS_THE_READER_SEES_IT)
    page = json.loads(title_in_browser(tmp_path / "frame.html"))
    assert page["opened_at"] == "move-3"

    referee = referee_before(record)

    def own_cards():
        drawn = getattr(referee, "drawn", None) if referee.mover == 1 else None
        return {*referee.hands[1], *filter(None, [drawn])}

    # A step shows the cards before its move, and tells what came of the move.
    seen = [(own_cards(), set(referee.shown)) for _ in referee.follow_record()]
    seen.append((own_cards(), referee.shown))
    for text, ((own, _), (own_after, shown_after)) in zip(page["steps"], pairwise(seen), strict=True):
        on_page = {rank + suit for rank, suit in re.findall(r"(10|[2-9JQKA])\s*([♣♦♥♠])", text)}
        assert as_shown(own) <= on_page <= as_shown(own_after | shown_after)


def as_shown(cards):
    return {show([NAMES.index(card)]) for card in cards}


def test_the_page_shows_only_the_reviewed_seat_its_hand_in_hopp_i_havet(rough_advice):
    record = random_game("hopp-i-havet", moves=6)
    cardsim.review(record, seat=2, field="memory", out="out")
    steps = Path("out/index.html").read_text("utf-8").split("<article")[1:]
    for step in steps:
        hands = dict(re.findall(r"<strong>(Seat \d)</strong>(.*?)</figure>", step, re.DOTALL))
        assert [seat for seat, cards in hands.items() if "secret" not in cards] == ["Seat 2"]


def test_the_page_stands_alone_and_names_stay_text(rough_advice):
    record = random_game("trettien", moves=2) | {"seats": ["</script><b>Bo</b>", 7, None, "Anna"]}
    cardsim.review(record, field="threshold", out="out")
    page = Path("out/index.html").read_text("utf-8")
    assert "<b>" not in page
    assert "&lt;/script&gt;&lt;b&gt;Bo" in page
    assert "http" not in page
    assert [path.name for path in Path("out").iterdir()] == ["index.html"]


def test_a_page_is_replaced_only_on_request(rough_advice):
    Path("out").mkdir()
    Path("out/index.html").write_text("mine")
    with pytest.raises(cardsim.InputError, match="--overwrite"):
        cardsim.review(random_game("trettien", moves=1), field="threshold", out="out")
    assert Path("out/index.html").read_text() == "mine"

    cardsim.review(random_game("trettien", moves=1), field="threshold", out="out", overwrite=True)
    assert "a review" in Path("out/index.html").read_text("utf-8")
