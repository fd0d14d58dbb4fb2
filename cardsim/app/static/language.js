// Remembers the reader's language.

import { speak } from "../../report/viewer/words.js";

const LANGUAGE_KEY = "cardsim-language/1";

/** @param {string} [chosen] By default it is the one last chosen, or else the browser's. */
export async function useLanguage(chosen) {
  if (chosen) localStorage.setItem(LANGUAGE_KEY, chosen);
  const isNorwegianBrowser = /^(nb|nn|no)\b/.test(navigator.language);
  const language = localStorage.getItem(LANGUAGE_KEY) ?? (isNorwegianBrowser ? "nb" : "en");
  speak(language === "nb" ? await (await fetch("nb.json")).json() : null);
  document.documentElement.lang = language;
}
