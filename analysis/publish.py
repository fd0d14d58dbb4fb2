"""Answers every question, or those named, and writes the index of the answers. `make reports` runs it.

python -m analysis.publish [QUESTION...]
"""

import sys

from analysis import expert, go_fish_tips, house_rules, knock, knock_risk, levels, master, scat_knock, seats, skill
from analysis.page import PAGE_FILE, REPORTS, read_question_and_answer

# In the order of the index.
QUESTIONS = {
    "knock": knock.main,
    "knock_risk": knock_risk.main,
    "house_rules": house_rules.main,
    "seats": seats.main,
    "skill": skill.main,
    "expert": expert.main,
    "master": master.main,
    "levels": levels.main,
    "go_fish_tips": go_fish_tips.main,
    "scat_knock": scat_knock.main,
}

INTRODUCTION = """# What the games teach

Every answer holds against the opponents that it names, under the default rules unless it says otherwise. Each ± is
a 95% interval, and a point is a percentage point of games won. `make reports` rebuilds these pages."""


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
    """Lists the question and the answer of every page that has been written."""
    paragraphs = [INTRODUCTION]
    for number, name in enumerate(QUESTIONS, 1):
        if (REPORTS / name / PAGE_FILE).exists():
            question, answer = read_question_and_answer(name)
            paragraphs.append(f"{number}. **[{question}]({name}/{PAGE_FILE})**\n   {answer}")
    (REPORTS / PAGE_FILE).write_text("\n\n".join(paragraphs) + "\n", "utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
