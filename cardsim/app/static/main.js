// Picks the language, and shows the screen that the address names.

import { button, html, redraw } from "../../report/viewer/dom.js";
import { speak, t } from "../../report/viewer/words.js";
import { gamesScreen } from "./games.js";
import { homeScreen } from "./home.js";
import { playScreen } from "./play.js";
import { practiceScreen } from "./practice.js";
import { reviewScreen } from "./review.js";
import { call, notify, Refusal } from "./server.js";

const LANGUAGE_KEY = "cardsim-language/1";
/** @type {Map<string, (page: Page) => Promise<void>>} */
const SCREENS = new Map(
  Object.entries({ play: playScreen, review: reviewScreen, practice: practiceScreen, games: gamesScreen }),
);

const header = /** @type {HTMLElement} */ (document.querySelector("header"));
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let visit = new AbortController();

/** @param {string} language */
async function useLanguage(language) {
  speak(language === "nb" ? await (await fetch("nb.json")).json() : null);
  document.documentElement.lang = language;
  await showScreen();
}

/** @param {string} screen */
function navigation(screen) {
  const link = (/** @type {string} */ name, /** @type {string} */ words) =>
    html("a", { href: `#${name}`, "aria-current": name === screen && "page" }, words);
  const [other, otherName] = document.documentElement.lang === "nb" ? ["en", "English"] : ["nb", "Norsk"];
  const changeLanguage = () => {
    localStorage.setItem(LANGUAGE_KEY, other);
    useLanguage(other);
  };
  return [
    html("nav", {}, link("", t("Play")), link("practice", t("Practise")), link("games", t("My games"))),
    button(otherName, changeLanguage, { lang: other, "data-key": "language" }),
  ];
}

async function showScreen() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const [screen, subject = ""] = location.hash.slice(1).split("/");
  const root = html("div");
  notify("");
  redraw(header, navigation(screen));
  redraw(main, root);
  for (const dialog of document.querySelectorAll("dialog")) dialog.remove();
  const menu = await call("GET", "menu", signal);
  await (SCREENS.get(screen) ?? homeScreen)({ root, menu, subject: decodeURIComponent(subject), signal });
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
const isNorwegianBrowser = /^(nb|nn|no)\b/.test(navigator.language);
useLanguage(localStorage.getItem(LANGUAGE_KEY) ?? (isNorwegianBrowser ? "nb" : "en"));
