// DOM helpers.

import { fixedWords, inFixedWords } from "./words.js";

export const root = document.documentElement;

/**
 * Creates an element. A string in children becomes a text node.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children
 */
export function createElement(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * @param {string} selector
 * @param {ParentNode} [within]
 * @returns {HTMLElement[]}
 */
export function queryAll(selector, within = document) {
  return Array.from(within.querySelectorAll(selector));
}

/**
 * Adds a delegated event listener for the elements that match selector.
 * @template {keyof DocumentEventMap} Type
 * @param {Type} type
 * @param {string} selector
 * @param {(element: HTMLElement, event: DocumentEventMap[Type]) => void} handle
 */
export function delegateEvent(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target instanceof Element && event.target.closest(selector);
    if (element instanceof HTMLElement) handle(element, event);
  });
}

/**
 * Calls prepare once the scripts have run, and again whenever the preview replaces the page's content.
 * @param {() => void} prepare
 */
export function onContent(prepare) {
  queueMicrotask(prepare);
  document.addEventListener("rulebook:content", prepare);
}

/**
 * Returns the result of use, or null if it throws, as storage access does in some browsers for local files.
 * @template T
 * @param {() => T} use
 * @returns {T | null}
 */
export function withStorage(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

const liveRegion = createElement("div", { class: "unseen", role: "status", ...inFixedWords });
document.body.append(liveRegion);

/**
 * Announces message to a screen reader, even if it equals the previous one.
 * @param {string} message
 */
export function announce(message) {
  liveRegion.replaceChildren(createElement("p", {}, message));
}

/**
 * Formats n with a Unicode minus sign and the language's decimal separator.
 * @param {number} n
 */
export function formatNumber(n) {
  return String(n).replace("-", "−").replace(".", fixedWords.point);
}

// Enter and Space activate a span that has the button role.
delegateEvent("keydown", "span[role=button]", (element, event) => {
  if (event.key !== "Enter" && event.key !== " ") return;
  event.preventDefault();
  element.click();
});
