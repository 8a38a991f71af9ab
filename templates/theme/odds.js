// Reads the odds that the build computed, and draws their histogram.

import { createElement, formatNumber } from "./dom.js";
import { faceMatches } from "./face.js";
import { readDiceList } from "./roll.js";
import { fixedWords, isolateLeftToRight, say } from "./words.js";

/**
 * A dice.Term, as the build serializes it.
 * @typedef {object} DiceTerm
 * @property {number} count
 * @property {number} sides
 * @property {number[]} [faces] In ascending order. It is absent if they are 1 to sides.
 * @property {number} [keep] The number of dice that count: the highest, unless lowest is set.
 * @property {boolean} [lowest]
 * @property {">=" | "<=" | "="} [compare] Counts the dice that pass, instead of summing.
 * @property {number} [target]
 * @property {number} factor
 * @property {FaceTest} [fail] A matching die cancels one success.
 * @property {FaceTest} [reroll] A matching die is rerolled: once, unless rerollsAll is set.
 * @property {boolean} [rerollsAll]
 * @property {boolean} [explodes]
 * @property {Dice[]} [rolls] Expressions of which the highest, or the lowest, counts. They replace the dice.
 *
 * @typedef {{compare?: ">=" | "<=" | "=", target?: number}} FaceTest
 *
 * @typedef {[total: number, chance: number][]} Odds In ascending order. An infinite total means that the adjacent one
 *   stands for an unbounded tail.
 *
 * @typedef {object} Dice
 * @property {DiceTerm[]} terms
 * @property {number} constant
 * @property {number} [odds] A 1-based index into the page's distributions. It is absent past the limits.
 *
 * @typedef {object} Distribution The odds of dice without their constant, as computed by the build.
 * @property {number} min
 * @property {number[]} [totals] Absent if the totals are the consecutive integers from min.
 * @property {number[]} weights The probability of each total, in billionths.
 * @property {boolean} [orMore] The last total stands for all above it.
 * @property {boolean} [orLess] The first total stands for all below it.
 * @property {number} mean
 */

/** @param {DiceTerm} term */
export function getFaces(term) {
  return term.faces ?? Array.from({ length: term.sides }, (_, i) => i + 1);
}

/**
 * Returns what one kept die adds to the total.
 * @param {DiceTerm} term
 * @param {number} face
 */
export function getDieValue(term, face) {
  if (!term.compare) return face * term.factor;
  return faceMatches(term, face) ? term.factor : faceMatches(term.fail, face) ? -term.factor : 0;
}

/**
 * Returns the distribution of dice, or undefined if they exceed the limits.
 * @param {Dice} dice
 * @returns {Distribution | undefined}
 */
export function getDistribution(dice) {
  return readDiceList().distributions?.[(dice.odds ?? 0) - 1];
}

/**
 * Returns the probability of each total of dice, or null if they exceed the limits.
 * @param {Dice} dice
 * @returns {Odds | null}
 */
export function getOdds(dice) {
  const distribution = getDistribution(dice);
  if (!distribution) return null;
  const { min, totals, weights, orMore, orLess } = distribution;
  /** @type {Odds} */
  const odds = weights.map((weight, i) => [dice.constant + (totals?.[i] ?? min + i), weight / 1e9]);
  if (orLess) odds.unshift([-Infinity, 0]);
  if (orMore) odds.push([Infinity, 0]);
  return odds;
}

/**
 * Formats the probability of the totals that satisfy predicate. It is 100% only if all of them do.
 * @param {Odds} odds
 * @param {(total: number) => boolean} predicate
 */
export function formatChance(odds, predicate) {
  const passing = odds.filter(([total]) => predicate(total));
  if (passing.length === odds.length) return `100${fixedWords.percent}`;
  const percent = 100 * passing.reduce((sum, [, chance]) => sum + chance, 0);
  const rounded = Math.round(percent * 10 + 2e-6) / 10;
  if (rounded === 0 && passing.length > 0) return `<${formatNumber(0.1)}${fixedWords.percent}`;
  return (rounded === 100 ? `>${formatNumber(99.9)}` : formatNumber(rounded)) + fixedWords.percent;
}

/**
 * Returns a histogram of allOdds, with the bar for total highlighted, and its axis labels.
 * @param {Odds} allOdds
 * @param {number} total
 * @param {number} [exactMean]
 */
export function renderHistogram(allOdds, total, exactMean) {
  const odds = allOdds.filter(([n]) => Number.isFinite(n));
  const [low, high] = [odds[0][0], odds[odds.length - 1][0]];
  const rolled = Math.min(Math.max(total, low), high);
  const totalsPerBar = Math.ceil(odds.length / 60);
  const barCount = Math.ceil(odds.length / totalsPerBar);
  const groups = Array.from({ length: barCount }, (_, i) => odds.slice(i * totalsPerBar, (i + 1) * totalsPerBar));
  const heights = groups.map((group) => group.reduce((sum, [, chance]) => sum + chance, 0) / group.length);
  const maxHeight = Math.max(...heights);
  const bars = groups.map((group, i) => {
    const bar = createElement("span", group.some(([n]) => n === rolled) ? { class: "rolled" } : {});
    bar.style.height = `${(100 * heights[i]) / maxHeight}%`;
    return bar;
  });
  const mean = Math.round(100 * (exactMean ?? odds.reduce((sum, [n, chance]) => sum + n * chance, 0))) / 100;
  const labels = [
    (allOdds[0][0] < low ? "…" : "") + formatNumber(low),
    say("average", { mean: isolateLeftToRight(formatNumber(mean)) }),
    formatNumber(high) + (allOdds[allOdds.length - 1][0] > high ? "…" : ""),
  ];
  const axis = createElement("p", { class: "range" }, ...labels.map((label) => createElement("span", {}, label)));
  return [createElement("div", { class: "odds" }, ...bars), axis];
}
