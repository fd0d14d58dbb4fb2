// A study of the user's table: when to knock, or what a house rule does. It is shown while it runs.

import { button, html, redraw } from "../../report/viewer/dom.js";
import { say, t } from "../../report/viewer/words.js";
import { chart } from "./chart.js";
import { dropDown, houseRules, openForm, translated } from "./forms.js";
import {
  address,
  assumptions,
  dateOf,
  describeRules,
  describeStudy,
  gameNamed,
  listed,
  panel,
  showAnew,
} from "./parts.js";
import { call, pause } from "./server.js";

const MILLISECONDS_BETWEEN_LOOKS = 400;

/** @param {Page} page @param {Game} game @param {RealTable} table @param {boolean} triesRule */
export async function offerStudy(page, game, table, triesRule) {
  /** @type {ListedPerson[]} */
  const everybody = await call("GET", "people", page.signal);
  const atTable = table.names.slice(1).filter(Boolean);
  const others = everybody.map(({ name }) => name).filter((name) => !table.names.includes(name));
  const boxes = [...atTable, ...others].map((name) =>
    html("input", { type: "checkbox", value: name, checked: atTable.includes(name) }),
  );
  const choice = { rules: table.rules, change: {} };
  const people = html(
    "fieldset",
    {},
    html("legend", {}, t("Whom do you play against?")),
    boxes.map((box) => html("label", { class: "reveal" }, box, box.value)),
    boxes.length === 0 && html("a", { href: "#people" }, t("Add a person")),
  );
  const title = triesRule ? t("Try a house rule") : t("When should I knock?");
  openForm(title, [triesRule && ruleToTry(game, choice), people, houseRules(game, choice)], t("Start"), async () => {
    const picked = boxes.filter((box) => box.checked).map((box) => box.value);
    await startStudy(page, game, { ...choice, people: picked });
  });
}

/** @param {Page} page @param {Game} game @param {{people: string[], rules: Rules, change: Rules}} wish */
async function startStudy(page, game, { people, rules, change }) {
  location.hash = address("study", await call("POST", `${game.name}/study`, page.signal, { people, rules, change }));
}

/** @param {Game} game @param {{rules: Rules, change: Rules}} choice */
function ruleToTry(game, choice) {
  const fields = html("div", { class: "stacked" });
  const titles = translated(game.rules.map((rule) => ({ value: rule.name, words: rule.title })));

  /** @param {Value} name */
  function draw(name) {
    const rule = game.rules.find((each) => each.name === name) ?? game.rules[0];
    const offers = translated(rule.values.filter(({ value }) => value !== (choice.rules[rule.name] ?? rule.default)));
    const choose = (/** @type {Value} */ value) => Object.assign(choice, { change: { [rule.name]: value } });
    choose(offers[0].value);
    redraw(
      fields,
      dropDown(t("The rule"), titles, name, draw),
      dropDown(t("Change it to"), offers, offers[0].value, choose),
    );
  }

  draw(game.rules[0].name);
  return fields;
}

/** @param {Game} game @param {Study} study */
function titleOf(game, study) {
  const change = describeRules(game, study.change, true).join(", ");
  return change ? t("What if: {change}?", { change }) : t("When should I knock?");
}

/** @param {Game} game @param {Study[]} studies */
export function studyList(game, studies) {
  const rows = studies
    .filter((study) => study.game === game.name)
    .map((study) =>
      html(
        "li",
        {},
        html("a", { href: address("study", study.name) }, titleOf(game, study)),
        html(
          "span",
          { class: "quiet" },
          [study.is_running ? t("Running") : dateOf(study.name), describeStudy(game, study)].join(" · "),
        ),
      ),
    );
  return html("ul", { class: "links" }, rows.reverse());
}

/** @param {Page} page */
export async function studyScreen(page) {
  const path = `studies/${encodeURIComponent(page.subject)}`;
  /** @type {Study} */
  let study = await call("GET", path, page.signal);
  const game = gameNamed(page, study.game);
  const strangers = listed(study.strangers.map((place) => study.people[place]));
  const bar = html("progress", { "aria-label": t("Running") });
  const status = html("div", { class: "status" });
  const findings = html("div", { class: "columns" });
  const runAgain = () => startStudy(page, game, study);
  const remove = () =>
    openForm(t("Delete this study?"), [], t("Delete"), async () => {
      await call("DELETE", path, page.signal);
      showAnew(address("table", game.name));
    });
  redraw(
    page.root,
    html("h1", {}, titleOf(game, study)),
    html(
      "div",
      { class: "title" },
      html("p", { class: "quiet" }, `${game.title} · ${describeStudy(game, study)}`),
      strangers.length > 0 &&
        html(
          "p",
          { class: "quiet" },
          t("Little is known of {strangers}, so this leans on what is usual among casual players.", { strangers }),
        ),
      status,
    ),
    findings,
    html("div", { class: "buttons minor apart" }, button(t("Run it again"), runAgain), button(t("Delete"), remove)),
  );

  const chosen = { players: study.people.length + 1, hands: "" };
  const stop = button(t("Stop"), () => call("POST", `${path}/stop`, page.signal));
  redraw(status, bar, html("div", { class: "buttons minor" }, stop));
  let shown = "";
  for (;;) {
    bar.value = study.part_done;
    if (JSON.stringify(study.findings) !== shown || !study.is_running) drawFindings(findings, study, chosen);
    shown = JSON.stringify(study.findings);
    if (!study.is_running) break;
    await pause(MILLISECONDS_BETWEEN_LOOKS);
    study = await call("GET", path, page.signal);
  }
  const stopped = t("The study was stopped. Run it again to get sharper answers.");
  redraw(
    status,
    study.part_done < 1 &&
      html(
        "p",
        { class: "problem" },
        study.error ? t("The study broke off: {cause}", { cause: study.error }) : stopped,
      ),
  );
}

/** @param {HTMLElement} frame @param {Study} study @param {{players: number, hands: string}} chosen */
function drawFindings(frame, study, chosen) {
  const { findings } = study;
  const own = findings?.sweeps[study.people.length + 1];
  if (!findings || !(own || findings.trial)) {
    redraw(frame, study.is_running && html("p", { class: "panel" }, t("Playing the first games…")));
    return;
  }
  const choose = (/** @type {object} */ change) => drawFindings(frame, study, Object.assign(chosen, change));
  const sweep = findings.sweeps[chosen.players];
  const shown = [findings.trial, sweep, findings.page].flatMap((part) => part ?? []);
  const method = panel(
    t("To repeat it"),
    html("p", {}, t("These commands give the very same figures.")),
    shown.map(({ command }) => html("code", {}, command)),
    assumptions(findings.assumptions.map((each) => say(each))),
  );
  redraw(
    frame,
    findings.trial && trialPanel(findings.trial),
    sweep && thresholdPanel(sweep, chosen.hands, (hands) => choose({ hands })),
    sweep && sizePanel(Object.values(findings.sweeps), sweep, (players) => choose({ players, hands: "" })),
    findings.page && pagePanel(study, findings.page),
    method,
  );
}

/** @param {number} games */
function count(games) {
  return games.toLocaleString(document.documentElement.lang);
}

/** @param {Sweep} sweep @param {string} hands @param {(hands: string) => void} choose */
function thresholdPanel(sweep, hands, choose) {
  const columns = sweep.thresholds.map((each) => ({
    label: each.hands,
    wins: each.wins,
    fair: sweep.fair_share.value,
    isMarked: each.could_be_best,
    told: [
      t("Knocking at {hands} wins {wins} of the games.", { hands: each.hands, wins: say(each.wins.words) }),
      each.against_best
        ? t("On the same deals, that is {gap} percentage points from the best.", { gap: say(each.against_best) })
        : "",
    ].join(" "),
  }));
  const place = hands ? columns.findIndex(({ label }) => label === hands) : sweep.best;
  const wins = t("On new deals, that wins {wins} of the games.", { wins: say(sweep.wins.words) });
  return panel(
    say(sweep.advice),
    html(
      "p",
      {},
      [wins, t("A fair share is {share}.", { share: say(sweep.fair_share.words) }), say(sweep.doubt)].join(" "),
    ),
    chart(t("The hand to knock at"), columns, place, (at) => choose(columns[at].label)),
    html(
      "p",
      { class: "quiet" },
      t(
        "Tap the chart for a figure. A filled dot could be the best, and the dashes are a fair share. Each dot rests on {games} games.",
        { games: count(sweep.games) },
      ),
    ),
  );
}

/** @param {Sweep[]} sweeps @param {Sweep} chosen @param {(players: number) => void} choose */
function sizePanel(sweeps, chosen, choose) {
  const columns = sweeps.map((each) => ({
    label: String(each.players),
    wins: each.wins,
    fair: each.fair_share.value,
    isMarked: true,
    told: `${say(each.advice)} ${t("On new deals, that wins {wins} of the games.", { wins: say(each.wins.words) })}`,
  }));
  return panel(
    t("By the number of players"),
    chart(t("Players"), columns, sweeps.indexOf(chosen), (at) => choose(sweeps[at].players)),
    html("p", { class: "quiet" }, t("Tap a number of players, and the other chart shows that too.")),
  );
}

/** @param {Study} study @param {StudyPage} printed */
function pagePanel(study, printed) {
  const link = html("a", { class: "main", href: `sheet.html#${encodeURIComponent(study.name)}` }, t("Open the page"));
  return panel(
    t("A page to print"),
    html(
      "p",
      {},
      t(
        "It has a whole way to play at your table, with habits of its own. So its numbers may differ from the chart's.",
      ),
    ),
    html("p", {}, printed.result.map((each) => say(each)).join(" ")),
    html("div", { class: "buttons" }, link),
  );
}

/** @param {Trial} trial */
function trialPanel(trial) {
  const row = (/** @type {string} */ heading, /** @type {Saying} */ figure) =>
    html("tr", {}, html("th", { scope: "row" }, heading), html("td", {}, say(figure)));
  const effects = trial.effects.map((effect) => [
    html("h3", {}, say(effect.verdict)),
    html("p", { class: "quiet" }, say(effect.heading)),
    html(
      "table",
      {},
      row(t("Your rules"), effect.before),
      row(t("With the new rule"), effect.after),
      row(t("The change"), effect.change),
    ),
  ]);
  const basis = html("p", { class: "quiet" }, t("Each figure rests on {games} games.", { games: count(trial.games) }));
  return panel(t("What the rule does"), effects, basis);
}
