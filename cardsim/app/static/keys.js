// Shows the server's question as keys to tap, and sends the taps in order. It knows no rule.

import { cardName, parts } from "../../report/viewer/cards.js";
import { button, classes, html } from "../../report/viewer/dom.js";
import { nameOf, say, t, withCards } from "../../report/viewer/words.js";

/** @type {Record<string, string>} */
const SYMBOLS = { C: "♣", D: "♦", H: "♥", S: "♠" };

/** @param {string} tap */
function isCard(tap) {
  return /^(\d+|[JQKA])[CDHS]$/.test(tap);
}

/** Ranks, numbers and seats are tapped only on the keys. @param {string} tap */
function isOnTable(tap) {
  return !/^(seat )?(\d+|[JQKA])$/.test(tap);
}

/** @param {string} tap @param {Cast} cast */
export function tapInWords(tap, cast) {
  if (isCard(tap)) return parts(tap)[0] + SYMBOLS[parts(tap)[1]];
  return tap.startsWith("seat ") ? nameOf(Number(tap.split(" ")[1]), cast) : t(tap);
}

/** Holds the taps of an entry that is not whole yet. No tap is lost while the server answers an earlier one. */
export class Draft {
  /** @type {string[]} */ taps = [];
  /** @type {Promise<unknown>} */ queue = Promise.resolve();

  /** @param {Question} question @param {(taps: string[]) => Promise<void>} send It sets `taps` and `question`. */
  constructor(question, send) {
    this.question = question;
    this.send = send;
  }

  /** @param {() => Promise<void> | undefined} action */
  inTurn(action) {
    const done = this.queue.then(action);
    this.queue = done.catch(() => {});
    // This copy has no handler, so that a failure is still told of.
    done.then();
  }

  /** A second tap on a picked key takes it back. @param {string} tap */
  tap(tap) {
    this.inTurn(() => {
      if (this.question.possible.includes(tap)) return this.send([...this.taps, tap]);
      if (this.question.picked.includes(tap)) return this.send(this.taps.toSpliced(this.taps.lastIndexOf(tap), 1));
    });
  }

  /** Returns the taps, and those of a hint, that are made on the table itself. @param {Choice} [best] */
  onTable(best) {
    const { possible, picked } = this.question;
    /** @type {Picker} */
    const picker = { possible: [...possible, ...picked].filter(isOnTable), picked, tap: (tap) => this.tap(tap) };
    return { picker, best: best && { ...best, taps: best.taps.filter(isOnTable) } };
  }

  /** @param {string} tap @param {string} label @param {Choice} [best] @param {Attributes} more */
  key(tap, label, best, more = {}) {
    const isPicked = this.question.picked.includes(tap);
    const isOfUse = isPicked || this.question.possible.includes(tap);
    const marks = classes({ best: best?.taps.includes(tap), red: isCard(tap) && /[DH]$/.test(tap) });
    const attributes = { class: marks, "aria-pressed": isPicked && "true", "data-tap": isOfUse && tap, ...more };
    return button(label, isOfUse && (() => this.tap(tap)), attributes);
  }

  /** @param {Cast} cast @param {Choice} [best] */
  keys(cast, best) {
    const { prompt, picked, pad, buttons } = this.question;
    const soFar = picked.map((tap) => tapInWords(tap, cast)).join(" ");
    // A narrow key has the suit below the rank.
    const isLong = pad[0]?.length > 9;
    const spaced = (/** @type {string} */ label) => (isLong ? label.replace(/[♣♦♥♠]/, "\n$&") : label);
    const padKey = (/** @type {string | null} */ tap) =>
      tap
        ? this.key(tap, spaced(tapInWords(tap, cast)), best, { "aria-label": isCard(tap) && cardName(tap) })
        : html("span");
    const rows = pad.map((row) => html("div", {}, row.map(padKey)));
    const grid = html("div", { class: "pad" }, rows);
    grid.style.setProperty("--keys", String(Math.max(pad[0]?.length ?? 0, 4)));
    return [
      html("p", { class: "prompt" }, withCards(say(prompt, cast)), " ", html("b", {}, withCards(soFar))),
      rows.length > 0 && grid,
      html(
        "div",
        { class: "buttons moves" },
        buttons.map((tap) => this.key(tap, tapInWords(tap, cast), best)),
      ),
    ];
  }
}
