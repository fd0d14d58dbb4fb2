// A game against the computer. The server makes the moves, and this shows them one at a time.

import { button, html, redraw } from "../../report/viewer/dom.js";
import { sliding, table } from "../../report/viewer/table.js";
import { say, t, tell } from "../../report/viewer/words.js";
import { deal } from "./home.js";
import { address, gameNamed, hintParts, setupOf, showRules, story } from "./parts.js";
import { moveButtons, pickerFor } from "./picking.js";
import { call, gamePath, notify, OUT_OF_DATE, Refusal } from "./server.js";

// A scene stays for as long as its news takes to read.
const MILLISECONDS_PER_SCENE = 600;
const MILLISECONDS_PER_LETTER = 16;

/** @param {Page} page */
export async function playScreen(page) {
  /** @type {GameInPlay} */
  const state = await call("GET", `${gamePath(page.subject)}/table`, page.signal);
  // Until the user has moved in a round, they may not have seen the showdown before it.
  const showdown = state.scenes.findIndex((scene) => !scene.to_move);
  const hasMovedSince = state.scenes.slice(showdown + 1).some((each) => each.moved === state.human);
  const startsAtShowdown = showdown >= 0 && state.is_in_play && !hasMovedSince;
  new Sitting(page, state).showFrom(state, startsAtShowdown ? showdown + 1 : state.scenes.length);
}

class Sitting {
  /** @type {Scene[]} */ shown = [];
  /** @type {Scene[]} */ toShow = [];
  /** @type {Picker | undefined} */ picker;
  /** @type {Hint | undefined} */ hint;
  /** Those of the latest turn, which keep their place while the others move. @type {string[]} */ buttons = [];
  timer = 0;
  isAsking = false;
  isSkipping = false;
  hintWanted = new AbortController();
  board = html("div");
  moves = html("div", { class: "buttons moves" });
  tools = html("div", { class: "buttons minor tools" });
  hintPanel = html("div", { class: "hint", "aria-live": "polite" });
  storyPanel = html("div");
  spoken = html("p", { class: "spoken unseen", "aria-live": "polite" });

  /** @param {Page} page @param {GameInPlay} state */
  constructor(page, state) {
    this.page = page;
    this.state = state;
    this.game = gameNamed(page, state.game);
    this.cast = { names: state.names, you: state.human };
    const side = html("div", { class: "side" }, this.hintPanel, this.storyPanel);
    const controls = html("div", { class: "controls" }, this.moves, this.tools);
    const stage = html("div", { class: "stage playing" }, html("div", {}, this.board, controls), side);
    redraw(page.root, html("h1", { class: "unseen" }, this.game.title), stage, this.spoken);
    page.signal.addEventListener("abort", () => this.stop());
  }

  get scene() {
    return this.shown[this.shown.length - 1];
  }

  get isOut() {
    return this.scene.hands[this.state.human - 1].is_out;
  }

  /** At a showdown the game waits for the user. */
  get isPaused() {
    return !this.scene.to_move && !(this.isSkipping && this.isOut);
  }

  // Showing scenes

  /** Starts afresh. The first `count` scenes are taken as shown. @param {GameInPlay} state */
  showFrom(state, count = state.scenes.length) {
    this.state = state;
    this.shown = [];
    this.toShow = state.scenes;
    this.isSkipping = false;
    this.show(count);
  }

  /** Shows the last of so many new scenes. @param {number} count */
  show(count) {
    this.shown.push(...this.toShow.splice(0, count));
    const turn = this.toShow.length === 0 && this.state.turn;
    this.picker = turn ? pickerFor(turn, this.draw.bind(this), this.move.bind(this)) : undefined;
    this.buttons = this.state.turn?.buttons ?? this.buttons;
    this.hint = undefined;
    if (turn || this.isPaused) this.isSkipping = false;

    sliding(this.board, this.scene.moved, () => this.draw());
    redraw(this.hintPanel);
    redraw(this.storyPanel, story(this.shown, this.cast));
    // A large table does not fit a phone, so the screen follows the play.
    const inFocus = turn || !this.scene.to_move ? ".bottom" : `[data-seat="${this.scene.moved}"]`;
    this.board.querySelector(inFocus)?.scrollIntoView({ block: "nearest", behavior: "smooth" });
    const news = this.scene.news.map((each) => tell(each, this.cast));
    this.spoken.textContent = [...news, turn ? t("Your turn.") : ""].join(" ");
    this.goOn();
  }

  /** Brings on the next scene, unless the game waits for the user. */
  goOn() {
    clearTimeout(this.timer);
    if (this.toShow.length === 0) {
      const isOpponentsTurn = this.state.is_in_play && !this.state.turn;
      if (isOpponentsTurn) this.change("wait", null, (state) => this.take(state));
      return;
    }
    if (this.isPaused) return;
    if (this.isSkipping) this.show(this.scenesToSkip());
    else this.timer = setTimeout(() => this.show(1), this.millisecondsToRead());
  }

  /** A player who is still in stops at the next showdown. */
  scenesToSkip() {
    const showdown = this.toShow.findIndex((scene) => !scene.to_move);
    return showdown < 0 || this.isOut ? this.toShow.length : showdown + 1;
  }

  millisecondsToRead() {
    const isJustOwnMove = this.scene.moved === this.state.human && this.scene.news.length === 1;
    const letters = isJustOwnMove ? 0 : (this.spoken.textContent ?? "").length;
    return MILLISECONDS_PER_SCENE + MILLISECONDS_PER_LETTER * letters;
  }

  // Asking the server

  /** @param {GameInPlay} state */
  take(state) {
    this.state = state;
    this.toShow.push(...state.scenes);
    this.drawControls();
    this.goOn();
  }

  stop() {
    clearTimeout(this.timer);
    this.hintWanted.abort();
  }

  /** @param {string} action @param {string | null} move @param {AbortSignal} signal */
  ask(action, move, signal) {
    return call("POST", `${gamePath(this.page.subject)}/${action}`, signal, { version: this.state.version, move });
  }

  /** @param {string} action @param {string | null} move @param {(state: GameInPlay) => void} then */
  change(action, move, then) {
    if (this.isAsking) return;
    this.stop();
    this.isAsking = true;
    const answer = this.ask(action, move, this.page.signal).finally(() => {
      this.isAsking = false;
    });
    answer.then(then, (error) => this.catchUp(error));
  }

  /** Shows how the game stands if another tab has played on. Any other error is passed on. @param {unknown} error */
  async catchUp(error) {
    if (!(error instanceof Refusal)) throw error;
    redraw(this.hintPanel);
    if (error.status !== OUT_OF_DATE) throw error;
    this.showFrom(await call("GET", `${gamePath(this.page.subject)}/table`, this.page.signal));
    notify(error.message);
  }

  /** @param {Choice} choice */
  move(choice) {
    notify("");
    this.change("move", choice.move, (state) => {
      this.state = state;
      this.toShow = state.scenes;
      this.show(1);
    });
  }

  askForHint() {
    this.hintWanted.abort();
    this.hintWanted = new AbortController();
    redraw(this.hintPanel, html("p", { class: "quiet" }, t("Thinking…")));
    this.ask("hint", null, this.hintWanted.signal).then(this.showHint.bind(this), this.catchUp.bind(this));
  }

  /** @param {Hint} hint */
  showHint(hint) {
    this.hint = hint;
    this.draw();
    redraw(this.hintPanel, hintParts(hint, this.cast));
    this.hintPanel.querySelector("p")?.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  skip() {
    this.isSkipping = true;
    if (!this.isAsking) this.goOn();
  }

  // Drawing

  draw() {
    const { state, picker } = this;
    const message = picker && state.turn ? say(state.turn.prompt) : "";
    const options = { cast: this.cast, bottom: state.human, message, picker, best: this.hint?.best };
    this.drawControls();
    redraw(this.board, table(this.shown, options));
  }

  drawControls() {
    redraw(this.moves, this.moveButtons());
    const tools = html("div", {}, this.scene.winners.length === 0 && this.toolButtons());
    // A button that is replaced while it is pressed would miss its click.
    if (tools.innerHTML !== this.tools.innerHTML) redraw(this.tools, [...tools.children]);
  }

  moveButtons() {
    const { state, scene } = this;
    if (scene.winners.length > 0) {
      const ending = scene.winners.includes(state.human) ? t("You win!") : t("Better luck next time.");
      return [
        html("h2", { class: "ending" }, ending),
        html(
          "a",
          { class: "main", "data-next": true, href: address("review", this.page.subject) },
          t("Review my moves"),
        ),
        button(t("Play again"), () => deal(this.page, state.game, setupOf(state))),
      ];
    }
    return !this.isOut && moveButtons(this.buttons, this.picker, this.hint?.best);
  }

  toolButtons() {
    const undo = () => this.change("undo", null, (earlier) => this.showFrom(earlier));
    const nextRound = this.toShow.length > 0 && (() => this.show(1));
    const skip = !this.picker && (() => this.skip());
    return [
      this.isOut ? button(t("Skip to the end"), skip) : button(t("Hint"), this.picker && (() => this.askForHint())),
      button(t("Undo"), this.state.can_undo && undo),
      // Were this among the moves, a double tap would make one.
      this.isPaused
        ? button(t("Next round"), nextRound, { class: "main", "data-next": true })
        : button(t("Skip"), !this.isOut && skip),
      button(t("Rules"), () => showRules(this.game, this.state.sentences)),
    ];
  }
}
