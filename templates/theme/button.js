// Creates the buttons that scripts add to the page.

import { createElement } from "./dom.js";
import { inFixedWords } from "./words.js";

/**
 * @param {string} className
 * @param {string} label
 */
export function createButton(className, label) {
  return createElement("button", { type: "button", class: `button ${className}`, ...inFixedWords }, label);
}
