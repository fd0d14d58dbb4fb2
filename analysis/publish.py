"""Answers every question, or those named, and writes the index of the answers. `make reports` runs it.

python -m analysis.publish [QUESTION...]
"""

import sys

from analysis.questions import (
    coach,
    expert,
    go_fish_tips,
    house_rules,
    knock,
    knock_risk,
    levels,
    master,
    own_rules,
    scat_knock,
    seats,
    skill,
)
from analysis.shared.page import PAGE_FILE, REPORTS, read_question_and_opening

# In the order of the index.
QUESTIONS = {
    "knock": knock.main,
    "knock_risk": knock_risk.main,
    "house_rules": house_rules.main,
    "own_rules": own_rules.main,
    "seats": seats.main,
    "skill": skill.main,
    "expert": expert.main,
    "master": master.main,
    "coach": coach.main,
    "levels": levels.main,
    "go_fish_tips": go_fish_tips.main,
    "scat_knock": scat_knock.main,
}

INTRODUCTION = """# What the games teach

Each answer holds against the opponents that it names. The rules are the default ones, unless it says otherwise.

- The games are [Trettien](../docs/trettien.md) (31 with 32 cards), [Scat](../docs/scat.md) (31 with 52 cards)
  and [Hopp i havet](../docs/hopp-i-havet.md) (Go Fish).
- A *fair share* is what each player wins when all play equally well. With four players it is 25% of the games.
- The *expert* and the *master* are cardsim's [trained computer players](../docs/experts.md).
- Each ± is a 95% interval.

Each question links to its full page. `make reports` rebuilds them all."""


def main(names: list[str]) -> None:
    for name in names:
        if name not in QUESTIONS:
            sys.exit(f"There is no question {name!r}. Choose from: {', '.join(QUESTIONS)}.")
    for name in names or QUESTIONS:
        print(f"Answering: {name}", flush=True)
        write_page = QUESTIONS[name]
        write_page()
    write_index()


def write_index() -> None:
    """Lists the question and the opening of every page that has been written."""
    paragraphs = [INTRODUCTION]
    for name in QUESTIONS:
        if (REPORTS / name / PAGE_FILE).exists():
            question, opening = read_question_and_opening(name)
            paragraphs += [f"## [{question}]({name}/{PAGE_FILE})", opening]
    (REPORTS / PAGE_FILE).write_text("\n\n".join(paragraphs) + "\n", "utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
