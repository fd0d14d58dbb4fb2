// Draws win rates with their intervals, beside a fair share. A tap on a column tells its figure.

import { classes, html, svg } from "../../report/viewer/dom.js";
import { t } from "../../report/viewer/words.js";

const WIDTH = 340;
const LEFT = 32;
const TOP = 8;
const BOTTOM = 150;
const HEIGHT = 178;
const GRID_STEPS = [0.01, 0.02, 0.05, 0.1, 0.2];
const MOST_GRID_LINES = 7;

/**
 * @param {string} axis What the columns are. @param {Column[]} columns
 * @param {number} chosen The place of the column whose figure is told. @param {(place: number) => void} choose
 */
export function chart(axis, columns, chosen, choose) {
  const least = Math.min(...columns.flatMap(({ wins, fair }) => [wins.low, fair]));
  const most = Math.max(...columns.flatMap(({ wins, fair }) => [wins.high, fair]));
  const step = GRID_STEPS.find((each) => (most - least) / each < MOST_GRID_LINES - 2) ?? 0.25;
  const [first, last] = [Math.floor(least / step), Math.ceil(most / step)];
  const down = (/** @type {number} */ share) => BOTTOM - ((BOTTOM - TOP) * (share / step - first)) / (last - first);
  const width = (WIDTH - LEFT) / columns.length;

  const grid = Array.from({ length: last - first + 1 }, (_, place) => {
    const share = (first + place) * step;
    return [
      svg("path", { class: "grid", d: `M${LEFT} ${down(share)}H${WIDTH}` }),
      svg("text", { class: "tick", x: LEFT - 3, y: down(share) + 3 }, t(`${Math.round(100 * share)}%`)),
    ];
  });
  const drawn = columns.map(({ label, wins, fair, isMarked, told }, place) => {
    const left = LEFT + place * width;
    const x = left + width / 2;
    const onkeydown = (/** @type {Event} */ event) => {
      if (event instanceof KeyboardEvent && event.key === "Enter") choose(place);
    };
    const state = { role: "button", tabindex: 0, "aria-label": told, "data-key": `${axis} ${label}` };
    return svg(
      "g",
      {
        class: classes({ column: true, chosen: place === chosen, marked: isMarked }),
        ...state,
        onclick: () => choose(place),
        onkeydown,
      },
      svg("rect", { x: left, width, height: HEIGHT }),
      svg("path", { class: "fair", d: `M${left} ${down(fair)}h${width}` }),
      svg("path", {
        class: "interval",
        d: `M${x} ${down(wins.low)}V${down(wins.high)}m-3 0h6M${x - 3} ${down(wins.low)}h6`,
      }),
      svg("circle", { cx: x, cy: down(wins.value), r: 2.6 }),
      // A label such as 22–24 takes two lines.
      label
        .split(/(?=[–/½])/)
        .slice(0, 2)
        .map((part, line) => svg("text", { x, y: BOTTOM + 13 + 11 * line }, part)),
    );
  });
  return html(
    "figure",
    { class: "chart" },
    svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "group", "aria-label": axis }, grid, drawn),
    html("p", { class: "axis-title quiet" }, axis),
    html("figcaption", { "aria-live": "polite" }, columns[chosen].told),
  );
}
