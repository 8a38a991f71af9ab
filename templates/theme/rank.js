// Finds and ranks the sections that match a query. The index is the book's plain text, which takes a few milliseconds
// to scan.

import { root } from "./dom.js";
import { findPrefix, foldText, isWordEdge, splitWords } from "./fold.js";

/**
 * A row has a page index, an anchor, a title, the index of the parent row (or -1), the text, and then any entries.
 * See internal/write/search.
 * @typedef {[number, string, string, number, string, ...string[]]} IndexRow
 * @typedef {{pages: string[], sections: IndexRow[], keywords: Record<number, string[]>}} SearchIndex
 *
 * @typedef {object} Section
 * @property {string} url
 * @property {string} title
 * @property {string[]} trail The titles of its ancestors.
 * @property {string} text
 * @property {{title: string, name: string, trail: string, text: string, entries: string[], keywords: string[]}} folded
 *
 * @typedef {object} Term
 * @property {string} word A folded word of the query.
 * @property {string} stem The prefix to search for.
 *
 * @typedef {{section: Section, query: string, tier: number, score: number}} Match
 */

/** A match in a higher tier outranks any score in a lower one. */
export const matchTiers = {
  text: 0, phrase: 1, inTitle: 2, keywordPrefix: 3, titlePrefix: 4, keyword: 5, name: 6, title: 7,
};

/**
 * @param {SearchIndex} index
 * @returns {Section[]}
 */
export function readIndex(index) {
  /** @type {Section[]} */
  const sections = [];
  for (const [page, anchor, title, parent, text, ...entries] of index.sections) {
    const trail = parent < 0 ? [] : [...sections[parent].trail, sections[parent].title];
    const folded = {
      title: normalizePhrase(title),
      name: normalizeName(title),
      trail: foldText(trail.join(" ")),
      text: foldText(text),
      entries: entries.map(normalizeName),
      keywords: (index.keywords[sections.length] ?? []).map(normalizeName),
    };
    const url = index.pages[page] + (anchor && `#${encodeURIComponent(anchor)}`);
    sections.push({ url, title, trail, text, folded });
  }
  return sections;
}

/** @param {string} text */
function normalizePhrase(text) {
  return splitWords(foldText(text)).join(" ");
}

/**
 * Normalizes text without its trailing bracket: "Grappled [Condition]" gives "grappled".
 * @param {string} text
 */
function normalizeName(text) {
  return normalizePhrase(text.replace(/(?<=\S)\s*[[(（][^[(（]*$/, ""));
}

/**
 * Removes an English suffix from word, so that "grappling" also finds "grapple". Other languages are not stemmed.
 * @param {string} word
 */
export function stemWord(word) {
  return /^en\b/i.test(root.lang) ? word.replace(/(?<=[a-z]{4})(ing|ed|ies|es)$|(?<=[a-z]{2}[a-rt-z])s$/, "") : word;
}

/**
 * Splits query into its distinct terms.
 * @param {string} query
 * @returns {Term[]}
 */
export function parseTerms(query) {
  return [...new Set(splitWords(foldText(query.normalize("NFC"))))].map((word) => ({ word, stem: stemWord(word) }));
}

/**
 * Counts a term's occurrences in folded text. An entire word counts 1, a prefix 0.5, and a shared stem 0.3.
 * @param {string} folded
 * @param {Term} term
 */
function countOccurrences(folded, { word, stem }) {
  let count = 0;
  for (const offset of findPrefix(folded, stem, 12)) {
    if (!folded.startsWith(word, offset)) count += 0.3;
    else count += isWordEdge(folded, offset + word.length) ? 1 : 0.5;
  }
  return count;
}

/**
 * Returns 0 unless section or its ancestors' titles contain every term, and section itself contains at least one.
 * So "owlbear actions" finds Actions under Owlbear.
 * @param {Section} section
 * @param {Term[]} terms
 */
function scoreTerms({ folded }, terms) {
  let [directScore, inheritedScore] = [0, 0];
  for (const term of terms) {
    const scorePresence = (/** @type {string} */ text) => Math.min(countOccurrences(text, term), 1);
    const titleScore = scorePresence(folded.title) * (10 + (10 * term.stem.length) / (folded.title.length || 1));
    const keywordScore = 8 * scorePresence(folded.keywords.join(" "));
    const count = countOccurrences(folded.text, term);
    const textScore = (6 * count) / (count + 1 + folded.text.length / 2000);
    const trailScore = terms.length > 1 ? 4 * scorePresence(folded.trail) : 0;
    if (titleScore + keywordScore + textScore + trailScore === 0) return 0;
    directScore += titleScore + keywordScore + textScore;
    inheritedScore += trailScore;
  }
  return directScore && directScore + inheritedScore;
}

/**
 * Returns one of matchTiers for how section matches the normalized phrase.
 * @param {Section} section
 * @param {string} phrase
 */
function classifyMatch({ folded }, phrase) {
  const isInflection = (/** @type {string} */ name) => stemWord(name) === stemWord(phrase) || name === `${phrase}s`;
  if (folded.title === phrase) return matchTiers.title;
  if (folded.name === phrase || isInflection(folded.name)) return matchTiers.name;
  if (folded.keywords.some(isInflection)) return matchTiers.keyword;
  if (folded.title.startsWith(phrase)) return matchTiers.titlePrefix;
  if (folded.keywords.some((keyword) => keyword.startsWith(phrase))) return matchTiers.keywordPrefix;
  if (findPrefix(folded.title, phrase, 1).length > 0) return matchTiers.inTitle;
  return phrase.includes(" ") && folded.text.includes(phrase) ? matchTiers.phrase : matchTiers.text;
}

/**
 * Returns the sections that match query, best first, and otherwise in book order.
 * @param {Section[]} sections
 * @param {string} query
 */
export function findMatches(sections, query) {
  const [terms, phrase] = [parseTerms(query), normalizePhrase(query.normalize("NFC"))];
  /** @type {Match[]} */
  const matches = [];
  for (const section of sections) {
    const score = scoreTerms(section, terms);
    if (score === 0) continue;
    // The table that lists a longsword outranks the monsters that carry one.
    const entryBonus = section.folded.entries.includes(phrase) ? 5 : 0;
    matches.push({ section, query, tier: classifyMatch(section, phrase), score: score + entryBonus });
  }
  return matches.sort((a, b) => b.tier - a.tier || b.score - a.score);
}
