// The search dialog.

import { createButton } from "./button.js";
import { createElement, delegateEvent, queryAll, root, withStorage } from "./dom.js";
import { highlightSection, markTerms, selectExcerpt } from "./excerpt.js";
import { parseTerms, readIndex } from "./rank.js";
import { findMatchesWithTypos } from "./spelling.js";
import { fixedWords, say } from "./words.js";
/** @import { Match, Section } from "./rank.js" */

const maxResults = 40;
const searchInput = createElement("input", {
  type: "text",
  role: "combobox",
  placeholder: say("search_book"),
  autocomplete: "off",
  autocapitalize: "off",
  spellcheck: "false",
  enterkeyhint: "go",
  "aria-label": say("search_book"),
  "aria-autocomplete": "list",
  "aria-expanded": "false",
  "aria-controls": "rb:results",
});
const searchStatus = createElement("p", { class: "search-status", dir: fixedWords.dir, role: "status" });
const searchResults = createElement("div", {
  id: "rb:results",
  class: "search-results",
  role: "listbox",
  "aria-label": say("search_results"),
  lang: root.lang,
});
const searchDialog = createElement(
  "dialog",
  { class: "search", "aria-label": say("search"), lang: fixedWords.lang },
  createElement("div", { class: "search-field" }, searchInput, createButton("close-search", say("close"))),
  searchStatus,
  searchResults,
);
document.body.append(searchDialog);

/** @type {Promise<Section[]> | undefined} */
let sectionsPromise;

/** Loads the index as a script, since a page opened from a file cannot fetch. */
function loadSections() {
  sectionsPromise ??= new Promise((resolve, reject) => {
    const script = createElement("script", { src: queryAll("[data-search-index]")[0]?.dataset.searchIndex ?? "" });
    script.onload = () => resolve(readIndex(Reflect.get(window, "rulebookSearchIndex")));
    script.onerror = reject;
    document.head.append(script);
  });
  return sectionsPromise;
}

/**
 * @param {Match} match
 * @param {number} index
 */
function renderResult({ section, query }, index) {
  const terms = parseTerms(query);
  return createElement(
    "a",
    { id: `rb:result-${index}`, href: section.url, role: "option", tabindex: "-1", "data-query": query },
    createElement("span", { class: "result-title" }, ...markTerms(section.title, terms)),
    " ",
    createElement("span", { class: "result-trail" }, section.trail.join(" › ")),
    " ",
    createElement("span", { class: "result-excerpt" }, ...markTerms(selectExcerpt(section.text, terms), terms)),
  );
}

/** @param {number} count */
function describeResults(count) {
  if (count > maxResults) return say("best_results", { shown: maxResults, count });
  return count > 0 ? say("results", { n: count }) : say("no_results");
}

async function runSearch() {
  if (!sectionsPromise) searchStatus.textContent = say("search_loading");
  const sections = await loadSections().catch(() => (sectionsPromise = undefined));
  if (!sections) {
    searchStatus.textContent = say("search_failed");
    return;
  }
  const query = searchInput.value, matches = findMatchesWithTypos(sections, query);
  let status = describeResults(matches.length);
  if (matches.length > 0 && matches[0].query !== query) {
    status = say("results_for", { results: status, query: matches[0].query });
  }
  searchStatus.textContent = parseTerms(query).length > 0 ? status : say("search_hint");
  searchResults.replaceChildren(...matches.slice(0, maxResults).map(renderResult));
  searchResults.hidden = matches.length === 0;
  searchInput.ariaExpanded = String(matches.length > 0);
  selectResult(0);
}

/** @param {number} position Wraps around, so that -1 is the last. */
function selectResult(position) {
  const results = queryAll("a", searchResults);
  const chosen = results.at(position % results.length);
  for (const result of results) result.ariaSelected = String(result === chosen);
  if (chosen) searchInput.setAttribute("aria-activedescendant", chosen.id);
  else searchInput.removeAttribute("aria-activedescendant");
  chosen?.scrollIntoView({ block: "nearest" });
}

function openSearch() {
  if (!searchDialog.open) searchDialog.showModal();
  searchInput.select();
  runSearch();
}

function highlightPendingQuery() {
  const query = withStorage(() => sessionStorage.getItem("rulebook-query"));
  withStorage(() => sessionStorage.removeItem("rulebook-query"));
  if (query) requestAnimationFrame(() => highlightSection(parseTerms(query)));
}

searchInput.addEventListener("input", runSearch);
searchInput.addEventListener("keydown", async (event) => {
  if (event.isComposing || !["ArrowDown", "ArrowUp", "Enter"].includes(event.key)) return;
  event.preventDefault();
  await sectionsPromise?.catch(() => {}); // The index may still be loading.
  const results = queryAll("a", searchResults);
  const position = results.findIndex((result) => result.ariaSelected === "true");
  if (event.key === "Enter") results[position]?.click();
  else selectResult(position + (event.key === "ArrowDown" ? 1 : -1));
});
delegateEvent("click", ".search-results a", (result) => {
  withStorage(() => sessionStorage.setItem("rulebook-query", result.dataset.query ?? ""));
  searchDialog.close();
  const isOnThisPage = result instanceof HTMLAnchorElement && result.hash && result.pathname === location.pathname;
  if (isOnThisPage) highlightPendingQuery();
});
delegateEvent("click", ".open-search", openSearch);
delegateEvent("click", ".close-search", () => searchDialog.close());
searchDialog.addEventListener("click", (event) => {
  if (event.target === searchDialog) searchDialog.close();
});
addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof Element && event.target.matches("input, textarea, select");
  if (isTyping || event.key !== (event.ctrlKey || event.metaKey ? "k" : "/")) return;
  event.preventDefault();
  openSearch();
});
addEventListener("load", highlightPendingQuery);
document.addEventListener("rulebook:content", () => {
  sectionsPromise = undefined;
  if (searchDialog.open) runSearch();
});
