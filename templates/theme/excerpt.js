// Highlights the matched terms in search results, and on the page that a result opens.

import { createElement, queryAll } from "./dom.js";
import { findPrefix, foldText, isWordEdge, mapFoldedOffsets } from "./fold.js";
/** @import { Term } from "./rank.js" */

/**
 * Returns the sorted, disjoint offset ranges of terms in text. Each range covers an entire word.
 * @param {string} text
 * @param {Term[]} terms
 * @returns {[number, number][]}
 */
function findTerms(text, terms) {
  const folded = foldText(text);
  const found = terms.flatMap(({ stem }) => findPrefix(folded, stem, 50).map((at) => [at, at + stem.length]));
  if (found.length === 0) return [];

  const sources = mapFoldedOffsets(text);
  /** @type {[number, number][]} */
  const spans = [];
  for (let [start, end] of found.sort((a, b) => a[0] - b[0])) {
    while (!isWordEdge(folded, end)) end++;
    if (sources[start] >= (spans.at(-1)?.[1] ?? 0)) spans.push([sources[start], sources[end]]);
  }
  return spans;
}

/**
 * Returns text as nodes, with each of terms in a mark element.
 * @param {string} text
 * @param {Term[]} terms
 */
export function markTerms(text, terms) {
  const parts = [];
  let copiedLength = 0;
  for (const [start, end] of findTerms(text, terms)) {
    parts.push(text.slice(copiedLength, start), createElement("mark", {}, text.slice(start, end)));
    copiedLength = end;
  }
  return [...parts, text.slice(copiedLength)];
}

/**
 * Returns the excerpt of text that contains the most distinct terms.
 * @param {string} text
 * @param {Term[]} terms
 */
export function selectExcerpt(text, terms) {
  const [length, leadingLength] = [170, 40];
  const spans = findTerms(text, terms);
  let [best, maxDistinctCount] = [0, 0];
  for (const [at] of spans) {
    const nearbySpans = spans.filter(([start, end]) => start >= at && end <= at + length - leadingLength);
    const distinctCount = new Set(nearbySpans.map(([start, end]) => foldText(text.slice(start, end)))).size;
    if (distinctCount > maxDistinctCount) [best, maxDistinctCount] = [at, distinctCount];
  }
  const start = best < length / 2 ? 0 : findCutOffset(text, best - leadingLength);
  const end = start + length >= text.length ? text.length : findCutOffset(text, start + length);
  return (start > 0 ? "… " : "") + text.slice(start, end).trim() + (end < text.length ? " …" : "");
}

/**
 * Returns where to cut text at or after offset: at a space within 20 characters, and never inside a surrogate pair.
 * @param {string} text
 * @param {number} offset
 */
function findCutOffset(text, offset) {
  const space = text.slice(offset, offset + 20).indexOf(" ");
  if (space >= 0) return offset + space;
  return /[\udc00-\udfff]/.test(text.charAt(offset)) ? offset + 1 : offset;
}

/**
 * Highlights terms in the section that the URL's fragment names, and scrolls to the first if it is below the viewport.
 * @param {Term[]} terms
 */
export function highlightSection(terms) {
  const article = queryAll("main article")[0];
  if (!article || !("highlights" in CSS)) return;
  const walker = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
  const heading = document.getElementById(decodeURIComponent(location.hash.slice(1))) ?? queryAll("h1", article)[0];
  if (heading) walker.currentNode = heading;
  const ranges = [];
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if ((node.parentElement?.closest("h1, h2, h3, h4, h5, h6") ?? heading) !== heading) break;
    for (const [start, end] of findTerms(node.textContent ?? "", terms)) {
      const range = new Range();
      range.setStart(node, start);
      range.setEnd(node, end);
      ranges.push(range);
    }
  }
  CSS.highlights.set("found", new Highlight(...ranges));
  addEventListener("pointerdown", () => CSS.highlights.delete("found"), { once: true });
  if (ranges.length > 0 && ranges[0].getBoundingClientRect().bottom > innerHeight) {
    ranges[0].startContainer.parentElement?.scrollIntoView({ block: "center" });
  }
}
