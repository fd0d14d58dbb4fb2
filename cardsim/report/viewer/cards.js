// Draws the cards. A face is 100 wide and 140 high, with its origin in the centre.

import { svg } from "./dom.js";
import { t } from "./words.js";

/** @type {Record<string, {name: string, shape: string}>} */
const SUITS = {
  C: {
    name: "{rank} of clubs",
    shape:
      "M0-49a22 22 0 1 0 .01 0ZM-27-11a22 22 0 1 0 .01 0ZM27-11a22 22 0 1 0 .01 0Z" +
      "M0-20L-12 8L-3 12Q-5 38-18 48H18Q5 38 3 12L12 8Z",
  },
  D: { name: "{rank} of diamonds", shape: "M0-50Q16-22 38 0Q16 22 0 50Q-16 22-38 0Q-16-22 0-50Z" },
  H: { name: "{rank} of hearts", shape: "M0 46C-12 26-48 6-48-20C-48-50-8-54 0-24C8-54 48-50 48-20C48 6 12 26 0 46Z" },
  S: {
    name: "{rank} of spades",
    shape: "M0-50C12-28 46-12 46 12C46 36 14 40 4 20Q6 40 18 48H-18Q-6 40-4 20C-14 40-46 36-46 12C-46-12-12-28 0-50Z",
  },
};
/** @type {Record<string, string>} */
const RANK_NAMES = { J: "jack", Q: "queen", K: "king", A: "ace" };

/** The heights of the pips: in both side columns, and in the middle one. @type {Record<string, number[][]>} */
const PIPS = {
  2: [[], [-36, 36]],
  3: [[], [-36, 0, 36]],
  4: [[-36, 36], []],
  5: [[-36, 36], [0]],
  6: [[-36, 0, 36], []],
  7: [[-36, 0, 36], [-18]],
  8: [
    [-36, 0, 36],
    [-18, 18],
  ],
  9: [[-42, -14, 14, 42], [0]],
  10: [
    [-42, -14, 14, 42],
    [-28, 28],
  ],
};
/** @type {Record<string, {hair: string, hat: string}>} */
const COURTS = {
  J: { hair: "M-11-36h22v12h-22Z", hat: "M-12-35Q-14-47 2-46L17-53L12-35Z" },
  Q: { hair: "M-10-38h20Q12-24 17-15H-17Q-12-24-10-38Z", hat: "M-9-36L-12-45L-5-42L0-49L5-42L12-45L9-36Z" },
  K: { hair: "M-11-36h22v14L0-8L-11-22Z", hat: "M-11-35V-50L-5.5-43L0-51L5.5-43L11-50V-35Z" },
};

/** Returns a card's rank, and its suit if that is known. @param {string} card */
export function parts(card) {
  return card.slice(-1) in SUITS ? [card.slice(0, -1), card.slice(-1)] : [card, ""];
}

/** Returns what a screen reader calls a card. @param {string} card */
export function cardName(card) {
  if (card === "?") return t("a card face down");
  const [rank, suit] = parts(card);
  const rankName = t(RANK_NAMES[rank] ?? rank);
  return suit ? t(SUITS[suit].name, { rank: rankName }) : rankName;
}

/** @param {string} suit @param {number} x @param {number} y @param {number} size */
function pip(suit, x, y, size, isUpsideDown = false) {
  const transform = `translate(${x} ${y}) scale(${size / 100}) rotate(${isUpsideDown ? 180 : 0})`;
  return svg("path", { d: SUITS[suit].shape, transform });
}

/** @param {() => Child} drawHalf */
function bothWaysUp(drawHalf) {
  return [svg("g", {}, drawHalf()), svg("g", { transform: "rotate(180)" }, drawHalf())];
}

/** @param {string} rank */
function courtFigure(rank) {
  return [
    svg("path", { d: "M-21 0Q-21-17-7-19H7Q21-17 21 0Z" }),
    svg("path", { class: "trim", d: "M-12-18L0-4L12-18L17-15L4 0H-4L-17-15Z" }),
    svg("path", { class: "hair", d: COURTS[rank].hair }),
    svg("ellipse", { class: "skin", cy: -28, rx: 8, ry: 9 }),
    svg("path", { class: "features", d: "M-3.5-30v.5M3.5-30v.5M-2.5-24Q0-22.5 2.5-24" }),
    svg("path", { class: rank === "J" ? "" : "trim", d: COURTS[rank].hat }),
  ];
}

/** @param {string} rank @param {string} suit */
function picture(rank, suit) {
  if (rank === "A") return pip(suit, 0, 0, 52);
  if (rank in COURTS) {
    const frame = svg("rect", { class: "frame", x: -22, y: -56, width: 44, height: 112, rx: 3 });
    return [frame, bothWaysUp(() => courtFigure(rank))];
  }
  const [sides, middle] = PIPS[rank];
  return [
    sides.map((y) => [-14, 14].map((x) => pip(suit, x, y, 17, y > 0))),
    middle.map((y) => pip(suit, 0, y, 17, y > 0)),
  ];
}

/** @param {string} rank @param {string} suit */
function corner(rank, suit) {
  const narrowed = rank === "10" ? { textLength: 24, lengthAdjust: "spacingAndGlyphs" } : {};
  return [svg("text", { x: -36, y: -43, "font-size": 26, ...narrowed }, rank), pip(suit, -37, -29, 17)];
}

/** A small card shows just its rank and its suit, as large as they can be. @param {string} card */
export function face(card, isSmall = false) {
  const [rank, suit] = parts(card);
  const attributes = {
    viewBox: "-50 -70 100 140",
    class: suit === "D" || suit === "H" ? "red" : "",
    "aria-hidden": "true",
  };
  if (suit && !isSmall)
    return svg(
      "svg",
      attributes,
      bothWaysUp(() => corner(rank, suit)),
      picture(rank, suit),
    );
  const large = svg("text", { y: suit ? -8 : 22, "font-size": 62 }, rank);
  return svg("svg", attributes, large, suit && pip(suit, 0, 32, 56));
}
