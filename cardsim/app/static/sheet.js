// A study's page to print, in the reader's language. It has the parts of `templates/printed_page.html`.

import { button, html, redraw } from "../../report/viewer/dom.js";
import { say, t } from "../../report/viewer/words.js";
import { useLanguage } from "./language.js";
import { describeStudy } from "./parts.js";

/** Translates one sentence at a time. @param {string} text */
function prose(text) {
  const sentences = text.split(/(?<=[.?!]) /);
  return sentences.map((sentence) => t(sentence)).join(" ");
}

/** @param {Face} face */
function card([rank, suit, label]) {
  const kind = "♥♦".includes(suit) ? "card red" : "card";
  const drawn = html("div", { class: kind }, html("b", {}, rank), html("span", {}, `${suit}\uFE0E`));
  return html("div", { class: `face ${label}` }, drawn, html("span", { class: "label" }, t(label)));
}

/** @param {Picture} drawn */
function picture([piles, caption]) {
  const pile = (/** @type {[string, Face[]]} */ [heading, faces]) =>
    html(
      "div",
      { class: "pile" },
      html("span", { class: "heading" }, t(heading)),
      html("div", { class: "faces" }, faces.map(card)),
    );
  return html(
    "figure",
    {},
    html("div", { class: "piles" }, Object.entries(piles).map(pile)),
    html("figcaption", {}, prose(caption)),
  );
}

/** @param {PrintedStep} step */
function rule({ title, words, numbers, example }) {
  const large = Object.entries(numbers).map(([when, number]) => [html("b", {}, t(number)), html("span", {}, t(when))]);
  const text = [
    html("h3", {}, t(title)),
    html("p", {}, prose(words)),
    large.length > 0 && html("p", { class: "numbers" }, large),
  ];
  return html("li", {}, html("div", {}, text), example && picture(example));
}

/** @param {Game} game @param {Study} study @param {StudyPage} page */
function sheet(game, study, { sheet, result, command }) {
  const sentences = (/** @type {Saying[]} */ sayings) => sayings.map((each) => say(each)).join(" ");
  const against = describeStudy(game, study);
  const evidence = [
    sentences(sheet.doubts),
    t("Each ± or range is a 95% interval."),
    t("Made with: {command}", { command }),
  ];
  document.title = t(sheet.heading);
  return [
    html(
      "header",
      {},
      html("h1", {}, t(sheet.heading)),
      html("p", {}, `${against}. ${sentences(result)}`),
      picture(sheet.card_values),
    ),
    html(
      "main",
      {},
      html("h2", {}, t("On your turn, do the first rule that fits")),
      html("ol", {}, sheet.steps.map(rule)),
    ),
    html(
      "footer",
      {},
      html("p", {}, html("b", {}, t("If you are unsure.")), " ", prose(sheet.small_print)),
      html("p", {}, html("b", {}, t("How we know.")), " ", evidence.join(" ")),
    ),
  ];
}

await useLanguage();
const name = location.hash.slice(1);
/** @type {Study} */
const study = await (await fetch(`/api/studies/${name}`)).json();
/** @type {Game[]} */
const menu = await (await fetch("/api/menu")).json();
const game = menu.find((each) => each.name === study.game);
const page = study.findings?.page;
redraw(
  document.body,
  html("nav", {}, html("a", { href: `/#study/${name}` }, t("← Back")), page && button(t("Print"), () => print())),
  game && page ? sheet(game, study, page) : html("p", {}, t("That study is not here. It may have been deleted.")),
);
