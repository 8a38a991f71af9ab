// The print view: it connects the header's controls, the URL and the server's status to the viewer.
import { fetchResource, formatPositionURL, formatQuery } from "./api.js";
import { Outline, Search } from "./sidebar.js";
import { Viewer } from "./viewer.js";
/**
 * @import {DocumentInfo, PageIndex} from "./api.js"
 * @import {ScrollAnchor} from "./viewer.js"
 */

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 */
function getElement(selector, type) {
  const element = document.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} ${selector}`);
  return element;
}

const container = getElement("main", HTMLElement);
const documentSelect = getElement("#document", HTMLSelectElement);
const pageInput = getElement("#page-number", HTMLInputElement);
const searchInput = getElement("#search", HTMLInputElement);
const zoomInput = getElement("#zoom", HTMLInputElement);
const outlineButton = getElement("#toggle-outline", HTMLButtonElement);

const viewer = new Viewer(container, getElement("header", HTMLElement));
const outline = new Outline(getElement("#outline", HTMLElement), viewer);
const search = new Search(getElement("#results", HTMLElement), viewer);

/** The distance in pixels between the header and the target of a link. */
const linkOffset = 60;

/** @type {PageIndex | undefined} */
let index;
let pagesVersion = "";
let navigationCount = 0;
let urlTimer = 0;
let sidebarTimer = 0;

/** @param {DocumentInfo} info */
function showDocument(info) {
  if (info === viewer.info || !index) return;
  viewer.setDocument(info, pagesVersion);
  documentSelect.replaceChildren(...index.documents.map(({ title, name }) => new Option(title, name)));
  documentSelect.value = info.name;
  getElement("#page-count", HTMLElement).textContent = `of ${info.pages.length}`;
  getElement("#pdf-link", HTMLAnchorElement).href = `/${encodeURIComponent(info.name)}.pdf`;
  // These index the whole document, so they wait until the visible pages have been requested.
  clearTimeout(sidebarTimer);
  sidebarTimer = setTimeout(() => {
    outline.load().then(updateSiteLink);
    search.run(searchInput.value);
  }, 250);
}

/**
 * Finds the text of anchor in the named document, or in any document if that one has been renamed.
 * @param {DocumentInfo[]} documents
 * @param {string | null | undefined} name
 * @param {ScrollAnchor} anchor
 */
async function relocateAnchor(documents, name, anchor) {
  const named = documents.filter((info) => info.name === name);
  let best = { info: named[0] ?? documents[0], anchor: { ...anchor, text: "" } };
  for (const info of !anchor.text ? [] : named.length > 0 ? named : documents) {
    const found = await fetchResource("anchor", { document: info.name, ...anchor });
    if (found && found.text.length > best.anchor.text.length) best = { info, anchor: { ...anchor, ...found } };
  }
  return best;
}

/**
 * Finds the section that a page of the site links to.
 * @param {DocumentInfo[]} documents
 * @param {string} siteFile
 * @param {string | null} siteID
 */
async function locateSiteSection(documents, siteFile, siteID) {
  for (const info of documents) {
    const sections = (await fetchResource("sections", { document: info.name })) ?? [];
    const candidates = sections.filter((section) => section.siteFile === siteFile);
    const section = candidates.find((candidate) => candidate.siteID === siteID) ?? candidates[0];
    if (section) return { info, anchor: { page: section.page, y: section.y, text: "", offset: linkOffset } };
  }
  return undefined;
}

async function navigateToURL() {
  if (!index?.documents.length) return;
  const { documents } = index;
  const [query, navigationNumber] = [new URLSearchParams(location.search), ++navigationCount];
  const [page, y, offset] = ["page", "y", "offset"].map((name) => Number(query.get(name)) || 0);
  const anchor = {
    page: Math.round(page) - 1, y, text: query.get("text") ?? "",
    offset: query.has("offset") ? offset : y > 0 ? linkOffset : 10,
  };
  const siteFile = query.get("from");
  const target = (siteFile && (await locateSiteSection(documents, siteFile, query.get("section")))) ||
    (await relocateAnchor(documents, query.get("document"), anchor));
  if (navigationNumber !== navigationCount) return;
  showDocument(target.info);
  viewer.scrollToAnchor(target.anchor);
}

function savePositionInURL() {
  clearTimeout(urlTimer);
  if (!viewer.info) return;
  const { y, offset, text } = viewer.anchor;
  const details = formatQuery({ offset: Math.round(offset), text }).slice(1);
  history.replaceState(null, "", `${formatPositionURL(viewer.info, { page: viewer.anchor.page, y })}&${details}`);
}

/** @param {string} url */
function followLink(url) {
  savePositionInURL();
  history.pushState(null, "", url);
  navigateToURL();
}

function updateSiteLink() {
  const section = outline.updateCurrentSection();
  const fragment = section?.siteID ? `#${encodeURIComponent(section.siteID)}` : "";
  getElement("#site-link", HTMLAnchorElement).href = `/${encodeURIComponent(section?.siteFile ?? "")}${fragment}`;
}

/** Shows a new layout: at the author's edit if there is a new one, and otherwise at the same text. */
async function loadPages() {
  const version = pagesVersion;
  const latest = await fetchResource("index");
  if (version !== pagesVersion || !latest?.documents.length) return;
  const previous = index;
  index = latest;
  if (!previous || !viewer.info) return navigateToURL();
  const name = viewer.info.name;
  const edits = latest.editID === previous.editID ? [] : latest.edits;
  const edit = edits.find((candidate) => latest.documents[candidate.document].name === name) ?? edits[0];
  const navigationNumber = ++navigationCount;
  if (edit) {
    showDocument(latest.documents[edit.document]);
    return viewer.revealPosition(edit);
  }
  const target = await relocateAnchor(latest.documents, name, viewer.anchor);
  if (navigationNumber !== navigationCount) return;
  showDocument(target.info);
  viewer.scrollToAnchor(target.anchor);
}

function updateSidebar() {
  const isSearching = searchInput.value.trim() !== "";
  search.element.hidden = !isSearching;
  outline.element.hidden = isSearching || outlineButton.ariaExpanded !== "true";
  outline.render();
  viewer.restoreAnchor();
}

viewer.addEventListener("move", () => {
  if (document.activeElement !== pageInput) pageInput.value = viewer.info?.pages[viewer.anchor.page]?.label ?? "";
  updateSiteLink();
  clearTimeout(urlTimer);
  urlTimer = setTimeout(savePositionInURL, 100); // Browsers limit the rate of history updates.
});
addEventListener("popstate", () => {
  clearTimeout(urlTimer);
  navigateToURL();
});
documentSelect.addEventListener("change", () => followLink(formatQuery({ document: documentSelect.value })));
zoomInput.addEventListener("input", () => {
  container.style.setProperty("--zoom", zoomInput.value);
  viewer.restoreAnchor();
});
outlineButton.addEventListener("click", () => {
  outlineButton.ariaExpanded = `${outline.element.hidden}`;
  searchInput.value = "";
  search.run("");
  updateSidebar();
});

for (const type of ["focus", "click"]) pageInput.addEventListener(type, () => pageInput.select());
pageInput.addEventListener("input", () => pageInput.setCustomValidity(""));
getElement("#page-form", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  const [info, text] = [viewer.info, pageInput.value.trim().toLowerCase()];
  const labeledPage = info?.pages.findIndex(({ label }) => label.toLowerCase() === text) ?? -1;
  const page = labeledPage >= 0 ? labeledPage : Number(text) - 1;
  if (info?.pages[page]) return followLink(formatPositionURL(info, { page, y: 0 }));
  pageInput.setCustomValidity(`There is no page “${pageInput.value}”.`);
  pageInput.reportValidity();
});

let pendingSearch = Promise.resolve();
searchInput.addEventListener("input", () => {
  updateSidebar();
  pendingSearch = search.run(searchInput.value);
});
getElement("#search-form", HTMLFormElement).addEventListener("submit", (event) => event.preventDefault());
searchInput.addEventListener("keydown", ({ key, shiftKey, isComposing }) => {
  if (key === "Enter" && !isComposing) pendingSearch.then(() => search.goToAdjacentMatch(shiftKey ? -1 : 1));
});
addEventListener("keydown", (event) => {
  // The browser's own search cannot find text that is drawn as outlines.
  if (event.key === "f" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    searchInput.focus();
    searchInput.select();
  }
});

addEventListener("click", async (event) => {
  const target = /** @type {Element} */ (event.target);
  const href = target.closest("a")?.getAttribute("href");
  if (href?.startsWith("?") && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    event.preventDefault();
    followLink(href);
  }
  const page = viewer.pages.find(({ paper }) => paper.contains(target));
  if (!page) return;
  const point = page.getPagePoint(event.clientX, event.clientY);
  const source = await fetchResource("source", { document: page.info.name, page: page.index, ...point });
  getElement("#source", HTMLOutputElement).textContent = source || "No source line there.";
});

subscribeToStatus("?print", (status) => {
  if (status.pagesVersion === pagesVersion || !status.pagesVersion) return;
  pagesVersion = status.pagesVersion;
  loadPages();
});
