import { fetchResource, formatPositionURL } from "./api.js";
/** @import {Box, DocumentInfo, PageLink, TextAnchor} from "./api.js" */

/**
 * Makes the child elements of current equal to those of next, so that the browser repaints only what differs.
 * @param {ParentNode} current
 * @param {ParentNode} next
 */
function patchChildren(current, next) {
  const oldElements = [...current.children];
  const newElements = [...next.children];
  for (const oldElement of oldElements.slice(newElements.length)) oldElement.remove();
  newElements.forEach((element, i) => {
    const oldElement = oldElements[i];
    if (!oldElement) return current.append(element);
    const hasSameAttributes = `${oldElement.getAttributeNames()}` === `${element.getAttributeNames()}`;
    if (oldElement.tagName !== element.tagName || !hasSameAttributes) return oldElement.replaceWith(element);
    for (const { name, value } of element.attributes) {
      if (oldElement.getAttribute(name) !== value) oldElement.setAttribute(name, value);
    }
    patchChildren(oldElement, element);
  });
}

/** One page. Its SVG is in a shadow tree, since all pages use the same ids. */
export class PageView {
  figure = document.createElement("figure");
  paper = this.figure.appendChild(document.createElement("div"));
  #caption = this.figure.appendChild(document.createElement("figcaption"));
  #shadow = this.paper.attachShadow({ mode: "open" });
  #links = this.paper.appendChild(document.createElement("div"));
  #highlights = this.paper.appendChild(document.createElement("div"));
  #paintedSVG = "";
  #requestedVersion = "";
  /** @type {TextAnchor[]} */
  anchors = [];

  /**
   * @param {DocumentInfo} info
   * @param {number} index
   */
  constructor(info, index) {
    this.info = info;
    this.index = index;
  }

  get size() {
    return this.info.pages[this.index];
  }

  /** @param {DocumentInfo} info */
  update(info) {
    if (info.name !== this.info.name) this.clear();
    this.info = info;
    this.anchors = [];
    this.paper.style.aspectRatio = `${this.size.width} / ${this.size.height}`;
    if (this.#caption.textContent !== this.size.label) this.#caption.textContent = this.size.label;
    this.#requestedVersion = "";
  }

  /** @param {string} version */
  async paint(version) {
    if (this.#requestedVersion === version) return;
    this.#requestedVersion = version;
    const info = this.info;
    const content = await fetchResource("page", { document: info.name, page: this.index });
    if (this.#requestedVersion !== version || this.info !== info || !content) return;
    this.anchors = content.anchors;
    this.#links.replaceChildren(...content.links.map((link) => this.#createLink(link)));
    if (content.svg === this.#paintedSVG) return;
    const template = document.createElement("template");
    template.innerHTML = `<style>:host > svg { display: block; }</style>${content.svg}<slot></slot>`;
    patchChildren(this.#shadow, template.content);
    this.#paintedSVG = content.svg;
    document.dispatchEvent(new Event("rulebook:painted"));
  }

  clear() {
    if (!this.#requestedVersion && !this.#paintedSVG) return;
    this.#shadow.innerHTML = this.#paintedSVG = this.#requestedVersion = "";
    this.#links.replaceChildren();
    this.anchors = [];
  }

  /** @param {{box: Box, isCurrent: boolean}[]} highlights */
  setHighlights(highlights) {
    this.#highlights.replaceChildren(...highlights.map(({ box, isCurrent }) => {
      const mark = this.#positionElement(document.createElement("mark"), box);
      mark.classList.toggle("current", isCurrent);
      return mark;
    }));
  }

  /**
   * Converts a y coordinate on the page to one in the viewport.
   * @param {number} y
   */
  getViewportY(y) {
    const { top, height } = this.paper.getBoundingClientRect();
    return top + (height * y) / this.size.height;
  }

  /**
   * Converts a point in the viewport to one on the page.
   * @param {number} viewportX
   * @param {number} viewportY
   */
  getPagePoint(viewportX, viewportY) {
    const { left, top, width } = this.paper.getBoundingClientRect();
    const scale = this.size.width / width;
    return { x: (viewportX - left) * scale, y: (viewportY - top) * scale };
  }

  /** @param {PageLink} link */
  #createLink(link) {
    const element = this.#positionElement(document.createElement("a"), link.box);
    element.ariaLabel = link.description || link.url || this.info.pages[link.page]?.label;
    if (!link.url) {
      element.href = formatPositionURL(this.info, link);
    } else if (URL.parse(link.url, location.origin)?.protocol !== "javascript:") {
      element.href = URL.parse(link.url, location.origin)?.href ?? "";
      element.target = "_blank";
    }
    return element;
  }

  /**
   * @template {HTMLElement} T
   * @param {T} element
   * @param {Box} box
   */
  #positionElement(element, box) {
    const { width, height } = this.size;
    element.style.left = `${(100 * box.X) / width}%`;
    element.style.top = `${(100 * box.Y) / height}%`;
    element.style.width = `${(100 * box.Width) / width}%`;
    element.style.height = `${(100 * box.Height) / height}%`;
    return element;
  }
}
