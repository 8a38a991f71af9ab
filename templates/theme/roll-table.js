// Rolls on a table and highlights the resulting row.

import { announce, createElement, delegateEvent, formatNumber, queryAll } from "./dom.js";
import { formatChance, getOdds } from "./odds.js";
import { readDiceList, renderFaces, rollDice } from "./roll.js";
import { isolateLeftToRight, say } from "./words.js";

/**
 * @typedef {object} Entry
 * @property {[low: number, high: number][]} ranges
 * @property {[table: number, row: number, cell: number][]} cells The one that holds the ranges, then the results.
 * @property {boolean} [wholeRow]
 *
 * @typedef {object} TableRoll
 * @property {string} dice
 * @property {string} [name] Distinguishes it from the table's other rolls.
 * @property {Entry[]} entries
 * @property {boolean} [apart] Its highlight remains when the table's other dice are rolled.
 */

/**
 * @param {Entry} entry
 * @param {number} total
 */
function coversTotal(entry, total) {
  return entry.ranges.some(([low, high]) => low <= total && total <= high);
}

/** @param {Entry} entry */
function getEntryCells(entry) {
  return entry.cells.map(([table, row, cell]) => {
    const element = /** @type {HTMLTableElement} */ (document.querySelector(`[data-table="${table}"] table`));
    return element.rows[row].cells[cell];
  });
}

/**
 * The elements that each roller's last roll highlighted. A button whose roll is apart has its own entry.
 * @type {WeakMap<Element, HTMLElement[]>}
 */
const highlightedByRoller = new WeakMap();

/**
 * @param {Element} roller
 * @param {Entry | undefined} entry
 */
function highlightEntry(roller, entry) {
  for (const element of highlightedByRoller.get(roller) ?? []) element.classList.remove("rolled");
  const cells = entry ? getEntryCells(entry) : [];
  const row = entry?.wholeRow && cells[0].parentElement;
  const highlighted = row ? [row, ...cells] : cells;
  for (const element of highlighted) element.classList.add("rolled");
  highlightedByRoller.set(roller, highlighted);
}

delegateEvent("click", "button[data-roll]", (button) => {
  const roller = /** @type {HTMLElement} */ (button.parentElement);
  const list = readDiceList();
  const { dice, name, entries, apart } = list.rolls[Number(button.dataset.roll)];
  const modifier = Math.trunc(roller.querySelector("input")?.valueAsNumber || 0);
  const modified = { ...list.dice[dice], constant: list.dice[dice].constant + modifier };
  const result = rollDice(modified);
  const entry = entries.find((candidate) => coversTotal(candidate, result.total));
  const odds = getOdds(list.dice[dice]);

  let chanceText = say("no_row");
  if (entry) {
    const chance = odds && formatChance(odds, (total) => coversTotal(entry, total + modifier));
    chanceText = chance ? say("row_chance", { chance: isolateLeftToRight(chance) }) : "";
  }
  const total = formatNumber(result.total);
  const [row, ...results] = entry ? getEntryCells(entry) : [];
  const outcome = results.map((cell) => cell.textContent);
  const [prefix, suffix] = [name ? `${name} ` : "", outcome[0] ? `: ${outcome[0]}` : ""];
  const summary =
    createElement("span", { class: "rolled-row" }, prefix, createElement("b", { dir: "ltr" }, total), suffix);
  if (row) {
    Object.assign(summary, { role: "button", tabIndex: 0, title: say("show_row") });
    summary.addEventListener("click", () => row.scrollIntoView({ block: "center", inline: "nearest" }));
  }
  // The result may change the roller's height. Scrolling by the difference keeps the button under the pointer.
  const buttonTop = button.getBoundingClientRect().top;
  queryAll(".roll-result", roller)[0].replaceChildren(summary, " ", renderFaces(modified, result), " ", chanceText);
  scrollBy({ top: button.getBoundingClientRect().top - buttonTop, behavior: "instant" });
  highlightEntry(apart ? button : roller, entry);
  announce([say("rolled", { what: total }), ...outcome, chanceText].join(". "));
});
