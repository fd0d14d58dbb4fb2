// Puzzles: a position in which somebody went wrong, to be played again.

import { button, html, redraw } from "../../report/viewer/dom.js";
import { table } from "../../report/viewer/table.js";
import { marksKey } from "../../report/viewer/viewer.js";
import { say, t, withCards } from "../../report/viewer/words.js";
import { chances, describeSetup, gameNamed, gameTabs, latestGame, panel, setupOf, showRules, story } from "./parts.js";
import { moveButtons, pickerFor } from "./picking.js";
import { call } from "./server.js";

/** @param {Page} page @param {string[]} skipped The puzzles to put off. */
export async function practiceScreen(page, skipped = []) {
  const game = gameNamed(page, page.subject || latestGame(await call("GET", "games", page.signal)));
  /** @type {NextPuzzle} */
  const next = await call("POST", `${game.name}/puzzle`, page.signal, { skipped });
  const done = panel(
    t("You have solved them all"),
    html("p", {}, t("Play another game, and its errors become new puzzles.")),
    html("div", { class: "buttons" }, html("a", { class: "main", href: "#" }, t("Play"))),
  );
  const goOn = async (/** @type {string[]} */ toSkip) => {
    await practiceScreen({ ...page, subject: game.name }, [...skipped, ...toSkip]);
    scrollTo(0, 0);
  };
  const progress = [
    t("Solved: {solved} of {total}.", { solved: next.solved, total: next.total }),
    next.is_reviewing && ` ${t("More may come, since a game is being reviewed.")}`,
  ];
  redraw(
    page.root,
    html("h1", { class: "unseen" }, t("Practise")),
    gameTabs(page, "practice", game),
    next.puzzle
      ? puzzleStage(page, game, next.puzzle, progress, goOn)
      : [done, html("p", { class: "quiet" }, progress)],
  );
}

/**
 * @param {Page} page @param {Game} game @param {Puzzle} puzzle @param {Child} progress
 * @param {(toSkip: string[]) => void} goOn
 */
function puzzleStage(page, game, puzzle, progress, goOn) {
  const cast = { names: puzzle.names, you: puzzle.seat };
  const board = html("div");
  const feedback = html("div", { class: "hint", "aria-live": "polite" });
  const picker = pickerFor(puzzle.turn, () => draw(picker), answerWith);

  /** @param {Picker} [active] @param {Answer} [answer] */
  function draw(active, answer) {
    const marks = answer?.is_right
      ? { best: answer.mark.played }
      : { best: answer?.hint.best, played: answer?.mark.played };
    let message = t("Thinking…");
    if (active) message = `${t("Find the best move.")} ${say(puzzle.turn.prompt)}`;
    if (answer) message = verdict(answer);
    const rules = button(t("Rules"), () => showRules(game, puzzle.sentences));
    const next = answer
      ? button(t("Next puzzle"), () => goOn([]), { class: "main", "data-next": true })
      : button(t("Skip this one"), active && (() => goOn([puzzle.key])));
    const moves = html("div", { class: "buttons moves" }, moveButtons(puzzle.turn.buttons, active, marks.best));
    redraw(
      board,
      table(puzzle.scenes, { cast, bottom: puzzle.seat, message, picker: active, ...marks }),
      html("div", { class: "controls" }, moves, html("div", { class: "buttons minor tools" }, rules, next)),
    );
  }

  /** @param {Choice} choice */
  async function answerWith(choice) {
    draw();
    /** @type {Answer} */
    const answer = await call("POST", "answers", page.signal, { puzzle: puzzle.key, move: choice.move }).catch(
      (error) => {
        draw(picker);
        throw error;
      },
    );
    draw(undefined, answer);
    redraw(feedback, explanation(answer, puzzle, cast));
    feedback.querySelector("p")?.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  draw(picker);
  const origin = puzzle.is_own ? t("This is from one of your games.") : t("This is from the starter set.");
  const about = html(
    "div",
    { class: "quiet" },
    html("p", {}, origin, puzzle.is_return && ` ${t("You have missed it before.")}`, " ", progress),
    html("p", {}, describeSetup(game, setupOf(puzzle))),
  );
  return html(
    "div",
    { class: "stage" },
    board,
    html("div", { class: "side" }, feedback, about, story(puzzle.scenes, cast)),
  );
}

/** @param {Answer} answer */
function verdict(answer) {
  return answer.is_right ? t("Right!") : t("Not quite. This one will come back.");
}

/** @param {Answer} answer @param {Puzzle} puzzle @param {Cast} cast */
function explanation(answer, puzzle, cast) {
  const isBest = answer.mark.played.move === answer.hint.best.move;
  const then = t("In the game you played “{move}”.", { move: say(answer.played_then.said, cast) });
  return [
    html("h2", { class: answer.is_right ? "right" : "wrong" }, verdict(answer)),
    html("p", {}, withCards(say(answer.mark.says, cast))),
    isBest && html("p", {}, withCards(say(answer.hint.reason, cast))),
    !answer.is_right && marksKey(answer.mark.played, answer.hint.best, cast),
    puzzle.is_own && html("p", {}, withCards(then)),
    chances(answer.hint, cast),
  ];
}
