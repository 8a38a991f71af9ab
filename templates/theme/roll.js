// Rolls the dice in the text.

import { showCard } from "./card.js";
import { announce, createElement, delegateEvent, formatNumber, onContent, queryAll } from "./dom.js";
import { faceMatches } from "./face.js";
import { getSpokenText, isExplaining, renderFigureSections } from "./figures.js";
import { formatChance, getDieValue, getDistribution, getFaces, getOdds, renderHistogram } from "./odds.js";
import { isolateLeftToRight, say } from "./words.js";
/** @import { Dice, DiceTerm, Distribution } from "./odds.js" */
/** @import { TableRoll } from "./roll-table.js" */

/**
 * @typedef {{face: number, kept: boolean}} Die One die, or the total of one of several rolls.
 * @typedef {{total: number, diceByTerm: Die[][]}} Roll
 */

/**
 * Returns a uniformly distributed integer from 0 to bound - 1.
 * @param {number} bound
 */
function getRandomInteger(bound) {
  // Rejecting values past the last multiple of bound avoids modulo bias.
  const limit = 2 ** 32 - (2 ** 32 % bound);
  for (;;) {
    const [randomValue] = crypto.getRandomValues(new Uint32Array(1));
    if (randomValue < limit) return randomValue % bound;
  }
}

/**
 * Rolls the dice of term, with rerolls and explosions. A die that was rerolled is not kept.
 * @param {DiceTerm} term
 * @returns {Die[]}
 */
function rollTerm(term) {
  if (term.rolls) return term.rolls.map((dice) => ({ face: rollDice(dice).total, kept: true }));
  const faces = getFaces(term);
  const rolledDice = [];
  for (let remaining = term.count, isReroll = false; remaining > 0; ) {
    const face = faces[getRandomInteger(faces.length)];
    isReroll = faceMatches(term.reroll, face) && (!isReroll || Boolean(term.rerollsAll));
    rolledDice.push({ face, kept: !isReroll });
    if (!isReroll && !(term.explodes && face === term.sides)) remaining--;
  }
  return rolledDice;
}

/**
 * @param {Dice} dice
 * @returns {Roll}
 */
export function rollDice(dice) {
  let total = dice.constant;
  const diceByTerm = dice.terms.map((term) => {
    const rolledDice = rollTerm(term);
    const bestFirst = rolledDice.filter((die) => die.kept);
    bestFirst.sort((a, b) => (term.lowest ? a.face - b.face : b.face - a.face));
    bestFirst.forEach((die, rank) => {
      die.kept = rank < (term.rolls ? 1 : (term.keep ?? Infinity));
      if (die.kept) total += getDieValue(term, die.face);
    });
    return rolledDice;
  });
  return { total, diceByTerm };
}

/**
 * Returns the page's dice, roll tables and distributions.
 * @returns {{dice: Record<string, Dice>, rolls: TableRoll[], distributions?: Distribution[]}}
 */
export function readDiceList() {
  return JSON.parse(queryAll("script.dice-list")[0].textContent ?? "");
}

/**
 * Renders each die of result, with the operators and the constant of dice.
 * @param {Dice} dice
 * @param {Roll} result
 */
export function renderFaces(dice, result) {
  const term = (/** @type {string} */ text) => createElement("span", { class: "term" }, text);
  const parts = dice.terms.flatMap(({ factor }, i) => [
    ...(factor < 0 ? [term("−")] : i > 0 ? [term("+")] : []),
    ...result.diceByTerm[i].map((die) => createElement(die.kept ? "span" : "s", {}, formatNumber(die.face))),
    ...(Math.abs(factor) > 1 ? [term(`× ${Math.abs(factor)}`)] : []),
  ]);
  if (dice.constant !== 0) parts.push(term(`${dice.constant < 0 ? "−" : "+"} ${Math.abs(dice.constant)}`));
  return createElement("span", { class: "faces", dir: "ltr" }, ...(parts.length > 1 ? parts : []));
}

/** @param {HTMLElement} element */
function rollInText(element) {
  const dice = readDiceList().dice[element.dataset.dice ?? ""];
  const result = rollDice(dice);
  const total = formatNumber(result.total);
  const label =
    createElement("p", { class: "label" }, say("rolled", { what: isolateLeftToRight(element.textContent) }));
  const detail = createElement("div", {}, label, renderFaces(dice, result));
  const outcome =
    createElement("div", { class: "outcome" }, createElement("p", { class: "total", dir: "ltr" }, total), detail);
  const section = createElement("section", {}, outcome);
  let announcement = `${say("rolled", { what: total })}.`;
  const odds = getOdds(dice);
  if (odds) {
    const [atLeast, atMost] =
      [formatChance(odds, (n) => n >= result.total), formatChance(odds, (n) => n <= result.total)];
    const subject = { total: isolateLeftToRight(total) };
    const chances = [
      `${say("or_more", subject)}: ${isolateLeftToRight(atLeast)}`,
      `${say("or_less", subject)}: ${isolateLeftToRight(atMost)}`,
    ].join(" · ");
    const mean = dice.constant + (getDistribution(dice)?.mean ?? 0);
    section.append(...renderHistogram(odds, result.total, mean), createElement("p", { class: "chances" }, chances));
    announcement += ` ${chances}.`;
  }
  const sources = renderFigureSections(element);
  showCard(element, [section, ...sources]);
  announce([announcement, ...(isExplaining() ? sources : []).map(getSpokenText)].join(" "));
}

onContent(() => {
  for (const element of queryAll(".dice")) {
    element.role = "button";
    element.tabIndex = 0;
    element.title = say("roll");
  }
});
delegateEvent("click", ".dice", rollInText);
// Prevents a quick second roll from selecting the text as a double click.
delegateEvent("mousedown", ".dice", (_, event) => {
  if (event.detail > 1) event.preventDefault();
});
