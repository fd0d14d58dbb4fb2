"""Checks that the hot loops are vectorised. A loop that is not gives the same results, several times more slowly.

Cached code cannot be looked into. So this module runs in a process of its own, with an empty cache.
"""

import logging
import os
import re
import subprocess
import sys
import tempfile

import cardsim
from analysis.shared.games import TRETTIEN
from cardsim.compiled.hints import LANE_ACCESS
from cardsim.compiled.libraries import loaded_kernels
from cardsim.core.game import all_games
from cardsim.games.trettien.starter import decide as threshold_bot

# These run other code than the built-in policies do at their defaults.
_MORE_TRETTIEN_POLICIES = (
    "threshold:swaps=patient",
    "threshold:swaps=careful",
    "threshold:swaps=expert",
    "chart:swaps=patient",
    threshold_bot,
)
# Parts of the names of the functions that must have vector code.
_HOT_FUNCTIONS = (
    "trettien.engine.dealing.deal",
    "trettien.engine.turns.open_turn",
    "trettien.engine.turns.play_moves",
    "trettien_policies_thresholds_threshold",
    "trettien_policies_thresholds_chart",
    "trettien_policies_page_page",
    "trettien_policies_rules_of_thumb_habits",
    "trettien.policies.scoring.choose_by_thumb",
    "trettien.networks.expert.list_outcome",
    "trettien.networks.master.list_moves",
    "scat.networks.expert.list_choices",
    "hopp_i_havet.networks.expert.list_ask",
    "hopp_i_havet.networks.master.list_asks",
    "thirty_one.engine.rounds.show_down",
    "scat.engine.turns.open_turn",
    "scat.engine.turns.play_moves",
    "scat_policies_threshold",
    "scat_page_page",
    "hopp_i_havet.engine.turns.play_moves",
    "hopp_i_havet_policies__perfect_memory",
)
_BOT = "compile_bot.<locals>.bot"

_VECTOR_STORE = re.compile(r"store <\d+ x ")
_STORE_OF_ONE_LANE = re.compile(rf"store (?!<).*!{LANE_ACCESS}")
# LLVM removes it from each loop that it vectorises.
_UNMET_HINT = "llvm.loop.vectorize.enable"
# LLVM gives these names to the blocks in which a vector is read or written lane by lane.
_ACCESS_LANE_BY_LANE = re.compile(r"^(pred|cond)\.(load|store)", re.MULTILINE)
# A bot reads its hand's value as a float. Without this, only the loop that marks its lanes is vectorised.
_VECTOR_OF_FLOATS = re.compile(r"<\d+ x double>")


def check_in_new_process() -> None:
    """Ends the benchmark with an error if a hot loop is not vectorised."""
    with tempfile.TemporaryDirectory() as empty_cache:
        done = subprocess.run([sys.executable, "-m", __name__], env=os.environ | {"CARDSIM_CACHE": empty_cache})
    if done.returncode != 0:
        sys.exit("The benchmark has stopped. docs/architecture.md tells how to keep a loop vectorised.")


def find_scalar_loops(code_by_name: dict[str, str]) -> list[str]:
    """Returns a sentence for each function, given by its LLVM code, that works on its lanes one at a time."""
    complaints = []
    for name, code in code_by_name.items():
        if _STORE_OF_ONE_LANE.search(code):
            complaints.append(f"{name} has a loop over lanes that is not vectorised.")
        elif _UNMET_HINT in code:
            complaints.append(f"{name} asks for vectors in a loop that has none, so LLVM prints a warning.")
        if _ACCESS_LANE_BY_LANE.search(code):
            complaints.append(f"{name} reads or writes a vector lane by lane.")
    return complaints


def _find_missing_vectors(code_by_name: dict[str, str]) -> list[str]:
    wanted = dict.fromkeys(_HOT_FUNCTIONS, _VECTOR_STORE) | {_BOT: _VECTOR_OF_FLOATS}
    return [
        f"{function} has no vector code."
        for function, pattern in wanted.items()
        if not any(function in name and pattern.search(code) for name, code in code_by_name.items())
    ]


def main() -> None:
    logging.getLogger("cardsim").disabled = True
    for game in all_games():
        for name in game.policy_names:
            cardsim.simulate(game.name, name, games=1 if name == "coach" else 10)
    for policy in _MORE_TRETTIEN_POLICIES:
        cardsim.simulate(TRETTIEN, policy, games=10)
    code_by_name = {library.name: library.get_llvm_str() for library in loaded_kernels()}
    if complaints := find_scalar_loops(code_by_name) + _find_missing_vectors(code_by_name):
        sys.exit("\n".join(["NOT VECTORISED:", *complaints]))


if __name__ == "__main__":
    main()
