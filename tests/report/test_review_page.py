"""A review's page steps through the game in a real browser, wide and narrow, and treats names as text."""

import json
from pathlib import Path

import pytest
from browser import needs_browser, title_in_browser
from hidden_cards import count_moves, cut_before_move
from support import GAMES

import cardsim
from cardsim.core.registry import find_game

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
    seen.error = visible(".step.error .verdict")[0].textContent;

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
    [record] = cardsim.trace(game, "random", players=4, number=1)
    return cut_before_move(record, moves)


@needs_browser
@pytest.mark.parametrize("game", GAMES)
def test_the_page_steps_through_the_game(game, tmp_path, rough_advice):
    moves = 40 if game == "hopp-i-havet" else 20
    record = random_game(game, moves) | {"seats": ["Wilhelmina" * 8, "Bo", "Kim", "Anna"]}
    rows = cardsim.review(record, seat=2, field=find_game(game).usual_policy, out=tmp_path)
    assert (rows.grade != "fine").any()
    (tmp_path / "frames.html").write_text(USING_PAGE)

    for seen in json.loads(title_in_browser(tmp_path / "frames.html")):
        assert (seen["first"], seen["second"], seen["after_key"]) == ("move-1", "move-2", "move-1")
        assert seen["last"] == f"move-{count_moves(record)}"
        assert seen["secrets_at_first"] == 0 < seen["secrets_on_request"]
        assert "The better move was" in seen["error"]
        assert seen["overflow"] == 0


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
