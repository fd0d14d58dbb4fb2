// Talks to the server, and shows what it is waiting for and what went wrong.

import { button, html, redraw } from "../../report/viewer/dom.js";
import { t } from "../../report/viewer/words.js";

export const OUT_OF_DATE = 409;
const MILLISECONDS_BETWEEN_ASKS = 100;
const waiting = /** @type {HTMLElement} */ (document.getElementById("waiting"));
const notices = /** @type {HTMLElement} */ (document.getElementById("notice"));

/** The status is 0 where the server did not answer. */
export class Refusal extends Error {
  /** @param {string} message @param {number} status */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** @param {string} path @param {RequestInit} request */
async function fetched(path, request) {
  const response = await fetch(`/api/${path}`, request).catch(() => {
    request.signal?.throwIfAborted();
    throw new Refusal(t("The app does not answer. Your games are saved. Start it again with cardsim serve."), 0);
  });
  if (response.status === 403) {
    throw new Refusal(t("The app has been started again. Your games are saved. Open its new address."), 0);
  }
  const answer = await response.json().catch(() => ({ error: t("Something went wrong.") }));
  request.signal?.throwIfAborted();
  if (!response.ok) throw new Refusal(t(answer.error), response.status);
  return { isReady: response.status === 200, answer };
}

/**
 * Asks until the answer is ready.
 * @param {string} method @param {string} path @param {AbortSignal} signal @param {object} [content] JSON, or a file.
 * @returns {Promise<any>}
 */
export async function call(method, path, signal, content) {
  const body = content instanceof File ? content : JSON.stringify(content);
  let hasWaited = false;
  try {
    for (;;) {
      const { isReady, answer } = await fetched(path, { method, body, signal });
      if (isReady) return answer;
      hasWaited = true;
      showWaiting(answer.activity, answer.part_done);
      await pause(MILLISECONDS_BETWEEN_ASKS);
    }
  } finally {
    if (hasWaited) redraw(waiting);
  }
}

/** @param {string} activity @param {number | null} partDone */
function showWaiting(activity, partDone) {
  const wordsByActivity = new Map([
    ["reviewing", t("Reviewing your moves…")],
    ["learning", t("Learning from the games…")],
  ]);
  const words = wordsByActivity.get(activity) ?? t("Getting ready. The first time takes a little while.");
  if (waiting.textContent !== words) redraw(waiting, html("label", {}, words, html("progress")));
  if (partDone) waiting.querySelector("progress")?.setAttribute("value", String(partDone));
}

/** @param {string} message An empty one takes the last away. */
export function notify(message) {
  const close = button("✕", () => notify(""), { "aria-label": t("Close") });
  redraw(notices, message && [html("span", {}, message), close]);
}

/** Returns the path of a saved game. @param {string} name */
export function gamePath(name) {
  return `games/${encodeURIComponent(name)}`;
}
