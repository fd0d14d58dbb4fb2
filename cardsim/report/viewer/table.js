// Draws one scene as a card table, and slides the cards from where they lay before.

import { cardName, face, parts } from "./cards.js";
import { classes, html } from "./dom.js";
import { capitalised, nameOf, say, t, tell, withCards } from "./words.js";

const SLIDE = { duration: 380, easing: "ease-out" };
const SCALE_OF_A_NEW_CARD = 0.6;

/**
 * @param {Scene[]} scenes The last is drawn. The others tell each player's latest move.
 * @param {TableOptions} options
 */
export function table(scenes, options) {
  const scene = scenes[scenes.length - 1];
  const players = scene.hands.length;
  const others = Array.from({ length: players - 1 }, (_, place) => ((options.bottom + place) % players) + 1);
  // A move stands at its player's seat. The middle tells what concerns everybody, such as a showdown.
  const sequel = scene.news.slice(scene.moved ? 1 : 0);
  const told = scene.to_move ? sequel.filter((each) => !each.seat) : sequel;
  const message = [...told.map((each) => tell(each, options.cast)), options.message].filter(Boolean).join(" ");
  return html(
    "section",
    {
      class: classes({ table: true, crowded: players > 3 }),
      tabindex: -1,
      "data-key": "table",
      "aria-label": t("The table"),
    },
    html(
      "div",
      { class: "opponents" },
      others.map((each) => seat(each, scenes, options)),
    ),
    html(
      "div",
      { class: "piles" },
      scene.piles.map((each) => pile(each, options)),
    ),
    html("p", { class: "message" }, withCards(message)),
    seat(options.bottom, scenes, options),
  );
}

/** @param {number} number @param {Scene[]} scenes @param {TableOptions} options */
function seat(number, scenes, options) {
  const scene = scenes[scenes.length - 1];
  const hand = ((options.showsRealHands && scene.real_hands) || scene.hands)[number - 1];
  const isBottom = number === options.bottom;
  const isToMove = scene.to_move === number;
  const name = nameOf(number, options.cast);
  const states = { seat: true, bottom: isBottom, "to-move": isToMove, out: hand.is_out, lost: hand.has_lost };
  // Only the mover's cards are part of a move. Another hand may show the same ranks.
  const cardOptions = isToMove ? options : { cast: options.cast, bottom: options.bottom };
  return html(
    "div",
    { class: classes(states), role: "group", "aria-label": name, "data-seat": number },
    html(
      "div",
      { class: "heading" },
      html("strong", { class: "name" }, name),
      lives(hand),
      hand.books && books(hand.books),
      hand.value && html("span", { class: "tag value", title: t("The hand's value") }, hand.value),
      isToMove &&
        html(
          "span",
          { class: isBottom ? "tag turn" : "unseen" },
          number === options.cast.you ? t("your turn") : t("to move"),
        ),
      hand.has_knocked && html("span", { class: "tag knock" }, t("knocked")),
      scene.winners.includes(number) && html("span", { class: "tag turn" }, t("winner")),
    ),
    hand.books ? cardsByRank(hand.cards, !isBottom, cardOptions) : cards(hand.cards, !isBottom, cardOptions),
    html("p", { class: "deed" }, withCards(latestDeeds(number, scenes, options.cast))),
    isTarget(`seat ${number}`, options) && target(`seat ${number}`, t("Ask {name}", { name }), "cover", options),
  );
}

/**
 * Returns what a seat did last in this round. That is two moves, if it made them in a row.
 * @param {number} number @param {Scene[]} scenes @param {Cast} cast
 */
function latestDeeds(number, scenes, cast) {
  const { round } = scenes[scenes.length - 1];
  const latest = scenes.findLastIndex((each) => each.moved === number && each.round === round);
  const moves = [scenes[latest - 1], scenes[latest]].filter((each) => each?.moved === number);
  const sentences = moves.map((scene) => {
    const own = scene.news.filter((each) => each.seat === number);
    // What came of a showdown is told in the middle of the table.
    const deeds = scene.to_move ? own : own.slice(0, 1);
    return capitalised(deeds.map((each) => say(each.says, cast)).join(", "));
  });
  return sentences.join(". ");
}

/** @param {Hand} hand */
function lives(hand) {
  if (hand.is_out) return html("span", { class: "tag" }, t("out"));
  if (hand.lives === null) return null;
  if (hand.lives === 0) return html("span", { class: "tag swims" }, t("swimming!"));
  const label = hand.lives === 1 ? t("1 life") : t(`${hand.lives} lives`);
  const tokens = Array.from({ length: hand.lives }, () => html("i"));
  return html("span", { class: "lives", role: "img", "aria-label": label, title: label }, tokens);
}

/** @param {string[]} ranks */
function books(ranks) {
  const laid = ranks.map((rank) => html("span", { class: "book" }, rank));
  return [html("span", { class: "tag" }, t("Books: {count}", { count: ranks.length })), laid];
}

/** @param {string[]} held @param {boolean} isSmall @param {TableOptions} options */
function cards(held, isSmall, options) {
  const drawn = held.map((each) => card(each, isSmall, options));
  return html("div", { class: "cards" }, drawn);
}

/**
 * Cards of one rank lie on top of each other, and so do those that are face down.
 * @param {string[]} held @param {boolean} isSmall @param {TableOptions} options
 */
function cardsByRank(held, isSmall, options) {
  const ranks = new Set(held.map((each) => parts(each)[0]));
  const groups = [...ranks].map((rank) => held.filter((each) => parts(each)[0] === rank));
  const drawn = groups.map((group) => cards(group, isSmall, options));
  return html("div", { class: "by-rank" }, drawn);
}

/** @param {string} spelled @param {boolean} isSmall @param {TableOptions} options */
function card(spelled, isSmall, options) {
  const [rank, suit] = parts(spelled);
  const tap = isTarget(rank, options) ? rank : spelled;
  const element = target(tap, cardName(spelled), classes({ card: true, back: spelled === "?" }), options);
  if (spelled !== "?") element.append(face(spelled, isSmall));
  if (suit) Object.assign(element.dataset, { card: spelled, key: spelled });
  return element;
}

/** @param {Pile} shown @param {TableOptions} options */
function pile(shown, options) {
  const name = t(shown.name);
  const caption = shown.count === null ? name : `${name}: ${shown.count}`;
  const stack = classes({ card: true, back: shown.count, stack: shown.count, empty: !shown.count });
  return html(
    "div",
    { class: "pile", role: "group", "aria-label": name },
    shown.count === null ? cards(shown.cards, false, options) : target(shown.name, caption, stack, options),
    html("span", { class: "caption", "aria-hidden": "true" }, caption),
  );
}

/**
 * Tells whether something can be tapped, or is part of a move that is pointed out.
 * @param {string} tap @param {TableOptions} options
 */
function isTarget(tap, { picker, best, played }) {
  return [picker?.possible, best?.taps, played?.taps].some((taps) => taps?.includes(tap));
}

/**
 * Returns a button if it can be tapped, or else a picture.
 * @param {string} tap @param {string} label @param {string} kind @param {TableOptions} options
 */
function target(tap, label, kind, { picker, best, played }) {
  const isBest = best?.taps.includes(tap);
  const marks = classes({ best: isBest, played: !isBest && played?.taps.includes(tap) });
  const attributes = { class: `${kind} ${marks}`, "aria-label": label, "data-key": tap };
  if (!picker?.possible.includes(tap)) return html("span", { ...attributes, role: "img" });
  const state = { "aria-pressed": String(picker.picked.includes(tap)), "data-tap": tap };
  return html("button", { ...attributes, ...state, type: "button", onclick: () => picker.tap(tap) });
}

/**
 * Draws anew, and slides each open card from where it was. A card that comes into view starts at the seat that moved.
 * @param {HTMLElement} frame @param {number | null} mover @param {() => void} draw
 */
export function sliding(frame, mover, draw) {
  const placesBefore = new Map(openCards(frame).map((card) => [card.dataset.card, card.getBoundingClientRect()]));
  const fromSeat = frame.querySelector(`[data-seat="${mover}"]:not(.bottom) .cards`);
  const source = (fromSeat ?? frame.querySelector(".stack"))?.getBoundingClientRect();
  draw();
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;

  for (const card of openCards(frame)) {
    const end = card.getBoundingClientRect();
    const before = mover ? placesBefore.get(card.dataset.card) : undefined;
    // The cards of a deal just drop into place.
    const start = mover ? (before ?? source) : undefined;
    const shift = start ? shiftBetweenCentres(end, start) : "0 -1rem";
    const scale = before ? before.width / end.width : SCALE_OF_A_NEW_CARD;
    card.animate({ translate: [shift, "0 0"], scale: [scale, 1] }, SLIDE);
  }
}

/** @param {HTMLElement} frame */
function openCards(frame) {
  return /** @type {HTMLElement[]} */ ([...frame.querySelectorAll("[data-card]")]);
}

/** @param {DOMRect} from @param {DOMRect} to */
function shiftBetweenCentres(from, to) {
  const across = to.x + to.width / 2 - (from.x + from.width / 2);
  const down = to.y + to.height / 2 - (from.y + from.height / 2);
  return `${across}px ${down}px`;
}
