"""Uses the app beside real cards, in a real browser."""

import json
import re
from random import Random

import pytest
from browser import NARROW, WIDE, button, needs_browser, open_cards, overflow
from playwright.sync_api import expect
from referee import referee_after
from running_app import SHORT_RULES
from support import GAMES
from watcher import Screen, Watcher

import cardsim
from cardsim.app.studies import Studies
from cardsim.core.game import find_game

pytestmark = [needs_browser, pytest.mark.usefixtures("rough_advice")]

MARKUP = "<b>Åse & {who}"


def link(place, name):
    return place.get_by_role("link", name=name, exact=True)


def tap(page, *taps):
    for each in taps:
        page.locator(f'[data-tap="{each}"]').last.click()


def start_following(page, game, names=("Bo", "Kim", "Dag", "Anna"), rule=None):
    link(page, "Table").click()
    link(page, find_game(game).title).click()
    expect(link(page, find_game(game).title)).to_have_attribute("aria-current", "page")
    button(page, "New game").click()
    page.get_by_role("combobox", name="Players").select_option(str(len(names)))
    for field, name in zip(page.locator("dialog input").all(), names, strict=True):
        field.fill(name)
    page.get_by_role("combobox", name="Moves first").select_option(names[-1])
    if rule:
        page.get_by_text("House rules").click()
        page.get_by_role("combobox", name=rule[0], exact=True).select_option(rule[1])
    return Screen(page, button(page, "Start").click)


@pytest.mark.parametrize("game", GAMES)
def test_a_game_of_four_on_a_phone(app, open_page, game):
    page = open_page(app.address, **NARROW)
    screen = start_following(
        page, game, rule=("Goal", "3 books win") if game == "hopp-i-havet" else ("Lives", "1 life")
    )
    [record] = cardsim.trace(game, "expert:level=2", players=4, rules=SHORT_RULES[game], seed=5)
    hints = []

    def check(referee):
        assert overflow(page) <= 0
        if game != "hopp-i-havet" and referee.mover is not None:
            expect(page.locator(".piles .card").first).to_be_in_viewport(ratio=1)
        if referee.mover == 1 and not hints:
            button(page, "Hint").click()
            expect(page.locator(".advice")).to_contain_text(re.compile(r"Hint: .*Your chance to win is then \d+"))
            hints.append(referee)

    random = Random(2)
    tapped = (
        Watcher(screen, record, 1, lambda: random.random() < 0.05, lambda: random.random() < 0.5, check).watch().tapped
    )
    turns = [each for each in tapped if each.what == "opponent's turn"]
    assert hints and len(turns) > 10 and max(each.taps - each.first_sights for each in turns) <= 3
    winners = referee_after(record).result()["winners"]
    scores = page.locator("section", has_text="Points in this series").last
    expect(scores.locator("tr").first).to_contain_text(f"{4 / len(winners):g}")
    assert ["Anna", "Bo", "Kim", "Dag"].index(scores.locator("td").first.inner_text()) + 1 in winners

    link(page.locator(".controls"), "Review my moves").click()
    expect(page.locator(".viewer .graph")).to_be_visible()
    link(page, "Back to the game").click()
    button(page, "Next game").click()
    button(page, "Start").click()
    expect(page.locator(".to-move.bottom")).to_be_visible()
    expect(scores).to_contain_text("Finished games: 1.")


def test_slips_are_corrected_and_quick_taps_all_count(app, data, open_page):
    page = open_page(app.address, **WIDE)
    start_following(page, "trettien", names=("Bo", MARKUP, "Anna"))
    tap(page, "AH", "KS", "KS", "KH", "7C", "9S", "10S", "8H", "9S", "8D", "7C", "8H", "8D", "QC")
    expect(page.locator('[data-seat="3"]')).to_contain_text(MARKUP)
    expect(page.locator('[data-seat="3"] [data-card="8D"]')).to_be_visible()
    page.evaluate("for (const _ of [1, 2]) document.querySelector('[data-tap=Pass]').click()")
    expect(page.locator('.to-move[data-seat="3"]')).to_be_visible()
    button(page, "Undo").click()

    button(page, "Correct").click()
    page.get_by_role("button", name=re.compile("Anna took 9♠")).click()
    expect(page.locator(".correction")).to_contain_text("instead of this")
    tap(page, "7D", "9S")
    expect(page.locator('[data-seat="3"] [data-card="7D"]')).to_be_visible()

    button(page, "Correct").click()
    page.get_by_role("button", name=re.compile("Anna took 9♠")).click()
    button(page, "Remove it").evaluate("button => [1, 2].forEach(() => button.click())")
    expect(page.locator(".correction")).to_contain_text("no longer fits")
    button(page, "Undo").click()
    expect(page.locator(".correction")).to_have_count(0)
    button(page, "Correct").click()
    page.get_by_role("button", name=re.compile("Anna took 9♠")).click()
    button(page, "Remove it").click()
    expect(page.locator(".correction")).to_contain_text("no longer fits")
    page.reload()
    expect(page.locator(".correction")).to_contain_text("no longer fits")
    button(page, "Add before it").click()
    tap(page, "9S", "7D")
    expect(page.locator(".to-move.bottom")).to_be_visible()
    [played] = json.loads((data / "games/1.json").read_text())["rounds"]
    assert played["moves"] == ["swap 7D 9S", "swap 7C 8H", "swap QC 7D", "pass"]


def test_one_position(app, open_page):
    page = open_page(app.address, **NARROW)
    link(page, "Table").click()
    link(page, "Enter a position").click()
    button(page, "Players and rules").click()
    page.get_by_role("combobox", name="Players still in").select_option("2")
    button(page.get_by_role("dialog"), "Start again").click()
    expect(page.locator(".panel")).to_contain_text("2 players")
    tap(page, "AH", "KH", "7C", "QH", "8D", "9S", "seat 2", "1", "Known card", "seat 2", "AS")
    expect(page.locator(".advice")).to_contain_text(re.compile(r"give 7♣, take Q♥.*chance to win.*Why not"))
    assert open_cards(page.locator(".opponents")) == {"AS"} and overflow(page) <= 0


def test_people_and_a_study_in_norwegian(app, open_page, monkeypatch):
    monkeypatch.setattr(Studies, "games", (60, 240))
    page = open_page(app.address, locale="nb-NO", **NARROW)
    for name in ("Kim", "Åse"):
        link(page, "Folk").click()
        button(page, "Legg til en person").click()
        page.get_by_label("Navn").fill(name)
        button(page, "Legg til").click()
        button(page, f"Beskriv {name}").click()
        page.get_by_role("combobox", name=f"Når banker {name}?").select_option("Tidlig, på rundt 21")
        button(page, "Lagre").click()
        expect(page.get_by_text(f"{name} banker på 21.")).to_be_visible()
    button(page, "Endre navn eller slå sammen").click()
    page.get_by_label("Nytt navn").fill(MARKUP)
    button(page, "Lagre").click()
    button(page, f"Spill mot {MARKUP}").click()
    expect(page.locator(".opponents")).to_contain_text("Åse")

    link(page, "Bord").click()
    button(page, "Når bør jeg banke?").click()
    for box in ("Kim", MARKUP):
        page.get_by_role("checkbox", name=box).check()
    button(page, "Start").click()
    expect(page.get_by_text("Hver prikk bygger på 240 spill.")).to_be_visible()
    expect(page.locator("main progress")).to_have_count(0)
    by_hand, by_size = page.locator(".chart").all()
    by_size.locator(".column").first.tap()
    by_hand.locator(".column").first.tap()
    figure = app.call("GET", "studies/2")["findings"]["sweeps"]["2"]["thresholds"][0]["wins"]["words"]["words"]
    expect(by_hand.locator("figcaption")).to_contain_text(
        f"Å banke på 17 vinner {figure.partition('%')[0].replace('.', ',')}"
    )
    assert overflow(page) <= 0 and "--players 2" in page.locator("code").first.inner_text()

    link(page, "Åpne siden").click()
    expect(page.get_by_role("heading", name="Slik vinner du i Trettien")).to_be_visible()
    expect(page.locator("header")).to_contain_text(MARKUP)
    assert not re.search(r"\b(the|you|your)\b", page.locator("body").inner_text()) and overflow(page) <= 0
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1

    link(page, "← Tilbake").click()
    link(page, "Folk").click()
    link(page, "Kim").click()
    button(page, "Slett").click()
    button(page.get_by_role("dialog"), "Slett").click()
    expect(page.locator(".links li")).to_have_count(1)
    assert app.call("GET", "studies") == []
