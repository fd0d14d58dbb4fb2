// Steps through a reviewed game. Both the app and the page of `cardsim review --out` show it.

import { button, html, redraw } from "./dom.js";
import { graph } from "./graph.js";
import { sliding, table } from "./table.js";
import { capitalised, say, t, tell, withCards } from "./words.js";

/**
 * @param {Walkthrough} game
 * @param {number | null} you The seat to call "you".
 * @param {string} address That of the page, to which a move's is added.
 * @param {AbortSignal} [signal] It is aborted when the viewer is no longer shown.
 */
export function viewer(game, you, address, signal) {
  const cast = { names: game.names, you };
  const last = game.scenes.length - 1;
  const sceneBefore = (/** @type {number} */ move) =>
    game.scenes.findIndex((each) => each.to_move && each.moves_made === move - 1);
  const marks = new Map(game.marks.map((mark) => [sceneBefore(mark.number), mark]));
  const errors = [...marks].filter(([, mark]) => mark.grade !== "fine");
  let current = 0;

  const slider = html("input", {
    type: "range",
    max: last,
    "aria-label": t("Move"),
    oninput: () => goTo(slider.valueAsNumber),
  });
  const reveal = html("input", { type: "checkbox", onchange: () => draw() });
  const board = html("div");
  const steps = html("div", { class: "buttons" });
  const verdict = html("div", { class: "comment", "aria-live": "polite" });
  const chart = html("div");
  const jumps = html("div", { class: "jumps" });
  const label = html("label", { class: "reveal" }, reveal, t("Show the hidden cards too"));
  const root = html(
    "div",
    { class: "stage viewer" },
    board,
    html("div", { class: "side" }, steps, verdict, chart, slider, jumps, label),
  );

  function draw() {
    const scene = game.scenes[current];
    const mark = marks.get(current);
    const pointedOut = mark && mark.grade !== "fine" ? { best: mark.best, played: mark.played } : {};
    const options = { cast, bottom: game.seat ?? 1, showsRealHands: reveal.checked, ...pointedOut };
    const [nextError] = errors.find(([each]) => each > current) ?? errors[0] ?? [];
    redraw(board, table(game.scenes.slice(0, current + 1), options));
    redraw(
      steps,
      button(t("← Back"), current > 0 && (() => goTo(current - 1))),
      button(t("Forward →"), current < last && (() => goTo(current + 1))),
      button(t("Next error"), nextError !== undefined && (() => goTo(nextError)), { class: "main" }),
    );
    redraw(verdict, comment(scene, game.scenes[current + 1], mark, cast));
    redraw(chart, marks.size > 0 && graph(game, marks, cast, current, goTo));
    redraw(
      jumps,
      errors.map(([each, error]) => jump(each, error)),
    );
    slider.valueAsNumber = current;
  }

  /** @param {number} scene @param {Mark} error */
  function jump(scene, error) {
    const words = `${t("Move {number}", { number: error.number })}: ${t(error.grade)}`;
    return button(words, () => goTo(scene), {
      class: `grade ${error.grade}`,
      "aria-current": scene === current && "step",
    });
  }

  /** @param {number} scene */
  function goTo(scene) {
    const isOneStep = scene === current + 1;
    current = Math.min(Math.max(scene, 0), last);
    if (isOneStep) sliding(board, game.scenes[current].moved, draw);
    else draw();
    // On a phone the verdict lies below the table, where the page's heading would push it out of sight.
    if (steps.offsetLeft === board.offsetLeft && root.getBoundingClientRect().top > 0) root.scrollIntoView();
    // The address holds the move, so that a reload finds it again.
    const { moves_made, to_move } = game.scenes[current];
    history.replaceState(null, "", `${address}move-${moves_made + (to_move ? 1 : 0)}`);
  }

  function showLinked() {
    const move = location.hash.match(/move-(\d+)$/);
    current = move ? Math.max(sceneBefore(Number(move[1])), 0) : 0;
    draw();
  }

  /** @param {KeyboardEvent} event */
  function stepByKey(event) {
    const stride = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    // The slider hears these keys itself, and with Alt they belong to the browser.
    if (stride && event.target !== slider && !event.altKey) goTo(current + stride);
  }

  addEventListener("hashchange", showLinked, { signal });
  addEventListener("keydown", stepByKey, { signal });
  showLinked();
  return root;
}

/** @param {Scene} scene @param {Scene | undefined} next @param {Mark | undefined} mark @param {Cast} cast */
function comment(scene, next, mark, cast) {
  const place = [
    scene.round && t("Round {number}", { number: scene.round }),
    scene.to_move && t("Move {number}", { number: scene.moves_made + 1 }),
  ];
  const grade = mark && html("span", { class: `grade ${mark.grade}` }, capitalised(t(mark.grade)));
  const heading = html("h2", {}, place.filter(Boolean).join(" · ") || t("The end"), " ", grade);
  if (!mark) {
    const news = scene.to_move ? (next?.news.slice(0, 1) ?? []) : scene.news;
    const told = news.map((each) => tell(each, cast)).join(" ");
    return [heading, html("p", {}, withCards(scene.to_move && told ? t("Next: {news}", { news: told }) : told))];
  }
  const chance = mark.chance_in_words && say(mark.chance_in_words);
  return [
    heading,
    mark.grade !== "fine" && marksKey(mark.played, mark.best, cast),
    html("p", {}, withCards(say(mark.says, cast))),
    chance && html("p", {}, t("The chance to win after the move: {chance}", { chance })),
  ];
}

/** Tells what the marks on the cards mean. @param {Choice} played @param {Choice} best @param {Cast} cast */
export function marksKey(played, best, cast) {
  return html(
    "p",
    { class: "marks-key" },
    html("span", { class: "key played" }, withCards(capitalised(say(played.said, cast)))),
    html("span", { class: "key best" }, withCards(capitalised(say(best.said, cast)))),
  );
}
