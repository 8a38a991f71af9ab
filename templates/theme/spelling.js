// Corrects one typo in each word of a query.

import { splitWords } from "./fold.js";
import { findMatches, matchTiers, parseTerms, stemWord } from "./rank.js";
/** @import { Match, Section, Term } from "./rank.js" */

/** A shorter word is one edit away from too many others. */
const minCorrectedLength = 3;
const maxCorrectionsPerWord = 6;
const maxCorrectedQueries = 24;

/** @type {WeakMap<Section[], Map<string, number>>} */
const wordCountCache = new WeakMap();

/**
 * Returns the frequency of each word in sections.
 * @param {Section[]} sections
 */
function countWords(sections) {
  let counts = wordCountCache.get(sections);
  if (!counts) {
    counts = new Map();
    for (const { folded } of sections) {
      const words = splitWords(`${folded.title} ${folded.keywords.join(" ")} ${folded.text}`);
      for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
    }
    wordCountCache.set(sections, counts);
  }
  return counts;
}

/**
 * Returns the cost of the one edit that turns typed into word, or Infinity if it takes more. A transposed, omitted or
 * doubled letter is a more likely typo than a wrong one, and the first letter is the least likely to be wrong.
 * @param {string} typed
 * @param {string} word
 */
function computeEditCost(typed, word) {
  if (Math.abs(typed.length - word.length) > 1) return Infinity;
  let i = 0;
  while (i < typed.length && typed[i] === word[i]) i++;
  const isTransposed = typed[i] === word[i + 1] && typed[i + 1] === word[i] && typed.slice(i + 2) === word.slice(i + 2);
  const isOmitted = typed.slice(i) === word.slice(i + 1), isInserted = typed.slice(i + 1) === word.slice(i);
  const firstLetterCost = i === 0 ? 1 : 0;
  if (isTransposed || isOmitted || (isInserted && typed[i] === typed[i - 1])) return 1 + firstLetterCost;
  return isInserted || typed.slice(i + 1) === word.slice(i + 1) ? 2 + firstLetterCost : Infinity;
}

/**
 * Returns the spellings to try for term, each with its cost: term itself, and then the book's words that are one edit
 * away, unless the book has the term's word.
 * @param {Map<string, number>} wordCounts
 * @param {Term} term
 */
function listSpellings(wordCounts, { word: typed, stem }) {
  const spellings = [];
  if (typed.length >= minCorrectedLength && !/\d/.test(typed) && !wordCounts.has(typed) && !wordCounts.has(stem)) {
    for (const [word, count] of wordCounts) {
      if (word.length < typed.length - 1) continue;
      // "sneka" is one edit away from "sneaking" without its suffix.
      const hasOwnEntry = wordCounts.has(stemWord(word));
      const spelling = computeEditCost(typed, word) < Infinity || hasOwnEntry ? word : stemWord(word);
      const cost = computeEditCost(typed, spelling);
      if (cost < Infinity) spellings.push({ word: spelling, cost, count });
    }
  }
  spellings.sort((a, b) => a.cost - b.cost || b.count - a.count);
  return [{ word: typed, cost: 0 }, ...spellings.slice(0, maxCorrectionsPerWord)];
}

/**
 * Returns the corrected forms of query, most likely first.
 * @param {Section[]} sections
 * @param {string} query
 */
function listCorrections(sections, query) {
  let candidates = [{ query: "", cost: 0 }];
  for (const term of parseTerms(query)) {
    const spellings = listSpellings(countWords(sections), term);
    // The original spelling is kept only if it starts some word, so that hopeless candidates do not fill the list.
    const isPrefix =
      spellings.length === 1 || [...countWords(sections).keys()].some((word) => word.startsWith(term.stem));
    candidates = candidates
      .flatMap((prefix) => spellings.slice(isPrefix ? 0 : 1).map(({ word, cost }) =>
        ({ query: `${prefix.query} ${word}`.trim(), cost: prefix.cost + cost })))
      .sort((a, b) => a.cost - b.cost)
      .slice(0, maxCorrectedQueries);
  }
  return candidates.filter(({ cost }) => cost > 0);
}

/**
 * Returns the matches for query and for its corrections. If query itself has matches, a correction counts only if it
 * matches a heading or a keyword and they do not.
 * @param {Section[]} sections
 * @param {string} query
 */
export function findMatchesWithTypos(sections, query) {
  const directMatches = findMatches(sections, query);
  if (directMatches[0]?.tier >= matchTiers.inTitle) return directMatches;
  const corrections = listCorrections(sections, query)
    .map((correction) => findMatches(sections, correction.query))
    .filter((matches) => matches[0]?.tier >= (directMatches.length > 0 ? matchTiers.inTitle : 0));
  const isNamed = (/** @type {Match} */ match) => Number(match.tier >= matchTiers.keyword);
  // The sort is stable, so each query's matches stay in order.
  const matches = [...corrections.flat(), ...directMatches];
  const seenSections = new Set();
  return matches
    .sort((a, b) => isNamed(b) - isNamed(a))
    .filter(({ section }) => !seenSections.has(section) && seenSections.add(section));
}
