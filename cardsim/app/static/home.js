// The first screen: start a game with one tap, change the table, or go on with a game.

import { face } from "../../report/viewer/cards.js";
import { button, html, redraw } from "../../report/viewer/dom.js";
import { t } from "../../report/viewer/words.js";
import { dropDown, houseRules, numbers, openForm, translated } from "./forms.js";
import { address, describeSetup, PERSON_MARK, showRules } from "./parts.js";
import { call } from "./server.js";

/** @type {Record<string, {cards: string[], pitch: string}>} */
const COVERS = {
  trettien: { cards: ["10H", "KH", "AH"], pitch: "Swap with the middle, and knock at the right time." },
  "hopp-i-havet": { cards: ["7C", "7D", "7S"], pitch: "Go Fish. Ask, remember, and collect four of a kind." },
  scat: { cards: ["JS", "QS", "AS"], pitch: "31 with a stock and a discard pile." },
};

/** @param {Page} page @param {string} game @param {Setup} setup */
export async function deal(page, game, setup) {
  location.hash = address("play", await call("POST", `${game}/deal`, page.signal, setup));
}

/** @param {Page} page */
export async function homeScreen(page) {
  const draw = (/** @type {ListedGame[]} */ played) =>
    redraw(
      page.root,
      html("h1", {}, t("Play, and learn from your mistakes")),
      html(
        "div",
        { class: "covers" },
        page.menu.map((game) => cover(page, game, played)),
      ),
    );
  draw([]);
  /** @type {Overview} */
  const { games } = await call("GET", "games", page.signal);
  if (games.some((each) => each.is_in_play)) draw(games);
}

/** @param {Page} page @param {Game} game @param {ListedGame[]} played */
function cover(page, game, played) {
  const { setup } = game;
  const latest = played.findLast((each) => each.game === game.name && each.human);
  const goOn = latest?.is_in_play && html("a", { class: "main", href: address("play", latest.name) }, t("Go on"));
  const readRules = async () => showRules(game, await call("POST", `${game.name}/rules`, page.signal, setup));
  const keyed = (/** @type {string} */ key) => ({ "data-key": `${game.name} ${key}` });
  return html(
    "section",
    { class: "panel", "aria-label": game.title },
    html(
      "div",
      { class: "fan" },
      COVERS[game.name].cards.map((card) => html("span", { class: "card" }, face(card))),
    ),
    html("h2", {}, game.title),
    html("p", {}, t(COVERS[game.name].pitch)),
    html("p", { class: "quiet" }, t("Against {table}", { table: describeSetup(game, setup) })),
    html(
      "div",
      { class: "buttons" },
      goOn,
      button(goOn ? t("New game") : t("Play"), () => deal(page, game.name, setup), {
        class: !goOn && "main",
        ...keyed("play"),
      }),
    ),
    html(
      "div",
      { class: "buttons minor" },
      button(t("Change the table"), () => changeTable(page, game, structuredClone(setup)), keyed("table")),
      button(t("Rules"), readRules, keyed("rules")),
    ),
  );
}

/** @param {Page} page @param {Game} game @param {Setup} setup */
async function changeTable(page, game, setup) {
  /** @type {ListedPerson[]} */
  const people = await call("GET", "people", page.signal);
  const offers = [
    ...translated(game.opponents),
    ...people.map(({ name }) => ({ value: PERSON_MARK + name, words: name })),
  ];
  const opponents = html("div");

  /** @param {Value} count */
  function drawOpponents(count) {
    const filler = setup.opponents.findLast((each) => !`${each}`.startsWith(PERSON_MARK)) ?? offers[0].value;
    setup.opponents = Array.from({ length: Number(count) }, (_, place) => setup.opponents[place] ?? filler);
    const seats = setup.opponents.map((policy, place) =>
      dropDown(t("Opponent {number}", { number: place + 1 }), offers, policy, (value) =>
        setup.opponents.splice(place, 1, value),
      ),
    );
    redraw(opponents, dropDown(t("Opponents"), numbers(1, game.most_opponents), count, drawOpponents), seats);
  }

  drawOpponents(setup.opponents.length);
  openForm(game.title, [opponents, houseRules(game, setup)], t("Play"), () => deal(page, game.name, setup));
}
