// The people at the user's real tables: a list, and a page for each.

import { button, html, redraw } from "../../report/viewer/dom.js";
import { say, t } from "../../report/viewer/words.js";
import { dropDown, nameField, nameList, openForm, translated } from "./forms.js";
import { deal } from "./home.js";
import { address, assumptions, gameNamed, gameTabs, PERSON_MARK, panel, showAnew } from "./parts.js";
import { call } from "./server.js";

/** @param {string} game @param {string} name */
function personAddress(game, name) {
  return address("person", `${game}:${name}`);
}

/** @param {Page} page */
export async function peopleScreen(page) {
  /** @type {ListedPerson[]} */
  const people = await call("GET", "people", page.signal);
  const rows = people.map(({ name, games }) => {
    const link = html("a", { href: personAddress(games.at(-1) ?? page.menu[0].name, name) }, name);
    return html("li", {}, link, html("span", { class: "quiet" }, t("Games: {count}", { count: games.length })));
  });
  const add = () => {
    let name = "";
    const field = nameField(t("Name"), name, (typed) => {
      name = typed;
    });
    openForm(t("Add a person"), field, t("Add"), async () => {
      location.hash = personAddress(page.menu[0].name, await call("POST", "people", page.signal, { name }));
    });
  };
  redraw(
    page.root,
    html(
      "section",
      { class: "panel narrow" },
      html("h1", {}, t("People")),
      html("p", {}, t("Each page tells how that person plays. It grows with every game that you follow.")),
      rows.length > 0 && html("ul", { class: "links" }, rows),
      html(
        "div",
        { class: "buttons" },
        html("a", { class: "main", href: "#table" }, t("Follow a real game")),
        button(t("Add a person"), add),
      ),
    ),
  );
}

/** @param {Page} page */
export async function personScreen(page) {
  const [gameName, ...nameParts] = page.subject.split(":");
  const game = gameNamed(page, gameName);
  const name = nameParts.join(":");
  const content = html("div", { class: "columns" });
  const changes = html(
    "div",
    { class: "buttons minor apart" },
    button(t("Rename or merge"), () => rename(page, game, name)),
    button(t("Delete"), () => askToDelete(page, name)),
  );
  redraw(page.root, html("h1", {}, name), gameTabs(page, "person", game, `:${name}`), content, changes);

  /** @type {PersonPage} */
  const person = await call("POST", `${game.name}/person`, page.signal, { name });
  const { sketch } = person;
  const list = (/** @type {Saying[]} */ sayings) =>
    html(
      "ul",
      { class: "sentences" },
      sayings.map((each) => html("li", {}, say(each))),
    );
  const basis = t("Games: {games}. Moves seen: {moves}.", { games: sketch.games, moves: sketch.moves });
  const play = () =>
    deal(page, game.name, { opponents: [PERSON_MARK + name], rules: game.table?.rules ?? {}, is_once: true });
  const assumed = [
    t("Each range in brackets is a 95% interval."),
    t("The app starts from what is usual among casual players, and leaves that only as far as the moves show."),
    t("It knows only these habits, and takes them to be the same in every game. Real people have more ways than that."),
    t("Your description counts for each habit that the games leave open."),
  ];
  redraw(
    content,
    panel(
      t("How {name} plays", { name }),
      html("p", { class: "quiet" }, basis),
      sketch.is_blank
        ? html("p", {}, t("Nothing is known yet. Follow a game, or answer a few questions."))
        : list(sketch.description),
      html(
        "div",
        { class: "buttons" },
        button(t("Describe {name}", { name }), () => describe(page, game, person), {
          class: sketch.is_blank && "main",
        }),
      ),
    ),
    panel(
      t("What to do against {name}", { name }),
      list(sketch.advice),
      assumptions(assumed),
      html("div", { class: "buttons" }, button(t("Play against {name}", { name }), play)),
    ),
  );
}

/** @param {Page} page @param {Game} game @param {PersonPage} person */
function describe(page, game, { name, questions, answers }) {
  /** @type {Map<string, Value>} */
  const given = new Map(Object.entries(answers));
  const fields = questions.map(({ trait, words, answers: offers }) =>
    dropDown(
      t(words, { name }),
      [{ value: "", words: t("I don't know") }, ...translated(offers)],
      given.get(trait) ?? "",
      (value) => (value === "" ? given.delete(trait) : given.set(trait, value)),
    ),
  );
  openForm(t("Describe {name}", { name }), html("div", { class: "stacked" }, fields), t("Save"), async () => {
    await call("POST", `${game.name}/describe`, page.signal, { name, answers: Object.fromEntries(given) });
    showAnew(personAddress(game.name, name));
  });
}

/** @param {Page} page @param {Game} game @param {string} name */
async function rename(page, game, name) {
  /** @type {ListedPerson[]} */
  const others = (await call("GET", "people", page.signal)).filter(
    (/** @type {ListedPerson} */ each) => each.name !== name,
  );
  let to = name;
  const field = nameField(t("New name"), name, (typed) => {
    to = typed;
  });
  const about = html(
    "p",
    {},
    t("If two names are one person, give this one the other name. That merges them for good."),
  );
  openForm(t("Rename or merge"), [about, field, nameList(others)], t("Save"), async () => {
    showAnew(personAddress(game.name, await call("POST", "people/rename", page.signal, { name, to })));
  });
}

/** @param {Page} page @param {string} name */
function askToDelete(page, name) {
  const warning = t(
    "Their page and the studies that they are in will be gone for good. Your games stay, without their name.",
  );
  openForm(t("Delete {name}?", { name }), html("p", {}, warning), t("Delete"), async () => {
    await call("POST", "people/delete", page.signal, { name });
    showAnew("#people");
  });
}
