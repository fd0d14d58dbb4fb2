"""All that the app can say has a Norwegian form, with the same blanks, and the catalogue has nothing more."""

import ast
import json
import re
from inspect import getsource
from itertools import combinations, product
from textwrap import dedent

from support import ROOT

from cardsim.app import menu
from cardsim.coaching import reasons, wording
from cardsim.coaching.verdicts import FINE, GRADES
from cardsim.core.belief import coaching_of
from cardsim.core.builtin import builtin_policy
from cardsim.core.cards import PLURALS
from cardsim.core.game import all_games
from cardsim.core.person import person_of
from cardsim.core.printed import NEVER, page_of
from cardsim.games.hopp_i_havet.match import ENDED_UNSEEN, ENDINGS
from cardsim.games.trettien import advice as trettien_advice
from cardsim.games.trettien import scenes as trettien_scenes
from cardsim.games.trettien.engine import moves as trettien_moves
from cardsim.stats.estimate import Estimate, exactly

PACKAGE = ROOT / "cardsim"
NORWEGIAN = json.loads((PACKAGE / "app/static/nb.json").read_text("utf-8"))
NUMBER = re.compile(r"[+-]?\d+(?:\.\d+)?[½%]?")
BLANK = re.compile(r"\{\w+\}|#")


def texts_in(node):
    return {each.value for each in ast.walk(node) if isinstance(each, ast.Constant) and isinstance(each.value, str)}


def first_arguments(paths, functions):
    """Returns the texts that are written out as the first argument of some functions. A blank in one becomes #."""
    nodes = [node for path in paths for node in ast.walk(ast.parse(path.read_text("utf-8")))]
    firsts = [node.args[0] for node in nodes if getattr(getattr(node, "func", 0), "id", "") in functions and node.args]
    parts = [getattr(each, "values", [each]) for each in firsts if isinstance(each, ast.Constant | ast.JoinedStr)]
    return {"".join(each.value if isinstance(each, ast.Constant) else "#" for each in part) for part in parts}


def words_in_python():
    sayings = first_arguments(PACKAGE.rglob("*.py"), ("Saying", "Pile", "Label"))
    # The other refusals are printed in the terminal, or pass on what the library has said in English.
    answering = [path for path in PACKAGE.glob("app/*.py") if path.stem != "server"]
    answering += [PACKAGE / "api/followed_games.py"]
    refusals = first_arguments(answering, ("InputError", "NotFoundError", "OutOfDateError"))
    return sayings | {each for each in refusals if not each.startswith(("#", "Line #"))}


def kinds_of_move():
    functions = [dedent(getsource(coaching_of(game).kind_of_move)) for game in all_games()]
    return {*texts_in(ast.parse("".join(functions))), *trettien_advice._KINDS_WITHOUT_A_SWAP.values()}


def words_in_javascript():
    scripts = [*PACKAGE.glob("app/static/*.js"), *PACKAGE.glob("report/viewer/*.js")]
    code = "".join(path.read_text("utf-8") for path in scripts)
    return set(re.findall(r'(?:\bt\(\s*|\bname: |\bpitch: |\b[JQKA]: )"([^"]+)"', code))


def words_of_the_menu():
    found = set()
    for game, offered in zip(all_games(), menu.menu({}, {}), strict=True):
        found |= {each["words"] for each in offered["opponents"]}
        found |= {rule["title"] for rule in offered["rules"]}
        found |= {each["words"] for rule in offered["rules"] for each in rule["values"]}
        # No sentence of the rules hangs on more than two house rules.
        for pair in combinations(game.house_rules, 2):
            for values in product(*(menu.values_of(rule)[:3] for rule in pair)):
                rules = game.read_rules({rule.name: value for rule, value in zip(pair, values, strict=True)})
                found |= set(menu.rules_in_sentences(game, rules))
    return found


def words_about_people():
    found = {"1 (0 to 2)"}
    for person in map(person_of, all_games()):
        found |= {*person.replies.values(), person.about_replies}
        for trait in person.traits:
            found |= {trait.habit, trait.no_habit, trait.tip, trait.tip_if_no_habit, trait.utmost}
            found |= {trait.question, *trait.answers}
    return found


def words_on_printed_pages():
    found = {NEVER, "from 1 to 2", "1 or more"}
    for game in filter(menu.has_knocking, all_games()):
        layout = page_of(game)
        usual = builtin_policy(game, layout.POLICY).settings
        found |= {f"How to win at {game.title}", layout.USUAL_PLAY, *layout.NUMBERS.values(), "all through the game"}
        house_rules = [{rule.name: value} for rule in game.house_rules for value in menu.values_of(rule)[:3]]
        for rules, has_habits, knock in product(map(game.read_rules, house_rules), (True, False), (25, 31)):
            settings = usual | dict.fromkeys(layout.HABITS, has_habits) | dict.fromkeys(layout.KNOCKS, knock)
            steps = layout.steps(settings, rules)
            pictures = [layout.card_values(rules), *(step.example for step in steps if step.example)]
            texts = [
                layout.small_print(settings, rules),
                *(step.words for step in steps),
                *(each.caption for each in pictures),
            ]
            found |= {sentence for text in texts for sentence in re.split(r"(?<=[.?!]) ", text)}
            found |= {words for step in steps for words in (step.title, *step.numbers)}
            for piles, _ in pictures:
                found |= {*piles, *(face.label for faces in piles.values() for face in faces)}
    return found


def words_in_tables():
    figures = [Estimate(0.3, 0.29, 0.4), Estimate(0, 0, 0.1), exactly(0.5)]
    return {
        *reasons._WORDS.values(),
        *reasons.HEADINGS.values(),
        *wording._WITH_ARTICLE.values(),
        *GRADES,
        FINE,
        *PLURALS,
        *ENDINGS.values(),
        ENDED_UNSEEN,
        *trettien_moves._AS_SAID.values(),
        *trettien_scenes._BUTTONS.values(),
        trettien_scenes._AND_KNOCK_BUTTON,
        *map(str, figures),
        "A file may have at most 1 MB.",
        "Stock",
        "draw",
    }


def all_words():
    found = words_in_python() | kinds_of_move() | words_in_javascript() | words_of_the_menu() | words_in_tables()
    found |= words_about_people() | words_on_printed_pages()
    return {words for words in found if re.search("[A-Za-z]", BLANK.sub("", words))}


def key_of(words):
    return words if words in NORWEGIAN else NUMBER.sub("#", words)


def test_the_catalogue_has_exactly_what_the_app_can_say():
    assert set(map(key_of, all_words())) == set(NORWEGIAN)


def test_a_translation_has_the_blanks_of_its_english():
    for english, norwegian in NORWEGIAN.items():
        assert sorted(BLANK.findall(english)) == sorted(BLANK.findall(norwegian)), english
