// The review of a game.

import { button, html, redraw } from "../../report/viewer/dom.js";
import { viewer } from "../../report/viewer/viewer.js";
import { nameOf, say, t } from "../../report/viewer/words.js";
import { address, assumptions, gameNamed, panel, showAnew } from "./parts.js";
import { call, gamePath } from "./server.js";

/** @param {Page} page */
export async function reviewScreen(page) {
  /** @type {Summary & {lesson: Lesson | null}} */
  const reviewed = await call("POST", `${gamePath(page.subject)}/review`, page.signal);
  const { lesson } = reviewed;
  const title = html("h1", {}, t("{game}: your review", { game: gameNamed(page, reviewed.game).title }));
  if (!lesson) {
    redraw(page.root, title, seatChoice(page, reviewed));
    return;
  }
  const { walkthrough } = lesson;
  const practise = html("a", { class: "main", href: address("practice", reviewed.game) }, t("Practise your errors"));
  const unjudged = t("Moves that it cannot judge, since turns or cards are lacking: {moves}.", {
    moves: lesson.unjudged,
  });
  const back = reviewed.follower
    ? html("a", { href: address("follow", page.subject) }, t("Back to the game"))
    : html("a", { href: "#" }, t("Play"));
  const luck = t("The deals moved your chance to win by {luck} percentage points.", { luck: say(lesson.luck) });
  redraw(
    page.root,
    html("div", { class: "title" }, title, html("p", {}, headline(lesson), lesson.unjudged > 0 && ` ${unjudged}`)),
    walkthrough.scenes.length > 0 &&
      viewer(walkthrough, walkthrough.seat, `${address("review", page.subject)}/`, page.signal),
    html(
      "section",
      { class: "panel" },
      walkthrough.marks.length > 0 && html("p", {}, luck),
      assumptions(walkthrough.assumptions.map((each) => say(each))),
      html("div", { class: "buttons" }, lesson.errors.length > 0 && practise, back),
    ),
    !(reviewed.human || reviewed.follower) && seatChoice(page, reviewed),
  );
}

/** @param {Lesson} lesson */
function headline(lesson) {
  const facts = { moves: lesson.walkthrough.marks.length, errors: lesson.errors.length, cost: say(lesson.cost) };
  if (facts.moves === 0) return t("No move can be judged. The record has none by this player, or lacks their cards.");
  if (facts.errors === 0 && lesson.unjudged > 0) return t("The review finds no error in {moves} of your moves.", facts);
  if (facts.errors === 0) return t("Well played. The review finds no error in your moves.");
  return t("Your moves: {moves}. Errors: {errors}, which cost {cost} percentage points of your chance to win.", facts);
}

/** @param {Page} page @param {Summary} game */
function seatChoice(page, game) {
  const choose = async (/** @type {number} */ seat) => {
    await call("POST", `${gamePath(page.subject)}/seat`, page.signal, { seat });
    showAnew(address("review", page.subject));
  };
  const players = game.names.map((_, place) =>
    button(nameOf(place + 1, { names: game.names, you: null }), () => choose(place + 1)),
  );
  return panel(t("Which player were you?"), html("div", { class: "buttons" }, players));
}
