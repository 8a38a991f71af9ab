// Explains a computed figure in the card. A click always opens it. The keyboard and screen readers reach figures only
// while "Explain figures" is on.

import { showCard } from "./card.js";
import { announce, createElement, delegateEvent, onContent, queryAll, root, withStorage } from "./dom.js";
import { say } from "./words.js";

/** Controls cannot nest, so a figure in a link or in dice is explained through that element. */
const standaloneFigureSelector = "[data-call]:not(a *, .dice *, :has(.dice))";

/**
 * @typedef {object} FigureCard See cardData in internal/write/html.
 * @property {string} [title]
 * @property {string} [formula]
 * @property {{header?: string, text: string, isFigure?: boolean}[]} [row]
 * @property {string} [sentence]
 * @property {string} [section] The title of the section that has the formula, row or sentence.
 * @property {string} [url]
 * @property {FigureInput[]} [inputs]
 *
 * @typedef {{name: string, value: string, card?: number}} FigureInput
 */

/** @type {FigureCard[] | null} */
let figureCards = null;

/** @param {number} [number] A 1-based index. */
function getFigureCard(number = 0) {
  figureCards ??= /** @type {FigureCard[]} */ (JSON.parse(document.getElementById("rb:cards")?.textContent ?? "[]"));
  return figureCards[number - 1] ?? {};
}

/**
 * Renders an input, which expands to its own explanation if it has one.
 * @param {FigureInput} input
 */
function renderInput({ name, value, card: cardNumber }) {
  const label = [`${name} `, createElement("bdi", {}, value)];
  if (!cardNumber) return createElement("li", {}, ...label);
  const details = createElement("details", {}, createElement("summary", {}, ...label));
  const expand = () => details.append(...renderExplanation(getFigureCard(cardNumber)));
  details.addEventListener("toggle", expand, { once: true });
  return createElement("li", {}, details);
}

/**
 * @param {FigureCard} figureCard
 * @returns {HTMLElement[]}
 */
function renderExplanation({ formula, row, sentence, section = "", url, inputs }) {
  const parts = [], link = url ? [" ", createElement("a", { href: url }, section)] : [];
  if (formula) parts.push(createElement("p", { class: "formula" }, createElement("bdi", {}, formula), ...link));
  if (sentence) parts.push(createElement("p", { class: "sentence" }, sentence, ...link));
  if (row) {
    const cells = row.flatMap(({ header, text, isFigure }, index) => [
      `${index > 0 ? " · " : ""}${header ? `${header} ` : ""}`,
      createElement(isFigure ? "mark" : "b", {}, createElement("bdi", {}, text)),
    ]);
    parts.push(createElement("p", { class: "row" }, ...cells, ...link));
  }
  if (inputs) parts.push(createElement("ul", { class: "inputs" }, ...inputs.map(renderInput)));
  return parts;
}

/**
 * Returns a section of the card for each figure that contains element or is inside it.
 * @param {HTMLElement} element
 */
export function renderFigureSections(element) {
  const enclosing = element.closest("[data-call]");
  const figures = enclosing instanceof HTMLElement ? [enclosing] : queryAll("[data-call]", element);
  return figures.map((figure) => {
    // Beside a roll, a bare number would be mistaken for its total.
    const isPart = !enclosing && element.matches(".dice") && figure.textContent !== element.textContent;
    const part = figure.textContent, figureCard = getFigureCard(Number(figure.dataset.card));
    const subject = createElement("bdi", {}, isPart ? say("part_of", { part, whole: element.textContent }) : part);
    const title = createElement("p", { class: "figure" }, subject, figureCard.title ? ` ${figureCard.title}` : "");
    const section = createElement("section", { lang: root.lang }, title, ...renderExplanation(figureCard));
    if (figure.dataset.call) {
      const call = createElement("code", {}, figure.dataset.call);
      section.append(createElement("details", { class: "code" }, createElement("summary", {}, say("code")), call));
    }
    return section;
  });
}

/**
 * Returns the text of a figure's section for a screen reader, without its code.
 * @param {HTMLElement} section
 */
export function getSpokenText(section) {
  return queryAll(":scope > p, :scope > ul > li", section).map((part) => part.textContent).join(", ");
}

/** @param {HTMLElement} element */
function explainFigure(element) {
  const sections = renderFigureSections(element);
  showCard(element, sections);
  announce(sections.map(getSpokenText).join(". "));
}

export function isExplaining() {
  return "explain" in root.dataset;
}

/** @param {boolean} explaining */
function setExplaining(explaining) {
  root.toggleAttribute("data-explain", explaining);
  for (const button of queryAll("button.explain")) button.ariaPressed = String(explaining);
  for (const figure of queryAll(standaloneFigureSelector)) {
    figure.role = explaining ? "button" : null;
    if (explaining) figure.tabIndex = 0;
    else figure.removeAttribute("tabindex");
  }
}

delegateEvent("click", "button.explain", () => {
  setExplaining(!isExplaining());
  withStorage(() => sessionStorage.setItem("rulebook-explain", String(isExplaining())));
  if (isExplaining()) announce(say("explain_hint", { count: queryAll("[data-call]").length }));
});
delegateEvent("click", "[data-call]:not(a *)", (figure, { target }) => {
  if (target instanceof Element && target.closest(".dice")) return;
  if (getSelection()?.isCollapsed !== false || isExplaining()) explainFigure(figure);
});
for (const type of /** @type {const} */ (["focusin", "pointerover"])) {
  delegateEvent(type, "[data-explain] main a:has([data-call])", explainFigure);
}
onContent(() => {
  figureCards = null;
  if (isExplaining() || withStorage(() => sessionStorage.getItem("rulebook-explain")) === "true") setExplaining(true);
});
