// Says things in the reader's language. The English words are the key to any others.

import { html } from "./dom.js";

const NUMBER = /[+-]?\d+(?:\.\d+)?[½%]?/g;

/** @type {Record<string, string> | null} */
let translations = null;

/** @param {Record<string, string> | null} catalogue Null for English. */
export function speak(catalogue) {
  translations = catalogue;
}

/** In the catalogue, # stands for any number. @param {string} words */
function translated(words) {
  if (!translations) return words;
  if (Object.hasOwn(translations, words)) return translations[words];
  const numbers = (words.match(NUMBER) ?? []).map((number) => number.replace(".", ",").replace("%", "\u00A0%"));
  const pattern = words.replace(NUMBER, "#");
  return (translations[pattern] ?? pattern).replaceAll("#", () => numbers.shift() ?? "#");
}

/** @param {string} words @param {Record<string, string | number>} facts One for each {name} in the words. */
export function t(words, facts = {}) {
  return translated(words).replace(/\{(\w+)\}/g, (whole, name) => String(facts[name] ?? whole));
}

/** What a player is called at the start of a sentence. @param {number} seat @param {Cast} cast */
export function nameOf(seat, cast) {
  return seat === cast.you ? t("You") : cast.names[seat - 1] || t("Seat {seat}", { seat });
}

/** What a player is called inside a sentence. @param {number} seat @param {Cast} cast */
function mention(seat, cast) {
  return seat === cast.you ? t("you") : cast.names[seat - 1] || t("seat {seat}", { seat });
}

/** @param {Saying} saying @param {Cast} cast @returns {string} */
export function say(saying, cast = { names: [], you: null }) {
  const facts = Object.entries(saying.facts).map(([name, fact]) => {
    if (typeof fact === "object") return [name, say(fact, cast)];
    if (name === "who") return [name, nameOf(Number(fact), cast)];
    return [name, name === "seat" ? mention(Number(fact), cast) : fact];
  });
  return t(saying.words, Object.fromEntries(facts)).replaceAll(" ± ", "\u00A0±\u00A0");
}

/** @param {News} news @param {Cast} cast */
export function tell(news, cast) {
  return news.seat ? `${nameOf(news.seat, cast)} ${say(news.says, cast)}.` : say(news.says, cast);
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Sets the cards in a text off from its words. @param {string} text */
export function withCards(text) {
  return text.split(/(\w+[♣♦♥♠])/).map((part, place) => {
    if (place % 2 === 0) return part;
    return html("b", { class: /[♦♥]/.test(part) ? "in-text red" : "in-text" }, part);
  });
}
