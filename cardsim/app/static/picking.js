// Turns taps into a move. The server lists the taps of each legal move, so this knows no rule.

import { button, classes } from "../../report/viewer/dom.js";
import { t } from "../../report/viewer/words.js";

/** @param {Turn} turn @param {() => void} onChange @param {(choice: Choice) => void} onMove @returns {Picker} */
export function pickerFor(turn, onChange, onMove) {
  const fitting = (/** @type {string[]} */ taps) =>
    turn.choices.filter((choice) => taps.every((tap) => choice.taps.includes(tap)));
  return {
    possible: turn.choices.flatMap((choice) => choice.taps),
    picked: [],
    tap(tap) {
      if (this.picked.includes(tap)) {
        this.picked = this.picked.filter((each) => each !== tap);
        onChange();
        return;
      }
      // A tap takes the place of any earlier one that it cannot go with.
      this.picked = [...this.picked.filter((earlier) => fitting([earlier, tap]).length > 0), tap];
      const whole = fitting(this.picked).find((choice) => choice.taps.length === this.picked.length);
      if (whole) {
        this.picked = [];
        onMove(whole);
      } else {
        onChange();
      }
    },
  };
}

/** @param {string[]} labels @param {Picker | undefined} picker @param {Choice} [best] */
export function moveButtons(labels, picker, best) {
  return labels.map((label) => {
    const attributes = {
      class: classes({ best: best?.taps.includes(label) }),
      "aria-pressed": picker?.picked.includes(label) && "true",
      "data-tap": picker?.possible.includes(label) && label,
    };
    return button(t(label), picker?.possible.includes(label) && (() => picker.tap(label)), attributes);
  });
}
