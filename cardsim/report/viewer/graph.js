// Draws the chance to win through a game, with its interval, and a mark at each error.

import { html, svg } from "./dom.js";
import { nameOf, t } from "./words.js";

const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#8a6d00", "#56b4e9", "#1c2430", "#7b4fc9", "#777777"];

/**
 * Returns a seat's chance after each of its moves, and its result where it went out or the game ended.
 * @param {Walkthrough} game @param {Map<number, Mark>} marks By the scene. @param {number} seat
 */
function pointsOf(game, marks, seat) {
  const points = [...marks].flatMap(([x, mark]) => (mark.seat === seat && mark.chance ? [{ x, ...mark.chance }] : []));
  const result = game.results[seat - 1];
  const x = game.scenes.findIndex((scene) => scene.hands[seat - 1].is_out || scene.winners.length);
  return result === null || x < 0 ? points : [...points, { x, value: result, low: result, high: result }];
}

/**
 * @param {Walkthrough} game @param {Map<number, Mark>} marks @param {Cast} cast
 * @param {number} current The scene that is shown. @param {(scene: number) => void} goTo
 */
export function graph(game, marks, cast, current, goTo) {
  const last = Math.max(game.scenes.length - 1, 1);
  const across = (/** @type {number} */ scene) => (100 * scene) / last;
  const down = (/** @type {number} */ chance) => 100 * (1 - chance);
  const seats = [...new Set(game.marks.map((mark) => mark.seat))].sort();

  const lines = seats.map((seat, place) => {
    const points = pointsOf(game, marks, seat);
    const path = (/** @type {"value" | "low" | "high"} */ key) =>
      points.map((each) => `${across(each.x)},${down(each[key])}`);
    const band = svg("polygon", {
      points: [...path("high"), ...path("low").reverse()].join(" "),
      fill: COLOURS[place],
    });
    return [band, svg("polyline", { points: path("value").join(" "), stroke: COLOURS[place] })];
  });
  const errors = [...marks].map(([scene, { chance, cost, grade }]) => {
    if (grade === "fine" || !chance) return null;
    const start = `M${across(scene)} ${down(chance.value)}`;
    return [
      svg("path", { class: `drop ${grade}`, d: `${start}v${-100 * cost}` }),
      svg("path", { class: `dot ${grade}`, d: `${start}h0` }),
    ];
  });
  const rounds = game.scenes.map((scene, number) => (scene.moved ? "" : `M${across(number)} 0V100`));

  const plot = svg(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": t("The chance to win") },
    svg("path", { class: "grid", d: `M0 0H100M0 50H100M0 100H100${rounds.join("")}` }),
    lines,
    svg("path", { class: "now", d: `M${across(current)} 0V100` }),
    errors,
  );
  plot.addEventListener("click", (event) => {
    const box = plot.getBoundingClientRect();
    goTo(Math.round((last * (event.clientX - box.x)) / box.width));
  });

  const legend = seats.map((seat, place) => {
    const key = html("span", { class: "key" }, nameOf(seat, cast));
    key.style.borderColor = COLOURS[place];
    return key;
  });
  return html(
    "figure",
    { class: "graph" },
    html("figcaption", {}, t("The chance to win"), seats.length > 1 && legend),
    html(
      "div",
      { class: "axis", "aria-hidden": "true" },
      ["100%", "50%", "0%"].map((each) => html("span", {}, each)),
    ),
    plot,
  );
}
