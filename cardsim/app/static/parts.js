// Pieces that several screens show.

import { button, classes, html } from "../../report/viewer/dom.js";
import { capitalised, say, t, tell, withCards } from "../../report/viewer/words.js";

/** In front of a name, among the opponents. */
export const PERSON_MARK = "@";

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

/** @param {Page} page @param {string} screen @param {Game} current @param {string} more It ends each address. */
export function gameTabs(page, screen, current, more = "") {
  const tab = (/** @type {Game} */ game) =>
    html("a", { href: address(screen, game.name + more), "aria-current": game === current && "page" }, game.title);
  return html("nav", { class: "tabs", "aria-label": t("Game") }, page.menu.map(tab));
}

/** @param {string} heading @param {Child[]} content */
export function panel(heading, ...content) {
  return html("section", { class: "panel" }, html("h2", {}, heading), content);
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

/** @param {Offer[]} offers @param {Value} value @param {string} otherwise */
function wordsFor(offers, value, otherwise) {
  const offer = offers.find((each) => each.value === value);
  return offer ? t(offer.words) : otherwise;
}

/** Returns a few words for each house rule. @param {Game} game @param {Rules} rules */
export function describeRules(game, rules, withUsualOnes = false) {
  const told = game.rules.filter(
    ({ name, default: usual }) => name in rules && (withUsualOnes || rules[name] !== usual),
  );
  return told.map(({ name, values }) => wordsFor(values, rules[name], `${name}=${rules[name]}`));
}

/** Returns the opponents and the house rules in a few words. @param {Game} game @param {Setup} setup */
export function describeSetup(game, setup) {
  const opponents = [...new Set(setup.opponents.map(String))].map((policy) => {
    if (policy.startsWith(PERSON_MARK)) return policy.slice(PERSON_MARK.length) || t("A stranger");
    return `${setup.opponents.filter((each) => each === policy).length} × ${wordsFor(game.opponents, policy, policy)}`;
  });
  return [...opponents, ...describeRules(game, setup.rules)].join(" · ");
}

/** @param {string[]} names */
export function listed(names) {
  return new Intl.ListFormat(document.documentElement.lang === "nb" ? "nb" : "en-GB").format(names);
}

/** @param {Game} game @param {Study} study */
export function describeStudy(game, study) {
  return [t("Against {table}", { table: listed(study.people) }), ...describeRules(game, study.rules)].join(" · ");
}

/** @param {Summary} played @returns {Setup} */
export function setupOf({ policies, names, rules }) {
  const picked = policies.map((policy, seat) => (policy?.startsWith("person:") ? PERSON_MARK + names[seat] : policy));
  return { opponents: picked.filter((policy) => policy !== null), rules };
}

/** Returns when the app made a file, or else its name. @param {string} name */
export function dateOf(name) {
  const time = name.match(/^(\d{4}-\d\d-\d\d)-(\d\d)(\d\d)/);
  return time ? `${time[1]} ${time[2]}:${time[3]}` : name;
}

/** @param {string[]} sentences */
export function assumptions(sentences) {
  const items = sentences.map((sentence) => html("li", {}, sentence));
  return html("details", {}, html("summary", {}, t("What this assumes")), html("ul", {}, items));
}

/** @param {Hint} hint @param {Cast} cast */
function moveAndReason(hint, cast) {
  const heading = html("h2", {}, withCards(t("Hint: {move}", { move: say(hint.best.said, cast) })));
  return [heading, html("p", {}, withCards(say(hint.reason, cast)))];
}

/** Returns the move, its reason, and the chances. @param {Hint} hint @param {Cast} cast */
export function hintParts(hint, cast) {
  return [...moveAndReason(hint, cast), chances(hint, cast)];
}

/** Returns the move, its chance and its reason. @param {Hint} hint @param {Cast} cast */
export function hintInBrief(hint, cast) {
  const [heading, reason] = moveAndReason(hint, cast);
  const best = hint.moves.find(({ choice }) => choice.move === hint.best.move);
  return [
    heading,
    best && html("p", {}, t("Your chance to win is then {chance}.", { chance: say(best.chance) })),
    reason,
  ];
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
  return [html("table", {}, head, rows), key, assumptions(hint.assumptions.map((each) => say(each)))];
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
