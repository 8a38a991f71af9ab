import { PageView } from "./page.js";
/** @import {DocumentInfo, TextAnchor} from "./api.js" */

/**
 * The reader's position: a line of text, and its distance in pixels below the header. text is "" until the page has
 * loaded, and on a page without text.
 * @typedef {TextAnchor & {offset: number}} ScrollAnchor
 */

/** The scrolling list of one document's pages. It paints only those near the viewport. */
export class Viewer extends EventTarget {
  /** @type {PageView[]} */
  pages = [];
  /** @type {DocumentInfo | undefined} */
  info;
  /** @type {ScrollAnchor} */
  anchor = { page: 0, y: 0, text: "", offset: 0 };
  #version = "";
  #anchoredScrollY = 0;
  #container;
  #header;

  /**
   * @param {HTMLElement} container
   * @param {HTMLElement} header
   */
  constructor(container, header) {
    super();
    this.#container = container;
    this.#header = header;
    history.scrollRestoration = "manual";
    addEventListener("resize", () => this.restoreAnchor());
    addEventListener("scroll", () => {
      if (scrollY !== this.#anchoredScrollY) this.#captureAnchor();
      this.#paintNearbyPages();
    });
  }

  /**
   * Lays out the pages of a document. The caller must then scroll to a position, which paints them.
   * @param {DocumentInfo} info
   * @param {string} version
   */
  setDocument(info, version) {
    this.info = info;
    this.#version = version;
    const isFacing = info.facing && info.pages.length > 1;
    // Small pages, such as cards, are shown at about the scale of an A4 spread.
    const columnCount = isFacing ? 2 : Math.max(1, Math.floor(1250 / (info.pages[0]?.width ?? 1250)));
    this.#container.classList.toggle("facing", isFacing);
    this.#container.style.setProperty("--columns", `${columnCount}`);
    this.#container.dir = info.rightToLeft ? "rtl" : "ltr";
    for (const page of this.pages.splice(info.pages.length)) page.figure.remove();
    info.pages.forEach((_, i) => {
      const page = (this.pages[i] ??= new PageView(info, i));
      page.update(info);
      if (!page.figure.isConnected) this.#container.append(page.figure);
    });
  }

  /** @param {ScrollAnchor} anchor */
  scrollToAnchor(anchor) {
    this.anchor = { ...anchor, page: Math.max(0, Math.min(anchor.page, this.pages.length - 1)) };
    this.restoreAnchor();
  }

  /** Scrolls back to the anchor, after a change of the pages' size. */
  restoreAnchor() {
    document.body.style.setProperty("--header-height", `${this.#header.offsetHeight}px`);
    const page = this.pages[this.anchor.page];
    if (!page) return;
    scrollBy(0, page.getViewportY(this.anchor.y) - this.#header.offsetHeight - this.anchor.offset);
    this.#anchoredScrollY = scrollY;
    this.dispatchEvent(new Event("move"));
    this.#paintNearbyPages();
  }

  /**
   * Scrolls to a position, unless it is in the viewport already.
   * @param {import("./api.js").PagePosition} position
   */
  revealPosition({ page, y }) {
    const offset = this.pages[page].getViewportY(y) - this.#header.offsetHeight;
    const isVisible = offset > 0.03 * innerHeight && offset < 0.85 * innerHeight;
    this.scrollToAnchor({ page, y, text: "", offset: isVisible ? offset : innerHeight / 4 });
  }

  /** Makes the first line in the viewport the anchor. */
  #captureAnchor() {
    const top = this.#header.offsetHeight;
    const page = this.pages.find(({ paper }) => paper.getBoundingClientRect().bottom > top + 0.1 * innerHeight);
    if (!page) return;
    const y = Math.max(0, page.getPagePoint(0, top).y);
    this.anchor = { page: page.index, y, text: "", offset: page.getViewportY(y) - top };
    this.#anchoredScrollY = scrollY;
    this.#attachAnchorToText();
    this.dispatchEvent(new Event("move"));
  }

  /** Moves an anchor without text to the first line at or below it, and reports whether there is one. */
  #attachAnchorToText() {
    const page = this.pages[this.anchor.page];
    const line = !this.anchor.text && page?.anchors.find(({ y }) => y >= this.anchor.y - 1);
    if (line) {
      this.anchor = { ...line, page: page.index, offset: page.getViewportY(line.y) - this.#header.offsetHeight };
    }
    return Boolean(line);
  }

  /** Paints the pages in the viewport, then the adjacent ones, and clears the distant ones. */
  async #paintNearbyPages() {
    const distances = this.pages.map(({ paper }) => {
      const { top, bottom } = paper.getBoundingClientRect();
      return Math.max(top - innerHeight, -bottom) / innerHeight;
    });
    this.pages.forEach((page, i) => distances[i] > 2 && page.clear());
    /** @param {number} maxDistance in viewport heights */
    const paintWithin = (maxDistance) =>
      Promise.all(this.pages.map((page, i) => distances[i] < maxDistance && page.paint(this.#version)));
    await paintWithin(0);
    if (scrollY === this.#anchoredScrollY && this.#attachAnchorToText()) this.dispatchEvent(new Event("move"));
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    await paintWithin(0.5);
  }
}
