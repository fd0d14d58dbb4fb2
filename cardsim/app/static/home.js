// The first screen: start a game with one tap, change the table, or go on with a game.

import { face } from "../../report/viewer/cards.js";
import { button, html, redraw } from "../../report/viewer/dom.js";
import { capitalised, t } from "../../report/viewer/words.js";
import { address, describeSetup, openDialog, showRules } from "./parts.js";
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

/** @param {string} label @param {Offer[]} offers @param {Value} chosen @param {(value: Value) => void} choose */
function dropDown(label, offers, chosen, choose) {
  const options = offers.map((offer) =>
    html("option", { selected: offer.value === chosen }, capitalised(t(offer.words))),
  );
  const select = html(
    "select",
    { "data-key": label, onchange: () => choose(offers[select.selectedIndex].value) },
    options,
  );
  return html("label", { class: "field" }, html("span", {}, label), select);
}

/** @param {Page} page @param {Game} game @param {Setup} setup */
function changeTable(page, game, setup) {
  const opponents = html("div");
  const rules = html("div");

  function drawOpponents() {
    const counts = Array.from({ length: game.most_opponents }, (_, place) => ({
      value: place + 1,
      words: String(place + 1),
    }));
    const resize = (/** @type {Value} */ count) => {
      setup.opponents = Array.from(
        { length: Number(count) },
        (_, place) => setup.opponents[place] ?? setup.opponents.at(-1),
      );
      drawOpponents();
    };
    const seats = setup.opponents.map((policy, place) =>
      dropDown(game.opponent_names[place], game.opponents, policy, (value) => setup.opponents.splice(place, 1, value)),
    );
    redraw(opponents, dropDown(t("Opponents"), counts, setup.opponents.length, resize), seats);
  }

  /** @param {Rules} start */
  function drawRules(start) {
    setup.rules = { ...start };
    const presets = Object.entries(game.presets).map(([name, preset]) =>
      button(capitalised(name), () => drawRules(preset)),
    );
    const fields = game.rules.map((rule) =>
      dropDown(t(rule.title), rule.values, start[rule.name] ?? rule.default, (value) =>
        Object.assign(setup.rules, { [rule.name]: value }),
      ),
    );
    redraw(
      rules,
      html(
        "div",
        { class: "buttons minor" },
        button(t("The usual rules"), () => drawRules({})),
        presets,
      ),
      fields,
    );
  }

  drawOpponents();
  drawRules(setup.rules);
  const houseRules = html(
    "details",
    { open: Object.keys(setup.rules).length > 0 },
    html("summary", {}, t("House rules")),
    rules,
  );
  const problem = html("p", { class: "problem", role: "alert" });
  const start = () => deal(page, game.name, setup).catch((error) => redraw(problem, error.message));
  openDialog(game.title, [opponents, houseRules], (close) => [
    problem,
    button(t("Cancel"), close),
    button(t("Play"), start, { class: "main" }),
  ]);
}
