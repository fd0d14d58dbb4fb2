// Advice on one position, which the user taps in.

import { button, html, redraw } from "../../report/viewer/dom.js";
import { table } from "../../report/viewer/table.js";
import { t, withCards } from "../../report/viewer/words.js";
import { dropDown, houseRules, numbers, openForm } from "./forms.js";
import { Draft, tapInWords } from "./keys.js";
import { describeRules, gameNamed, hintInBrief, hintParts, panel } from "./parts.js";
import { tableOf } from "./real_table.js";
import { call, notify } from "./server.js";

/** @param {Page} page @param {RealTable} [seated] By default it is the user's own table. */
export async function askScreen(page, seated) {
  const game = gameNamed(page, page.subject);
  const { names, rules } = seated ?? tableOf(page, game);
  const cast = { names, you: 1 };
  const board = html("div");
  const controls = html("div", { class: "controls" });
  const hintPanel = html("div", { class: "hint", "aria-live": "polite" });
  let hintWanted = new AbortController();
  page.signal.addEventListener("abort", () => hintWanted.abort());

  const positionAfter = (/** @type {string[]} */ taps) =>
    call("POST", `${game.name}/position`, page.signal, { names, rules, taps });
  /** @type {Position} */
  let position = await positionAfter([]);
  const draft = new Draft(position.question, async (taps) => {
    notify("");
    position = await positionAfter(taps);
    Object.assign(draft, { taps, question: position.question });
    hintWanted.abort();
    draw();
    if (position.can_advise) advise(taps);
  });

  /** @param {string[]} taps */
  async function advise(taps) {
    hintWanted = new AbortController();
    draw(await call("POST", `${game.name}/advice`, hintWanted.signal, { names, rules, taps }));
  }

  /** @param {Hint} [hint] */
  function draw(hint) {
    const hasTaps = draft.taps.length > 0;
    const change = () =>
      changePlayers(page, game, { names, rules }, async (changed) => {
        hintWanted.abort();
        await askScreen(page, changed);
      });
    const players = [t("{count} players", { count: names.length }), ...describeRules(game, rules)].join(" · ");
    const soFar = html("p", {}, withCards(draft.taps.map((tap) => tapInWords(tap, cast)).join(" ")));
    const about = panel(game.title, html("p", {}, players), soFar);
    const summary = hint ? hintInBrief(hint, cast) : t("Thinking…");
    redraw(
      board,
      position.scenes.length > 0
        ? table(position.scenes, { cast, bottom: 1, best: draft.onTable(hint?.best).best })
        : about,
    );
    redraw(hintPanel, hint && hintParts(hint, cast));
    redraw(
      controls,
      position.can_advise && html("div", { class: "advice" }, summary),
      draft.keys(cast),
      html(
        "div",
        { class: "buttons minor tools" },
        button(t("Undo"), hasTaps && (() => draft.inTurn(() => draft.send(draft.taps.slice(0, -1))))),
        button(t("Start again"), hasTaps && (() => draft.inTurn(() => draft.send([])))),
        button(t("Players and rules"), change),
      ),
    );
  }

  const side = html("div", { class: "side" }, hintPanel);
  const stage = html("div", { class: "stage entering" }, html("div", {}, board, controls), side);
  redraw(page.root, html("h1", { class: "unseen" }, t("Ask about one position")), stage);
  draw();
}

/**
 * Picks who is still in. The user's own table stays as it is.
 * @param {Page} page @param {Game} game @param {RealTable} seated @param {(changed: RealTable) => Promise<void>} use
 */
async function changePlayers(page, game, seated, use) {
  /** @type {ListedPerson[]} */
  const people = await call("GET", "people", page.signal);
  const offers = [{ value: "", words: t("A stranger") }, ...people.map(({ name }) => ({ value: name, words: name }))];
  const seats = html("div");

  /** @param {Value} count */
  function drawSeats(count) {
    seated.names = Array.from({ length: Number(count) }, (_, place) => seated.names[place] ?? "");
    const opponents = seated.names.map(
      (name, place) =>
        place > 0 &&
        dropDown(t("Player {number}", { number: place + 1 }), offers, name, (value) =>
          seated.names.splice(place, 1, `${value}`),
        ),
    );
    redraw(seats, dropDown(t("Players still in"), numbers(2, game.most_opponents + 1), count, drawSeats), opponents);
  }

  drawSeats(seated.names.length);
  openForm(game.title, [seats, houseRules(game, seated)], t("Start again"), () => use(seated));
}
