// Pieces that several screens show.

import { button, classes, html } from "../../report/viewer/dom.js";
import { capitalised, say, t, tell, withCards } from "../../report/viewer/words.js";

/** @param {Page} page @param {string} name */
export function gameNamed(page, name) {
  return page.menu.find((game) => game.name === name) ?? page.menu[0];
}

/** Returns which game was played last, or nothing. @param {Overview} overview */
export function latestGame(overview) {
  return overview.games.at(-1)?.game ?? "";
}

/** Returns the address of a screen. @param {string} screen @param {string} subject */
export function address(screen, subject) {
  return `#${screen}/${encodeURIComponent(subject)}`;
}

/** Shows a screen anew, which ends all that the present one is doing. @param {string} hash */
export function showAnew(hash) {
  history.replaceState(null, "", hash);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** @param {Page} page @param {string} screen @param {Game} current */
export function gameTabs(page, screen, current) {
  const tab = (/** @type {Game} */ game) =>
    html("a", { href: address(screen, game.name), "aria-current": game === current && "page" }, game.title);
  return html("nav", { class: "tabs", "aria-label": t("Game") }, page.menu.map(tab));
}

/** @param {string} title @param {Child} content @param {(close: () => void) => Child} buttons */
export function openDialog(title, content, buttons = (close) => button(t("Close"), close)) {
  const dialog = html("dialog", { "aria-label": title, onclose: () => dialog.remove() });
  const actions = html(
    "div",
    { class: "buttons" },
    buttons(() => dialog.close()),
  );
  dialog.append(
    html("h2", { tabindex: -1, autofocus: true }, title),
    html("div", { class: "content" }, content),
    actions,
  );
  document.body.append(dialog);
  dialog.showModal();
}

/** @param {Game} game @param {string[]} sentences */
export function showRules(game, sentences) {
  const list = html(
    "ul",
    {},
    sentences.map((sentence) => html("li", {}, t(sentence))),
  );
  const knownCards = html("p", {}, t("An opponent's card lies face up when everybody at the table could know of it."));
  openDialog(t("The rules of {game}", { game: game.title }), [list, knownCards]);
}

/** Returns the opponents and the house rules in a few words. @param {Game} game @param {Setup} setup */
export function describeSetup(game, setup) {
  const wordsFor = (/** @type {Offer[]} */ offers, /** @type {Value} */ value, otherwise = String(value)) =>
    t(offers.find((offer) => offer.value === value)?.words ?? otherwise);
  const opponents = [...new Set(setup.opponents)].map((policy) => {
    const count = setup.opponents.filter((each) => each === policy).length;
    return `${count} × ${wordsFor(game.opponents, policy)}`;
  });
  const changed = game.rules.filter((rule) => (setup.rules[rule.name] ?? rule.default) !== rule.default);
  const rules = changed.map(({ name, values }) => wordsFor(values, setup.rules[name], `${name}=${setup.rules[name]}`));
  return [...opponents, ...rules].join(" · ");
}

/** @param {Summary} played @returns {Setup} */
export function setupOf(played) {
  return { opponents: played.policies.filter((policy) => policy !== null), rules: played.rules };
}

/** @param {Saying[]} sayings */
export function assumptions(sayings) {
  const items = sayings.map((saying) => html("li", {}, say(saying)));
  return html("details", {}, html("summary", {}, t("What this assumes")), html("ul", {}, items));
}

/** @param {Hint} hint @param {Cast} cast */
export function chances(hint, cast) {
  const rows = hint.moves.map(({ choice, chance, could_be_best }) =>
    html(
      "tr",
      { class: classes({ contender: could_be_best }) },
      html("td", {}, withCards(capitalised(say(choice.said, cast)))),
      html("td", {}, say(chance)),
    ),
  );
  const head = html(
    "tr",
    {},
    html("th", { scope: "col" }, t("Move")),
    html("th", { scope: "col" }, t("The chance to win")),
  );
  const key = html("p", { class: "quiet" }, t("Any move in bold could be the best."));
  return [html("table", {}, head, rows), key, assumptions(hint.assumptions)];
}

/** Returns what has happened in the latest round, newest first. @param {Scene[]} scenes @param {Cast} cast */
export function story(scenes, cast) {
  const { round } = scenes[scenes.length - 1];
  const news = scenes.filter((scene) => scene.round === round).flatMap((scene) => scene.news);
  const lines = news.reverse().map((each) => html("li", {}, withCards(tell(each, cast))));
  return (
    lines.length > 0 && html("section", { class: "story" }, html("h2", {}, t("Latest moves")), html("ul", {}, lines))
  );
}
