"""A player can read every kind of page: it is in a player's words, and it fits a phone and a laptop."""

import html
import json
import re

import pytest
from browser import needs_browser, title_in_browser
from support import cli_in_process, play_randomly

import cardsim

LEAST_FONT_PIXELS = 11
LONG_NAME = "Great aunt Wilhelmina Margaretha"
PATIENT = "threshold:knock=24,swaps=patient"
STUDIES = {
    "sweep": "sweep trettien --vary knock=20..30 --players 2,3",
    "two_way": "sweep trettien --vary knock=21,23,24 --vary swaps=hasty,patient --players 2",
    "by_rule": "sweep scat --vary knock=20,24 --vary knocker_tie=safe,loses --players 2",
    "simulate": f"simulate trettien --policy {PATIENT} --field NAME=early --field threshold",
    "compare": f"compare trettien threshold {PATIENT}",
    "series": "series scat --policy threshold:gain=2 --field threshold --length 2",
    "league": "league hopp-i-havet random greedy memory:recall=0.5",
    "matrix": "matrix trettien --vary knock=17..30 --players 2",
    "matrix_of_policies": f"matrix trettien --policy early --policy {PATIENT} --players 2",
    "tune": "tune scat",
    "card": "chart trettien --players 9",
    "page": "chart scat --page --players 2",
    "variants": "variants hopp-i-havet --policy memory --vary ending=all_books,any_empty_hand --vary refill=2",
    "odds": "odds trettien",
}

# Shows each page in a frame of each width, and writes what it measures into its own title.
MEASURING_SCRIPT = """
<script>
function overlap(a, b) {
    const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
    const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
    return across > 2 && down > 4;
}

// A picture's texts cannot be reached, so it is drawn again in this page, at the same size.
function measureChart(image) {
    const holder = document.body.appendChild(document.createElement("div"));
    const bytes = Uint8Array.from(atob(image.currentSrc.split(",")[1]), letter => letter.charCodeAt(0));
    holder.innerHTML = new TextDecoder().decode(bytes);
    const svg = holder.querySelector("svg");
    svg.style = `width: ${image.width}px; height: ${image.height}px`;
    const frame = svg.getBoundingClientRect();
    const scale = image.width / svg.viewBox.baseVal.width;
    const texts = [...svg.querySelectorAll("text")].filter(text => text.getBoundingClientRect().bottom > frame.top);
    const boxes = texts.map(text => text.getBoundingClientRect());
    const isCutOff = box => box.left < frame.left - 1 || box.right > frame.right + 1;
    const isCovered = box => boxes.some(other => other !== box && overlap(box, other));
    return {
        smallest: Math.min(...texts.map(text => parseFloat(getComputedStyle(text).fontSize) * scale)),
        hidden: texts.filter((_, n) => isCutOff(boxes[n]) || isCovered(boxes[n])).map(text => text.textContent),
    };
}

function measure(frame) {
    const page = frame.contentDocument;
    page.querySelectorAll("details").forEach(details => (details.open = true));
    const boxes = [page.documentElement, ...page.querySelectorAll("main, .table-frame, td")];
    return {
        page: frame.name,
        width: Number(frame.width),
        overflow: Math.max(...boxes.map(box => box.scrollWidth - box.clientWidth)),
        stacked: [...page.querySelectorAll("table")].map(table => getComputedStyle(table).display === "block"),
        charts: [...page.images].map(measureChart),
    };
}
onload = () => (document.title = JSON.stringify([...document.querySelectorAll("iframe")].map(measure)));
</script>
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Gives a folder with a report of each kind, and a review."""
    folder = tmp_path_factory.mktemp("pages")
    for name, command in STUDIES.items():
        words = [word.replace("NAME", LONG_NAME) for word in command.split()]
        cli_in_process(*words, "--games", 400, "--threads", 1, "--out", folder / name)
    record = play_randomly(cardsim.Match("trettien"), moves=2).record()
    cardsim.review(record, seat=1, field="threshold", out=folder / "review")
    return folder


def prose_of(page):
    """Returns a page's text, without what is set as code."""
    without_code = re.sub(r"<(style|script|code|pre)\b.*?</\1>", "", page.read_text("utf-8"), flags=re.DOTALL)
    return html.unescape(re.sub("<[^>]*>", " ", without_code))


@pytest.mark.parametrize("name", [*STUDIES, "review"])
def test_what_users_type_is_set_as_code_and_never_stands_in_prose_or_a_chart(folder, name):
    for page in [folder / name / "index.html", *(folder / name).glob("*.svg")]:
        # The table of house rules explains their values by name.
        prose = re.sub(r"Every house rule, as.*Reproduce it", "", prose_of(page), flags=re.DOTALL)
        assert not re.findall(r"`|\w=\w|[a-z]_[a-z]|--[a-z]|</?code>", prose), page.name


@pytest.mark.parametrize(
    ("name", "explanation"),
    [
        ("sweep", "22, 23 and 24 play exactly alike"),
        ("sweep", "hasty: it knocks even when a better card lies open"),
        ("two_way", "23 and 24 play exactly alike"),
        ("two_way", "hasty swaps: The player knocks as soon as"),
        ("compare", "patient swaps: The player first makes any swap"),
    ],
)
def test_a_word_is_explained_before_the_first_section(folder, name, explanation):
    opening, _, _ = (folder / name / "index.html").read_text("utf-8").partition("<section>")
    assert explanation in " ".join(re.sub("<[^>]*>", "", opening).split())


def test_a_page_says_how_each_player_plays(folder):
    prose = " ".join(prose_of(folder / "simulate" / "index.html").split())
    assert f"{LONG_NAME}: Knocking early. The player who knocks early" in prose
    assert "Knocks with a hand worth 25 or more" in prose


@needs_browser
def test_nothing_is_cut_off_and_the_charts_can_be_read(folder):
    frames = [
        f'<iframe name="{name}" src="{name}/index.html" width="{width}"></iframe>'
        for name in [*STUDIES, "review"]
        for width in (360, 700, 1200)
    ]
    (folder / "frames.html").write_text('<meta charset="utf-8">' + "".join(frames) + MEASURING_SCRIPT)
    pages = json.loads(html.unescape(title_in_browser(folder / "frames.html")))

    assert [(page["page"], page["width"]) for page in pages if page["overflow"] > 0] == []
    assert [page["stacked"][:2] for page in pages if page["page"] == "card"] == [[False, False]] * 3
    charts = [{"page": page["page"], "width": page["width"], **chart} for page in pages for chart in page["charts"]]
    assert len(charts) > len(frames)
    assert [chart for chart in charts if chart["hidden"]] == []
    assert [chart for chart in charts if chart["width"] == 360 and chart["smallest"] < LEAST_FONT_PIXELS] == []
