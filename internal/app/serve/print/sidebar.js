// The outline and the search results, which share the sidebar.
import { fetchResource, formatPositionURL } from "./api.js";
/**
 * @import {DocumentInfo, PagePosition, SearchMatch, Section} from "./api.js"
 * @import {Viewer} from "./viewer.js"
 */

/**
 * Creates a link to position, with text and the page's label.
 * @param {DocumentInfo} info
 * @param {PagePosition} position
 * @param {string} text
 */
function createEntry(info, position, text) {
  const link = document.createElement("a");
  link.href = formatPositionURL(info, position);
  for (const content of [text, info.pages[position.page]?.label]) {
    link.appendChild(document.createElement("span")).textContent = content;
  }
  return link;
}

/**
 * @param {Element} list
 * @param {number} index
 */
function markCurrentEntry(list, index) {
  const [previous, current] = [list.querySelector("[aria-current]"), list.children[index]];
  if (previous === current) return;
  previous?.removeAttribute("aria-current");
  current?.setAttribute("aria-current", "true");
  current?.scrollIntoView({ block: "nearest" });
}

export class Outline {
  /** @type {Section[]} */
  #sections = [];
  #viewer;

  /**
   * @param {HTMLElement} element
   * @param {Viewer} viewer
   */
  constructor(element, viewer) {
    this.element = element;
    this.#viewer = viewer;
  }

  async load() {
    const info = this.#viewer.info;
    const sections = info && (await fetchResource("sections", { document: info.name }));
    if (!sections || info !== this.#viewer.info) return;
    this.#sections = sections;
    this.render();
  }

  render() {
    const info = this.#viewer.info;
    if (this.element.hidden || !info) return;
    this.element.replaceChildren(...this.#sections.map((section) => {
      const entry = createEntry(info, section, section.title);
      entry.style.setProperty("--depth", `${Math.max(section.level - 1, 0)}`);
      entry.classList.toggle("heading", section.level <= 1);
      return entry;
    }));
    this.updateCurrentSection();
  }

  /** Marks and returns the section that contains the viewer's anchor. */
  updateCurrentSection() {
    const { page, y } = this.#viewer.anchor;
    // The anchor is in the first column that reaches it, so the sections before it end where y passes it.
    const next = this.#sections.findIndex((section, i) => {
      const previous = this.#sections[i - 1];
      const startsColumn = previous?.page === page && section.y < previous.y;
      return section.page > page || (section.page === page && (section.y > y + 1 || startsColumn));
    });
    const exact = this.#sections.findIndex((section) => section.page === page && Math.abs(section.y - y) <= 1);
    const index = exact >= 0 ? exact : (next < 0 ? this.#sections.length : next) - 1;
    if (!this.element.hidden) markCurrentEntry(this.element, index);
    return /** @type {Section | undefined} */ (this.#sections[index]);
  }
}

export class Search {
  /** @type {SearchMatch[]} */
  #matches = [];
  #currentIndex = -1;
  #requestCount = 0;
  #viewer;
  #list;

  /**
   * @param {HTMLElement} element
   * @param {Viewer} viewer
   */
  constructor(element, viewer) {
    this.element = element;
    this.#viewer = viewer;
    this.#list = element.children[1];
    this.#list.addEventListener("click", ({ target }) => {
      const index = [...this.#list.children].findIndex((entry) => entry.contains(/** @type {Node} */ (target)));
      if (index >= 0) this.#selectMatch(index);
    });
  }

  /** @param {string} text */
  async run(text) {
    const [info, requestNumber] = [this.#viewer.info, ++this.#requestCount];
    if (!info) return;
    const results = text.trim() ? await fetchResource("search", { document: info.name, text }) : null;
    if (requestNumber !== this.#requestCount) return;
    const { total, matches } = results ?? { total: 0, matches: [] };
    const truncation = matches.length < total ? `; the first ${matches.length} are listed` : "";
    this.element.children[0].textContent = `${total} ${total === 1 ? "match" : "matches"}${truncation}`;
    this.#matches = matches;
    this.#list.replaceChildren(...matches.map(({ page, boxes, snippet, isHeading }) => {
      const entry = createEntry(info, { page, y: boxes[0].Y + 0.75 * boxes[0].Height }, snippet);
      entry.classList.toggle("heading", isHeading);
      return entry;
    }));
    this.#selectMatch(-1);
  }

  /** @param {1 | -1} step */
  goToAdjacentMatch(step) {
    const count = this.#matches.length;
    const index = this.#currentIndex < 0 && step < 0 ? count - 1 : (this.#currentIndex + step + count) % count;
    /** @type {HTMLElement | undefined} */ (this.#list.children[index])?.click();
  }

  /** @param {number} index */
  #selectMatch(index) {
    this.#currentIndex = index;
    markCurrentEntry(this.#list, index);
    for (const view of this.#viewer.pages) {
      view.setHighlights(this.#matches.flatMap(({ page, boxes }, i) =>
        page === view.index ? boxes.map((box) => ({ box, isCurrent: i === index })) : []));
    }
  }
}
