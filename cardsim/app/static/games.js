// The user's games, and the errors that recur in them. Records are uploaded and downloaded here.

import { button, html, redraw } from "../../report/viewer/dom.js";
import { capitalised, nameOf, say, t } from "../../report/viewer/words.js";
import { openForm } from "./forms.js";
import { address, dateOf, describeSetup, gameNamed, gameTabs, latestGame, panel, setupOf, showAnew } from "./parts.js";
import { call, gamePath, notify } from "./server.js";

const GAMES_IN_A_CHART = 10;
const MILLISECONDS_BETWEEN_LOOKS = 1000;

/** @param {Page} page */
export async function gamesScreen(page) {
  /** @type {Overview} */
  const overview = await call("GET", "games", page.signal);
  const game = gameNamed(page, page.subject || latestGame(overview));
  const played = overview.games.filter((each) => each.game === game.name);
  /** @type {Habits} */
  const habits = await call("GET", `${game.name}/habits`, page.signal);
  const rows = played.map((each) => row(page, game, each)).reverse();
  const unreadable = Object.entries(overview.unreadable).map(([name, problem]) =>
    html("p", { class: "problem" }, `${name}.json: ${problem}`),
  );
  const finished = played.filter((each) => each.seat && each.winners.length > 0);
  const won = finished.filter((each) => each.winners.includes(each.seat ?? 0));
  redraw(
    page.root,
    html("h1", { class: "unseen" }, t("My games")),
    gameTabs(page, "games", game),
    html(
      "div",
      { class: "columns" },
      progress(game, played, habits),
      panel(
        t("My games"),
        html("p", {}, t("Finished: {finished}. Won: {won}.", { finished: finished.length, won: won.length })),
        uploader(page),
        unreadable,
        rows.length > 0 && html("ul", { class: "games" }, rows),
      ),
    ),
  );
  if (played.some((each) => each.is_being_reviewed)) setTimeout(() => gamesScreen(page), MILLISECONDS_BETWEEN_LOOKS);
}

/** @param {Game} game @param {ListedGame[]} played @param {Habits} habits */
function progress(game, played, { habits, trend }) {
  const reviewed = played.filter((each) => each.judged);
  const heading = t("Your errors over time");
  if (reviewed.length === 0) return panel(heading, html("p", {}, t("Finish a game, and they show here.")));
  const shares = reviewed.map((each) => (each.errors ?? 0) / (each.judged ?? 1));
  const items = habits.map((habit) =>
    html(
      "li",
      {},
      html("strong", {}, capitalised(say(habit.kind))),
      html(
        "p",
        { class: "quiet" },
        t("{times} times.", { times: habit.times }),
        habit.cost && ` ${t("It costs {cost} percentage points a game.", { cost: say(habit.cost) })}`,
      ),
      bars(habit.times_by_game, String),
    ),
  );
  return panel(
    heading,
    html("p", {}, say(trend)),
    html(
      "p",
      { class: "quiet" },
      t("The share of your moves that were errors. Each bar is a game, and the latest is last."),
    ),
    bars(shares, (share) => `${Math.round(100 * share)}%`),
    html("h2", {}, t("Errors that come back")),
    items.length > 0 ? html("ol", { class: "habits" }, items) : html("p", {}, t("No kind of error has come twice.")),
    html("p", { class: "quiet" }, t("Each ± or range is a 95% interval.")),
    html(
      "div",
      { class: "buttons" },
      html("a", { class: "main", href: address("practice", game.name) }, t("Practise your errors")),
    ),
  );
}

/** Draws a bar for each of the latest games. @param {number[]} all @param {(value: number) => string} inWords */
function bars(all, inWords) {
  const values = all.slice(-GAMES_IN_A_CHART);
  const highest = Math.max(...values);
  const drawn = values.map((value) => {
    const bar = html("i");
    bar.style.setProperty("--part", String(value / (highest || 1)));
    return html("span", {}, inWords(value), bar);
  });
  return html("div", { class: "bars" }, drawn);
}

/** @param {ListedGame} played */
function outcome(played) {
  if (played.winners.length === 0) return t("Not finished");
  if (!played.seat) return t("Finished");
  if (!played.winners.includes(played.seat)) return t("Lost");
  return played.winners.length === 1 ? t("Won") : t("Shared win");
}

/** @param {Page} page @param {Game} game @param {ListedGame} played */
function row(page, game, played) {
  const { name, errors, judged } = played;
  const cast = { names: played.names, you: null };
  const players = !played.human && played.names.map((_, place) => nameOf(place + 1, cast)).join(", ");
  const found = judged ? t("Moves: {moves} · Errors: {errors}", { errors: errors ?? 0, moves: judged }) : "";
  const facts = [outcome(played), played.is_being_reviewed ? t("Reviewing your moves…") : found];
  const about = [dateOf(name), players, describeSetup(game, setupOf(played))];
  const link = (/** @type {string} */ words, /** @type {Attributes} */ attributes) =>
    html("a", { ...attributes, "data-key": `${name} ${words}` }, words);
  return html(
    "li",
    {},
    html("strong", {}, facts.filter(Boolean).join(" · ")),
    html("p", { class: "quiet" }, about.filter(Boolean).join(" · ")),
    html(
      "div",
      { class: "buttons minor" },
      played.is_in_play
        ? link(t("Go on"), { href: address("play", name) })
        : [
            played.follower !== null && link(t("Open"), { href: address("follow", name) }),
            link(t("Review"), { href: address("review", name) }),
            link(t("Download"), { href: `/api/${gamePath(name)}/record`, download: `${name}.json` }),
          ],
      button(t("Delete"), () => askToDelete(page, played), { "data-key": `${name} delete` }),
    ),
  );
}

/** @param {Page} page @param {ListedGame} played */
function askToDelete(page, played) {
  const remove = async () => {
    await call("DELETE", gamePath(played.name), page.signal);
    showAnew(address("games", played.game));
  };
  const warning = html("p", {}, t("The game and its puzzles will be gone for good."));
  openForm(t("Delete this game?"), warning, t("Delete"), remove);
}

/** @param {Page} page */
function uploader(page) {
  const input = html("input", { type: "file", hidden: true, onchange: upload });
  async function upload() {
    const [file] = input.files ?? [];
    if (!file) return;
    input.value = "";
    const { added, repeated, game } = await call("POST", "games", page.signal, file);
    showAnew(address("games", game));
    notify(t("Games added: {added}. Here already: {repeated}.", { added, repeated }));
  }
  return html(
    "div",
    { class: "buttons" },
    button(t("Upload a record"), () => input.click()),
    input,
  );
}
