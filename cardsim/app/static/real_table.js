// The user's real table: who sits there, and what the app can do for it.

import { button, html, redraw } from "../../report/viewer/dom.js";
import { t } from "../../report/viewer/words.js";
import { dropDown, houseRules, nameField, nameList, numbers, openForm } from "./forms.js";
import { address, describeRules, gameNamed, gameTabs, latestGame, panel, showAnew } from "./parts.js";
import { call } from "./server.js";
import { offerStudy, studyList } from "./study.js";

const USUAL_PLAYERS = 4;

/** A game that has no table yet takes the names from another. @param {Page} page @param {Game} game @returns {RealTable} */
export function tableOf(page, game) {
  const names = page.menu.find((each) => each.table)?.table?.names ?? Array(USUAL_PLAYERS).fill("");
  return structuredClone(game.table ?? { names: names.slice(0, game.most_opponents + 1), rules: {} });
}

/** @param {Page} page */
export async function realTableScreen(page) {
  /** @type {[Overview, Study[]]} */
  const [overview, studies] = await Promise.all([
    call("GET", "games", page.signal),
    call("GET", "studies", page.signal),
  ]);
  const game = gameNamed(page, page.subject || latestGame(overview));
  const table = tableOf(page, game);
  const latest = overview.games.findLast((each) => each.game === game.name && each.follower);
  const isOn = latest?.winners.length === 0;
  const goOn =
    latest &&
    html("a", { class: isOn && "main", href: address("follow", latest.name) }, isOn ? t("Go on") : t("The last game"));
  const names = table.names.filter(Boolean).join(", ");
  const change = () =>
    editTable(page, game, table, t("Save"), async () => {
      await call("POST", `${game.name}/table`, page.signal, table);
      showAnew(address("table", game.name));
    });
  const buttons = (/** @type {Child[]} */ ...children) => html("div", { class: "buttons" }, children);

  const follow = panel(
    t("Follow a real game"),
    [
      html(
        "p",
        {},
        t("Tap in what you see. The app keeps the score, gives advice if you ask, and learns how each person plays."),
      ),
      names && html("p", { class: "quiet" }, [names, ...describeRules(game, table.rules)].join(" · ")),
    ],
    buttons(
      goOn,
      button(t("New game"), () => offerGame(page, game, table, 0, null), { class: !isOn && "main" }),
      button(t("Change the table"), change),
    ),
  );
  const ask = panel(
    t("Ask about one position"),
    html("p", {}, t("Tap your cards and what you know, and get the best move.")),
    buttons(html("a", { href: address("ask", game.name) }, t("Enter a position"))),
  );
  const study = panel(
    t("Study your table"),
    html("p", {}, t("The app plays thousands of games against your people.")),
    buttons(
      game.has_knocking && button(t("When should I knock?"), () => offerStudy(page, game, table, false)),
      button(t("Try a house rule"), () => offerStudy(page, game, table, true)),
    ),
    studyList(game, studies),
  );
  redraw(
    page.root,
    html("h1", { class: "unseen" }, t("At your table")),
    gameTabs(page, "table", game),
    html("div", { class: "columns" }, follow, ask, study),
  );
}

/**
 * @param {Page} page @param {Game} game @param {RealTable} table
 * @param {number} opener A place among the names. @param {string | null} series
 */
export function offerGame(page, game, table, opener, series) {
  const choice = { ...table, opener, series };
  return editTable(page, game, choice, t("Start"), async () => {
    location.hash = address("follow", await call("POST", `${game.name}/follow`, page.signal, choice));
  });
}

/**
 * @param {Page} page @param {Game} game @param {RealTable & {opener?: number}} table It is changed in place.
 * @param {string} label @param {() => Promise<void>} action
 */
async function editTable(page, game, table, label, action) {
  const people = await call("GET", "people", page.signal);
  const seats = html("div");
  const opener = html("div");
  const labelOf = (/** @type {number} */ place) =>
    place === 0 ? t("Your name") : t("Player {number}", { number: place + 1 });

  function drawOpener() {
    if (table.opener === undefined) return;
    table.opener = Math.min(table.opener, table.names.length - 1);
    const offers = table.names.map((name, place) => ({
      value: place,
      words: name || (place ? labelOf(place) : t("You")),
    }));
    redraw(
      opener,
      dropDown(t("Moves first"), offers, table.opener, (place) => Object.assign(table, { opener: place })),
    );
  }

  function drawSeats() {
    const resize = (/** @type {Value} */ count) => {
      table.names = Array.from({ length: Number(count) }, (_, place) => table.names[place] ?? "");
      drawSeats();
    };
    const fields = table.names.map((name, place) =>
      nameField(labelOf(place), name, (typed) => {
        table.names[place] = typed;
        drawOpener();
      }),
    );
    const order = html("p", { class: "quiet" }, t("Name them in the order that they play, from you on."));
    redraw(
      seats,
      order,
      dropDown(t("Players"), numbers(2, game.most_opponents + 1), table.names.length, resize),
      fields,
    );
    drawOpener();
  }

  table.names = [...table.names];
  drawSeats();
  openForm(game.title, [seats, opener, houseRules(game, table), nameList(people)], label, action);
}
