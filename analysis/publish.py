"""`make reports`: answers every question, or those named, and writes the index of the answers."""

import sys
from importlib import import_module

from analysis.writing import REPORTS

QUESTIONS = ("knock", "knock_risk", "house_rules", "seats", "skill", "expert", "go_fish_tips")
INTRODUCTION = """# What the games teach

Every answer holds against the opponents that it names, under the default rules unless it says otherwise. Each ± is
a 95% interval, and a point is a percentage point of games won. `make reports` rebuilds these pages."""


def main(wanted: list[str]) -> None:
    entries = []
    for number, name in enumerate(QUESTIONS, 1):
        if name in wanted or not wanted:
            print(f"Answering: {name}", flush=True)
            import_module(f"analysis.{name}").main()
        if (page := REPORTS / name / "README.md").exists():
            question, answer, *_ = page.read_text("utf-8").split("\n\n")
            entries.append(f"{number}. **[{question.lstrip('# ')}]({name}/README.md)**\n   {answer.strip('*')}")
    (REPORTS / "README.md").write_text("\n\n".join([INTRODUCTION, *entries]) + "\n", "utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
