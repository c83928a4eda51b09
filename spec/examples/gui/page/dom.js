// Small helpers over the browser's own interfaces. Text is only ever added as text, never as markup.

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (element instanceof kind) return element;
  throw new Error(`the page has no #${id}`);
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function html(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @param {string} label
 * @param {() => void} onclick
 */
export function button(label, onclick) {
  return Object.assign(html("button", "", label), { type: "button", onclick });
}

/**
 * Leaves the same text alone, so that a screen reader does not say it again.
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  const element = byId(id, HTMLElement);
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {string} id of a list
 * @param {string} text
 */
export function listSentences(id, text) {
  byId(id, HTMLElement).replaceChildren(...text.split(/(?<=\.) /).map((sentence) => html("li", "", sentence)));
}

/** @param {number} share from 0 to 1 */
export function percent(share, decimals = 0) {
  return `${Math.abs(100 * share).toFixed(decimals)}%`;
}

/** @param {string} name of a file beside the page */
export async function fetchFile(name) {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name} cannot be loaded, as the server answered ${response.status}.`);
  return response.blob();
}

/** @param {{ x: number, y: number }} point */
export function translation({ x, y }) {
  return `translate(${x}px, ${y}px)`;
}

/**
 * Ends at once for those who have asked for less motion.
 * @param {Element} element
 * @param {PropertyIndexedKeyframes} frames
 * @param {number} milliseconds
 */
export async function animate(element, frames, milliseconds, delay = 0) {
  if (reducedMotion.matches) return;
  await element.animate(frames, { duration: milliseconds, delay, easing: "ease-in-out", fill: "backwards" }).finished;
}

export function finishAnimations() {
  for (const animation of document.getAnimations()) animation.finish();
}
