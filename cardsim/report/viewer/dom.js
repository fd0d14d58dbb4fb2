// Makes elements. Text only ever becomes a text node, so a name cannot turn into markup.

/** @param {Child[]} children @returns {(Node | string)[]} */
function nodesOf(children) {
  return children.flatMap((child) => (Array.isArray(child) ? nodesOf(child) : child || []));
}

/** @template {Element} T @param {T} element @param {Attributes} attributes @param {Child[]} children */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, String(value));
  }
  element.append(...nodesOf(children));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Returns the names whose conditions hold, as a class attribute. @param {Record<string, unknown>} conditions */
export function classes(conditions) {
  return Object.keys(conditions)
    .filter((name) => conditions[name])
    .join(" ");
}

/**
 * A button that is of no use just now keeps the focus, unlike a disabled one.
 * @param {string} label @param {(() => void) | false | null | undefined} action @param {Attributes} attributes
 */
export function button(label, action, attributes = {}) {
  const state = action ? { onclick: action } : { "aria-disabled": "true" };
  return html("button", { type: "button", "data-key": label, ...state, ...attributes }, label);
}

/**
 * Replaces what an element holds. The focus stays with the same `data-key`, or else goes to what comes next.
 * @param {HTMLElement} element @param {Child[]} children
 */
export function redraw(element, ...children) {
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  element.replaceChildren(...nodesOf(children));
  if (!(focused instanceof HTMLElement || focused instanceof SVGElement) || focused === element) return;
  const same = element.querySelector(`[data-key="${CSS.escape(focused.dataset.key ?? "")}"]`);
  const next = same ?? document.querySelector("[data-next]") ?? document.querySelector(".table");
  if (next instanceof HTMLElement || next instanceof SVGElement) next.focus({ preventScroll: true });
}
