// Follows a real game. The user taps in what happens, and can correct any entry.

import { button, html, redraw } from "../../report/viewer/dom.js";
import { table } from "../../report/viewer/table.js";
import { say, t, tell, withCards } from "../../report/viewer/words.js";
import { openForm } from "./forms.js";
import { Draft, tapInWords } from "./keys.js";
import { address, gameNamed, hintInBrief, hintParts, openDialog, panel, showRules, story } from "./parts.js";
import { offerGame } from "./real_table.js";
import { call, gamePath, notify, OUT_OF_DATE, Refusal } from "./server.js";

/** @param {Page} page */
export async function followScreen(page) {
  new Follower(page, await call("POST", `${gamePath(page.subject)}/entries`, page.signal, {}));
}

class Follower {
  /** @type {Hint | undefined} */ hint;
  hintWanted = new AbortController();
  /** Whether the taps take the place of the entry that is being corrected, or else come before it. */
  replaces = true;
  /** The entries as they were before each change, for Undo. @type {string[][]} */ history = [];
  board = html("div");
  controls = html("div", { class: "controls" });
  hintPanel = html("div", { class: "hint", "aria-live": "polite" });
  seriesPanel = html("div");
  storyPanel = html("div");
  spoken = html("p", { class: "unseen", "aria-live": "polite" });

  /** @param {Page} page @param {FollowedGame} state */
  constructor(page, state) {
    this.page = page;
    this.state = state;
    this.game = gameNamed(page, state.game);
    this.cast = { names: state.names, you: state.seat };
    this.draft = new Draft(state.question, (taps) => this.send(taps));
    const rules = button(t("Rules"), () => showRules(this.game, state.sentences));
    const review = html("a", { href: address("review", page.subject) }, t("Review my moves"));
    const more = html("div", { class: "buttons minor" }, rules, review);
    const side = html("div", { class: "side" }, this.hintPanel, this.seriesPanel, this.storyPanel, more);
    const stage = html("div", { class: "stage entering" }, html("div", {}, this.board, this.controls), side);
    redraw(page.root, html("h1", { class: "unseen" }, this.game.title), stage, this.spoken);
    page.signal.addEventListener("abort", () => this.hintWanted.abort());
    this.show(state);
    this.showSeries();
  }

  get winners() {
    return this.state.scenes[this.state.scenes.length - 1].winners;
  }

  get isCorrecting() {
    return this.state.at < this.state.lines.length;
  }

  get entries() {
    return this.state.lines.map((line) => line.entry);
  }

  get canUndo() {
    return this.draft.taps.length > 0 || this.history.length > 0 || (this.state.at > 0 && !this.isCorrecting);
  }

  // Asking the server

  /** Returns nothing if another tab has gone on. @param {string} action @param {object} content */
  async ask(action, content, signal = this.page.signal) {
    const path = gamePath(this.page.subject);
    try {
      return await call("POST", `${path}/${action}`, signal, { version: this.state.version, ...content });
    } catch (error) {
      if (!(error instanceof Refusal) || error.status !== OUT_OF_DATE) throw error;
      this.history = [];
      this.show(await call("POST", `${path}/entries`, signal, {}));
      notify(error.message);
    }
  }

  /** @param {string[]} taps */
  async send(taps) {
    notify("");
    const before = this.entries;
    const answer = await this.ask("taps", { at: this.state.at, taps, replaces: this.replaces });
    if (answer?.version) {
      this.history.push(before);
      this.show(answer);
    } else if (answer) {
      Object.assign(this.draft, { taps, question: answer.question });
      this.draw();
    }
  }

  /** Shows the game after so many entries, or else after all that fit. @param {number} [at] */
  goTo(at) {
    this.draft.inTurn(async () => this.show((await this.ask("entries", { at })) ?? this.state));
  }

  /** @param {string[]} entries */
  async keep(entries) {
    notify("");
    this.show((await this.ask("keep", { entries })) ?? this.state);
  }

  /** Removes entries from the one that is being corrected on. @param {number} count */
  remove(count) {
    const { state, entries } = this;
    this.draft.inTurn(async () => {
      if (this.state !== state) return; // the second of a double tap
      this.history.push(entries);
      await this.keep(entries.toSpliced(state.at, count));
    });
  }

  /** Takes back the last tap, or else the last change. Where that is not known, it is the last entry. */
  undo() {
    this.draft.inTurn(async () => {
      if (this.draft.taps.length > 0) return this.send(this.draft.taps.slice(0, -1));
      if (this.canUndo) await this.keep(this.history.pop() ?? this.entries.slice(0, -1));
    });
  }

  async askForHint() {
    this.hintWanted.abort();
    this.hintWanted = new AbortController();
    redraw(this.hintPanel, html("p", { class: "quiet" }, t("Thinking…")));
    this.hint = await this.ask("advice", {}, this.hintWanted.signal);
    redraw(this.hintPanel, this.hint && hintParts(this.hint, this.cast));
    this.draw();
  }

  async showSeries() {
    /** @type {{games: number, points: Record<string, number>}} */
    const { games, points } = await call("GET", `${gamePath(this.page.subject)}/series`, this.page.signal);
    const rows = Object.entries(points)
      .sort(([, one], [, other]) => other - one)
      .map(([name, sum]) => html("tr", {}, html("td", {}, name), html("td", {}, t(`${Number(sum.toFixed(2))}`))));
    const about = html(
      "p",
      { class: "quiet" },
      t("Finished games: {games}. A win scores the number of players.", { games }),
    );
    redraw(this.seriesPanel, games > 0 && panel(t("Points in this series"), html("table", {}, rows), about));
  }

  // Drawing

  /** @param {FollowedGame} state */
  show(state) {
    const wasOver = this.winners.length > 0;
    this.state = state;
    this.replaces = true;
    this.hint = undefined;
    this.hintWanted.abort();
    Object.assign(this.draft, { taps: [], question: state.question });
    redraw(this.hintPanel);
    redraw(this.storyPanel, story(state.scenes, this.cast));
    this.draw();
    if (wasOver || this.winners.length > 0) this.showSeries();
  }

  draw() {
    const { state, draft, cast } = this;
    const best = this.hint?.best;
    const latest = state.lines.at(-1);
    const isOver =
      this.winners.length > 0 && draft.question.possible.every((tap) => draft.question.asides.includes(tap));
    this.board.parentElement?.classList.toggle("over", isOver);
    redraw(this.board, table(state.scenes, { cast, bottom: state.seat, ...draft.onTable(best) }));
    redraw(
      this.controls,
      this.isCorrecting && this.correction(),
      this.hint && html("div", { class: "advice" }, hintInBrief(this.hint, cast)),
      !(this.isCorrecting || this.hint || isOver) &&
        latest &&
        html("p", { class: "latest quiet" }, withCards(this.inWords(latest))),
      isOver ? this.ending() : draft.keys(cast, best),
      html("div", { class: "buttons minor tools" }, this.tools()),
    );
    // A large table does not fit a phone, so the screen keeps to the cards that are tapped next.
    const next = this.board.querySelector(".to-move.bottom") ?? this.board.querySelector(".piles");
    if (next instanceof HTMLElement && getComputedStyle(this.controls).position === "sticky")
      next.style.scrollMarginBottom = `${this.controls.offsetHeight}px`;
    next?.scrollIntoView({ block: "nearest" });
    this.spoken.textContent = say(draft.question.prompt, cast);
  }

  tools() {
    const { state, draft } = this;
    return [
      button(t("Undo"), this.canUndo && (() => this.undo())),
      button(t("Correct"), state.lines.length > 0 && (() => this.listEntries())),
      button(t("Hint"), state.can_advise && (() => this.askForHint())),
      draft.question.asides.map((tap) => draft.key(tap, t(tap))),
    ];
  }

  ending() {
    const { names, seat, rules, series } = this.state;
    const fromMe = [...names.slice(seat - 1), ...names.slice(0, seat - 1)];
    const next = () => offerGame(this.page, this.game, { names: fromMe, rules }, fromMe.indexOf(names[1]), series);
    return html(
      "div",
      { class: "buttons moves" },
      html("a", { href: address("review", this.page.subject) }, t("Review my moves")),
      button(t("Next game"), next, { class: "main" }),
    );
  }

  // Correcting

  /** @param {Line} line */
  inWords({ topic, taps, news }) {
    const told = news.map((each) => tell(each, this.cast));
    if ((topic === "turn" || topic === "other") && told.length > 0) return told.join(" ");
    const tapped = taps.map((tap) => tapInWords(tap, this.cast)).join(", ");
    const titles = new Map([
      ["hand", t("Cards in hand: {taps}.", { taps: tapped })],
      ["table", t("Open cards: {taps}.", { taps: tapped })],
      ["end", t("At the showdown: {taps}.", { taps: tapped })],
      ["turn", t("A turn with the taps {taps}.", { taps: tapped })],
    ]);
    return [titles.get(topic) ?? `${tapped}.`, ...told].join(" ");
  }

  listEntries() {
    const { lines, fitting } = this.state;
    const items = lines.map((line, at) => {
      const correct = () => {
        document.querySelector("dialog")?.close();
        this.goTo(at);
      };
      const state = at > fitting ? { "aria-disabled": "true" } : { onclick: correct };
      return html("li", {}, html("button", { type: "button", ...state }, withCards(this.inWords(line))));
    });
    const about = html("p", { class: "quiet" }, t("The latest comes first. All that you entered after it is kept."));
    openDialog(t("Tap the entry to correct"), [about, html("ul", { class: "entries" }, items.reverse())]);
  }

  correction() {
    const { at, fitting, lines } = this.state;
    const isMisfit = at === fitting;
    const entry = this.inWords(lines[at]);
    let about = t("Tap what happened instead of this: {entry}", { entry });
    if (isMisfit) about = t("This no longer fits: {entry} Tap what happened instead.", { entry });
    if (!this.replaces) about = t("Tap what happened before this: {entry}", { entry });
    const toggle = () => {
      this.replaces = !this.replaces;
      this.draw();
    };
    const later = lines.length - at;
    const removeAll = () =>
      openForm(t("Remove all {count} from here", { count: later }), [], t("Remove them"), async () =>
        this.remove(later),
      );
    return html(
      "section",
      { class: "correction" },
      html("p", {}, withCards(about)),
      html(
        "div",
        { class: "buttons minor tools" },
        button(t("Remove it"), () => this.remove(1)),
        button(t("Add before it"), toggle, { "aria-pressed": String(!this.replaces) }),
        isMisfit
          ? button(t("Remove all {count} from here", { count: later }), later > 1 && removeAll)
          : button(t("Cancel"), () => this.goTo()),
      ),
    );
  }
}
