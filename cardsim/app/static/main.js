// Shows the screen that the address names.

import { button, html, redraw } from "../../report/viewer/dom.js";
import { t } from "../../report/viewer/words.js";
import { askScreen } from "./ask.js";
import { followScreen } from "./follow.js";
import { gamesScreen } from "./games.js";
import { homeScreen } from "./home.js";
import { useLanguage } from "./language.js";
import { peopleScreen, personScreen } from "./people.js";
import { playScreen } from "./play.js";
import { practiceScreen } from "./practice.js";
import { realTableScreen } from "./real_table.js";
import { reviewScreen } from "./review.js";
import { call, notify, Refusal } from "./server.js";
import { studyScreen } from "./study.js";

/** Each with the link in the header that it comes under. @type {Map<string, [(page: Page) => Promise<void>, string]>} */
const SCREENS = new Map(
  Object.entries({
    play: [playScreen, ""],
    review: [reviewScreen, "games"],
    practice: [practiceScreen, "practice"],
    games: [gamesScreen, "games"],
    table: [realTableScreen, "table"],
    follow: [followScreen, "table"],
    ask: [askScreen, "table"],
    study: [studyScreen, "table"],
    people: [peopleScreen, "people"],
    person: [personScreen, "people"],
  }),
);

const header = /** @type {HTMLElement} */ (document.querySelector("header"));
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let visit = new AbortController();

/** @param {string} screen */
function navigation(screen) {
  const link = (/** @type {string} */ name, /** @type {string} */ words) =>
    html("a", { href: `#${name}`, "aria-current": name === screen && "page" }, words);
  const [other, otherName] = document.documentElement.lang === "nb" ? ["en", "English"] : ["nb", "Norsk"];
  const changeLanguage = () => useLanguage(other).then(showScreen);
  const links = {
    "": t("Play"),
    table: t("Table"),
    people: t("People"),
    practice: t("Practise"),
    games: t("My games"),
  };
  return [
    html(
      "nav",
      {},
      Object.entries(links).map(([name, words]) => link(name, words)),
    ),
    button(otherName, changeLanguage, { lang: other, "data-key": "language" }),
  ];
}

async function showScreen() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const [screen, subject = ""] = location.hash.slice(1).split("/");
  const [show, heading] = SCREENS.get(screen) ?? [homeScreen, ""];
  const root = html("div");
  notify("");
  redraw(header, navigation(heading));
  redraw(main, root);
  for (const dialog of document.querySelectorAll("dialog")) dialog.remove();
  const menu = await call("GET", "menu", signal);
  await show({ root, menu, subject: decodeURIComponent(subject), signal });
  document.title = `${root.querySelector("h1")?.textContent} · cardsim`;
}

addEventListener("unhandledrejection", (event) => {
  const { reason } = event;
  if (reason?.name === "AbortError") {
    event.preventDefault(); // the user has only left the screen
  } else if (reason instanceof Refusal) {
    event.preventDefault();
    notify(reason.message);
  } else {
    notify(t("Something went wrong."));
  }
});
addEventListener("hashchange", () => {
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
  showScreen();
});

// The cookie has taken over from the token, which should not show in the address.
history.replaceState(null, "", `/${location.hash}`);
useLanguage().then(showScreen);
