"""Uses the app in a real browser: by mouse and keyboard on a laptop, and by touch on a phone."""

import json
import re
from random import Random

import pytest
from browser import NARROW, WIDE, button, needs_browser, open_cards, overflow
from playwright.sync_api import expect
from referee import referee_after
from running_app import SHORT_RULES
from support import GAMES

import cardsim
from cardsim.core.game import find_game

pytestmark = [needs_browser, pytest.mark.usefixtures("rough_advice")]

NEXT_STEP = ".ending, [data-tap], button[data-next]:not([aria-disabled]), button:has-text('Skip'):not([aria-disabled])"


def record_of(data):
    return json.loads((data / "games/1.json").read_text())


def press(target, device):
    target.tap() if device is NARROW else target.click()


def wait_for_own_turn(page):
    """Skips the opponents' moves, and goes on from showdowns. Tells whether the game goes on."""
    while True:
        page.locator(NEXT_STEP).first.wait_for()
        # The opponents' moves draw the buttons anew, so this looks and clicks in one go.
        step = page.evaluate(
            """() => {
                if (document.querySelector(".ending")) return "over";
                if (document.querySelector("[data-tap]")) return "own turn";
                const skip = [...document.querySelectorAll("button")].find((each) => each.innerText.startsWith("Skip"));
                (document.querySelector("button[data-next]") ?? skip).click();
            }"""
        )
        if step:
            return step == "own turn"


def make_move(page, choice, device):
    """Returns once a screen reader has been told of the move."""
    page.evaluate("document.querySelector('.spoken').textContent = ''")
    for tap in choice["taps"]:
        press(page.locator(f'[data-tap="{tap}"]').last, device)
    expect(page.locator(".spoken")).to_contain_text("You ")


@pytest.mark.parametrize("device", [WIDE, NARROW], ids=["wide", "narrow"])
@pytest.mark.parametrize("game", GAMES)
def test_a_whole_game_with_its_review_and_a_puzzle(app, data, open_page, game, device):
    page = open_page(app.address, **device)
    press(button(page.get_by_role("region", name=find_game(game).title), "Change the table"), device)
    page.get_by_role("combobox", name="Opponent 2", exact=True).select_option("Beginner")
    press(page.get_by_text("House rules"), device)
    rule, value = ("Goal", "3 books win") if game == "hopp-i-havet" else ("Lives", "1 life")
    page.get_by_role("combobox", name=rule, exact=True).select_option(value)
    press(button(page.get_by_role("dialog"), "Play"), device)

    random = Random(1)
    played = []
    while wait_for_own_turn(page):
        state = app.table("1")
        assert open_cards(page.locator(".bottom")) == set(state["scenes"][-1]["hands"][0]["cards"])
        assert overflow(page) <= 0
        played.append(random.choice(state["turn"]["choices"]))
        make_move(page, played[-1], device)

    record = record_of(data)
    assert (record["rules"], record["seats"][2]) == (SHORT_RULES[game], "Bo=expert:level=1")
    expect(page.locator(".ending")).to_have_text(
        "You win!" if 1 in referee_after(record).result()["winners"] else "Better luck next time."
    )
    rows = cardsim.review(record, seat=1)
    assert list(rows.move) == [choice["move"] for choice in played]

    errors = rows[rows.grade != "fine"]
    press(page.get_by_role("link", name="Review my moves"), device)
    expect(page.locator(".title")).to_contain_text(f"Your moves: {len(rows)}. Errors: {len(errors)},")
    press(page.locator(".jumps button").last, device)
    expect(page.locator(".comment")).to_contain_text(errors.reason.iloc[-1])
    assert overflow(page) <= 0

    press(page.get_by_role("link", name="Practise your errors"), device)
    expect(page.get_by_text("This is from one of your games.")).to_be_visible()
    puzzle = app.next_puzzle(game)
    best = errors.set_index("number").best[int(puzzle["key"].partition("/")[2])]
    [choice] = [each for each in puzzle["turn"]["choices"] if each["move"] == best]
    for tap in choice["taps"]:
        press(page.locator(f'[data-tap="{tap}"]').last, device)
    expect(page.get_by_role("heading", name="Right!")).to_be_visible()
    press(button(page, "Next puzzle"), device)
    expect(page.get_by_text("Solved: 1 of")).to_be_visible()

    press(page.get_by_role("link", name="My games"), device)
    expect(page.locator(".games li")).to_contain_text(f"Errors: {len(errors)}")
    assert overflow(page) <= 0


def test_one_tap_starts_a_game_that_the_keyboard_can_play(app, data, open_page):
    page = open_page(app.address, **WIDE)
    button(page, "Play").first.click()
    expect(page.get_by_text("To swap, tap one of your cards")).to_be_visible()
    assert "token" not in page.url
    dealt = open_cards(page.locator(".bottom"))

    def press_enter_on(selector):
        for _ in range(30):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus").count():
                break
        expect(page.locator(":focus")).to_have_accessible_name(re.compile(r"\w+ of \w+s|Hint|Undo|Rules"))
        page.keyboard.press("Enter")

    press_enter_on('[data-key="Hint"]')
    expect(page.locator(".hint")).to_contain_text(re.compile(r"Hint: .*%\s±"))
    expect(page.locator(".best").first).to_be_visible()
    press_enter_on(".piles .card")
    expect(page.locator(":focus")).to_have_attribute("aria-pressed", "true")
    press_enter_on(".bottom .card")
    # The opponents' moves come by themselves, and stay to be read.
    expect(page.locator(".opponents .deed:not(:empty)")).to_have_count(2)
    assert len(open_cards(page.locator(".bottom")) - dealt) == 1

    press_enter_on('[data-key="Undo"]')
    expect(page.locator(".deed:not(:empty)")).to_have_count(0)
    assert open_cards(page.locator(".bottom")) == dealt
    press_enter_on('[data-key="Rules"]')
    expect(page.get_by_role("dialog")).to_contain_text("An ace counts 11")


def test_a_reload_and_a_second_tab_lose_nothing(app, data, open_page):
    app.deal("trettien")
    page = open_page(app.address + "#play/1", **WIDE)
    other = page.context.new_page()
    other.goto(page.url)
    button(other, "Pass").wait_for()
    button(page, "Swap all").click()
    expect(page.locator(".opponents .deed:not(:empty)")).to_have_count(1)
    saved = record_of(data)

    button(other, "Pass").click()
    expect(other.get_by_role("alert")).to_contain_text("another tab")
    page.reload()
    for tab in (page, other):
        expect(tab.locator(".bottom .deed")).to_contain_text("Took all three")
    assert record_of(data) == saved


def test_a_showdown_outlasts_a_reload_and_a_double_tap_makes_no_move(app, data, open_page):
    app.deal("scat", lives=9)
    while len(record_of(data)["rounds"]) < 3:  # the user opens the third round
        state = app.table("1")
        moves = [choice["move"] for choice in state["turn"]["choices"]] if state["turn"] else []
        app.act("1", "move" if moves else "wait", state, "knock" if "knock" in moves else next(iter(moves), None))
    before = record_of(data)

    page = open_page(app.address + "#play/1", **NARROW)
    expect(page.locator(".message")).to_contain_text("lost")
    button(page, "Next round").dblclick(delay=50)
    expect(page.locator(".message")).to_contain_text("Round 3 was dealt")
    assert record_of(data) == before


def test_a_hint_that_is_not_ready_is_dropped_by_a_move(app, open_page):
    app.deal("trettien")
    page = open_page(app.address + "#play/1", **WIDE)
    asked = []
    page.route("**/hint", lambda route: (asked.append(1), route.fulfill(status=202, json={"activity": "compiling"})))
    button(page, "Hint").click()
    expect(page.get_by_role("status")).to_contain_text("Getting ready")
    button(page, "Pass").click()
    expect(page.get_by_role("status")).to_be_empty()
    count = len(asked)
    expect(page.locator(".opponents .deed:not(:empty)")).to_have_count(1)
    assert len(asked) == count


def test_a_table_of_nine_keeps_the_users_cards_in_sight_on_a_phone(app, open_page):
    app.deal("trettien", ["expert"] * 8)
    page = open_page(app.address + "#play/1", **NARROW)
    expect(page.locator(".bottom")).to_be_in_viewport(ratio=1)
    page.locator(".bottom .card").last.tap(trial=True)
    assert overflow(page) <= 0


def test_records_go_up_and_down_in_norwegian_and_names_stay_text(app, open_page, tmp_path):
    rounds = [{"cards": "9H 8H JS  7C 8D 9S  QH 10S KS", "moves": ["swap JS QH", "knock", "pass"]}]
    name = "<img>{move}#$&"
    record = {"format": "cardsim-record/1", "game": "trettien", "players": 2, "seats": [name, "Bo"], "rounds": rounds}
    (tmp_path / "evening.json").write_text(json.dumps(record))
    page = open_page(app.address + "#games", locale="nb-NO", **NARROW)
    page.locator("[type=file]").set_input_files(tmp_path / "evening.json")
    with page.expect_download() as download:
        page.get_by_role("link", name="Last ned").tap()
    assert json.loads(download.value.path().read_text()) == record

    page.get_by_role("link", name="Gjennomgang").tap()
    button(page, "Bo").tap()
    button(page, "Neste feil").tap()
    expect(page.locator(".comment")).to_contain_text(re.compile(r"Du spilte «bank», en tabbe som kostet \d+"))
    expect(page.locator(".opponents .name")).to_have_text(name)
    assert page.locator("img").count() == 0
    assert overflow(page) <= 0

    button(page, "English").tap()
    expect(page.locator(".comment")).to_contain_text('You played "knock"')
    page.get_by_role("link", name="My games").tap()
    page.reload()
    button(page, "Delete").tap()
    button(page.get_by_role("dialog"), "Delete").tap()
    expect(page.locator(".games li")).to_have_count(0)
    assert app.call("GET", "games")["games"] == []


def test_a_new_user_has_puzzles_and_a_missed_one_is_explained(app, open_page):
    page = open_page(app.address + "#practice", **NARROW)
    expect(page.get_by_text("This is from the starter set. Solved: 0 of 12.")).to_be_visible()
    button(page, "Pass").tap()
    expect(page.locator(".hint")).to_contain_text("The better move was")
    expect(page.locator(".hint h2")).to_be_in_viewport()
