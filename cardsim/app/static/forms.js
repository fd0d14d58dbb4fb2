// The fields of the dialogs.

import { button, html, redraw } from "../../report/viewer/dom.js";
import { capitalised, t } from "../../report/viewer/words.js";
import { openDialog } from "./parts.js";
import { Refusal } from "./server.js";

/**
 * The offers' words are in the reader's language already.
 * @param {string} label @param {Offer[]} offers @param {Value} chosen @param {(value: Value) => void} choose
 */
export function dropDown(label, offers, chosen, choose) {
  const options = offers.map((offer) => html("option", { selected: offer.value === chosen }, offer.words));
  const select = html(
    "select",
    { "data-key": label, onchange: () => choose(offers[select.selectedIndex].value) },
    options,
  );
  return html("label", { class: "field" }, html("span", {}, label), select);
}

/** @param {Offer[]} offers */
export function translated(offers) {
  return offers.map(({ value, words }) => ({ value, words: capitalised(t(words)) }));
}

/** @param {number} lowest @param {number} highest @returns {Offer[]} */
export function numbers(lowest, highest) {
  return Array.from({ length: highest - lowest + 1 }, (_, place) => ({
    value: lowest + place,
    words: `${lowest + place}`,
  }));
}

/** It offers the names in `nameList`. @param {string} label @param {string} name @param {(name: string) => void} change */
export function nameField(label, name, change) {
  const attributes = { value: name, list: "names", maxlength: 40, autocomplete: "off", autocapitalize: "words" };
  const input = html("input", { ...attributes, "data-key": label, oninput: () => change(input.value) });
  return html("label", { class: "field" }, html("span", {}, label), input);
}

/** @param {ListedPerson[]} people */
export function nameList(people) {
  return html(
    "datalist",
    { id: "names" },
    people.map(({ name }) => html("option", { value: name })),
  );
}

/** Lets the user change `choice.rules`. @param {Game} game @param {{rules: Rules}} choice */
export function houseRules(game, choice) {
  const fields = html("div");

  /** @param {Rules} start */
  function draw(start) {
    choice.rules = { ...start };
    const presets = Object.entries(game.presets).map(([name, preset]) => button(capitalised(name), () => draw(preset)));
    const dropDowns = game.rules.map((rule) =>
      dropDown(t(rule.title), translated(rule.values), start[rule.name] ?? rule.default, (value) =>
        Object.assign(choice.rules, { [rule.name]: value }),
      ),
    );
    const usual = button(t("The usual rules"), () => draw({}));
    redraw(fields, html("div", { class: "buttons minor" }, usual, presets), dropDowns);
  }

  draw(choice.rules);
  return html("details", { open: Object.keys(choice.rules).length > 0 }, html("summary", {}, t("House rules")), fields);
}

/**
 * Opens a dialog that stays until its action has succeeded, and tells why it has not.
 * @param {string} title @param {Child} fields @param {string} label @param {() => Promise<unknown>} action
 */
export function openForm(title, fields, label, action) {
  const problem = html("p", { class: "problem", role: "alert" });
  let isActing = false;
  openDialog(title, fields, (close) => {
    const act = async () => {
      if (isActing) return;
      isActing = true;
      try {
        await action();
        close();
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        redraw(problem, error.message);
      } finally {
        isActing = false;
      }
    };
    return [problem, button(t("Cancel"), close), button(label, act, { class: "main" })];
  });
}
