// Updates a page of the site in place after each build. The server inserts this script at the end of the body, where
// it runs before the theme's scripts.
{
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  let displayedVersion = script.dataset.siteVersion;
  let latestVersion = displayedVersion;
  let isUpdating = false;

  /** @param {Document} page */
  const listLiveRegions = (page) => [...page.querySelectorAll("[data-live]")];

  /**
   * Serializes page without its live regions, which can be patched.
   * @param {Document} page
   */
  function serializeShell(page) {
    /** @type {(node: Node) => string} */
    const serialize = (node) => {
      if (!(node instanceof Element)) return node.textContent?.trim() ?? "";
      if (node.matches("[data-live], [data-site-version], rulebook-preview")) return "";
      const attributes = node === page.documentElement ? [] : [...node.attributes];
      const attributeText = attributes.map(({ name, value }) => `${name}=${value}`);
      return `<${node.tagName} ${attributeText}>${[...node.childNodes].map(serialize).join("")}</>`;
    };
    const { lang, dir, dataset } = page.documentElement;
    return [lang, dir, dataset.style, serialize(page.documentElement)].join("\n");
  }
  const shell = serializeShell(document);
  document.documentElement.dataset.preview = "";

  const printLink = document.createElement("a");
  printLink.textContent = "Printed pages";
  statusRoot.append(printLink);

  /** Points printLink at the last heading in the top quarter of the viewport or above it. */
  function updatePrintLink() {
    const headings = [...document.querySelectorAll("main :is(h1, h2, h3, h4, h5, h6)[id]")];
    const section = headings.findLast((heading) =>
      heading.checkVisibility() && heading.getBoundingClientRect().top < innerHeight / 4);
    const from = decodeURIComponent(location.pathname.slice(1));
    printLink.href = `/.preview/print?${new URLSearchParams({ from, section: section?.id ?? "" })}`;
  }
  printLink.href = "/.preview/print";
  for (const type of ["pointerdown", "focus", "click"]) printLink.addEventListener(type, updatePrintLink);

  // The theme's scripts modify the page, so a new version is compared with an unmodified copy of the last one. This
  // maps each node of that copy to the displayed node.
  /** @type {WeakMap<Node, ChildNode>} */
  const displayedNodes = new WeakMap();

  /**
   * @param {Node} original
   * @param {Node} displayed
   */
  function mapNodes(original, displayed) {
    displayedNodes.set(original, /** @type {ChildNode} */ (displayed));
    if (!isContainer(original)) return;
    for (let a = original.firstChild, b = displayed.firstChild; a && b; a = a.nextSibling, b = b.nextSibling) {
      mapNodes(a, b);
    }
  }

  /** @param {Node} node */
  function isContainer(node) {
    return node instanceof Element && node.matches("[data-live], article, section, div, aside, blockquote, ul, ol");
  }

  const originalRegions = listLiveRegions(document).map((region) => {
    const copy = /** @type {Element} */ (region.cloneNode(true));
    mapNodes(copy, region);
    return copy;
  });

  /**
   * Replaces the children of original that differ from those of next, and their displayed nodes.
   * @param {Node} original
   * @param {Node} next
   */
  function patchChildren(original, next) {
    const displayed = /** @type {ChildNode} */ (displayedNodes.get(original));
    const [oldNodes, newNodes] = [[...original.childNodes], [...next.childNodes]];
    // One of the book's own scripts may have moved nodes.
    const isIntact = oldNodes.every((node) => displayed.isSameNode(displayedNodes.get(node)?.parentNode ?? null));
    let start = 0;
    /** @type {ChildNode | null} */
    let following = null;
    while (isIntact && oldNodes[start]?.isEqualNode(newNodes[start] ?? null)) start++;
    const haveEqualEnds = () => oldNodes[oldNodes.length - 1].isEqualNode(newNodes[newNodes.length - 1]);
    while (isIntact && start < Math.min(oldNodes.length, newNodes.length) && haveEqualEnds()) {
      following = /** @type {ChildNode} */ (oldNodes.pop());
      newNodes.pop();
    }
    const [removed, added] = [oldNodes.slice(start), newNodes.slice(start)];
    /** @type {(node: Node, i: number) => boolean} */
    const canPatch = (node, i) =>
      node.isEqualNode(added[i]) || (isContainer(node) && node.cloneNode().isEqualNode(added[i].cloneNode()));
    if (isIntact && removed.length === added.length && removed.every(canPatch)) {
      removed.forEach((node, i) => isContainer(node) && patchChildren(node, added[i]));
      return;
    }
    if (!isIntact) displayed.textContent = "";
    for (const node of removed) {
      displayedNodes.get(node)?.remove();
      node.remove();
    }
    for (const node of added) {
      const displayedFollowing = (following && displayedNodes.get(following)) ?? null;
      mapNodes(node, displayed.insertBefore(document.importNode(node, true), displayedFollowing));
      original.insertBefore(node, following);
    }
  }

  /**
   * A text block in the viewport, with its index among all blocks and its y coordinate.
   * @typedef {{text: string, index: number, top: number}} BlockAnchor
   */

  const listBlocks = () => [...document.querySelectorAll("main :is(h1, h2, h3, h4, h5, h6, p, li, dt, tr, pre)")];

  /**
   * Returns the first few blocks in the viewport, since any one of them may be edited.
   * @returns {BlockAnchor[]}
   */
  function captureScrollAnchors() {
    const blocks = scrollY > 0 ? listBlocks() : [];
    const first = blocks.findIndex((block) =>
      block.checkVisibility({ contentVisibilityAuto: true }) && block.getBoundingClientRect().top >= 0);
    return blocks.slice(first, first + 8).map((block, i) =>
      ({ text: block.textContent ?? "", index: first + i, top: block.getBoundingClientRect().top }));
  }

  /** @param {BlockAnchor[]} anchors */
  function restoreScrollAnchors(anchors) {
    const blocks = listBlocks();
    for (const { text, index, top } of anchors) {
      const matches = blocks.flatMap((block, i) => (block.textContent === text ? [i] : []));
      if (matches.length === 0) continue;
      const block = blocks[matches.reduce((a, b) => (Math.abs(a - index) <= Math.abs(b - index) ? a : b))];
      scrollBy({ top: block.getBoundingClientRect().top - top, behavior: "instant" });
      return;
    }
  }

  const anchorsKey = "rulebook-preview-anchors";
  const savedAnchors = sessionStorage.getItem(anchorsKey);
  if (savedAnchors) {
    sessionStorage.removeItem(anchorsKey);
    addEventListener("load", () => requestAnimationFrame(() => restoreScrollAnchors(JSON.parse(savedAnchors))));
  }

  /** Patches the live regions. It returns false after any other change or a redirect, which need a reload. */
  async function patchPage() {
    const response = await fetch(location.pathname);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const regions = listLiveRegions(page);
    const hasSameRegions = regions.length > 0 && regions.length === originalRegions.length;
    if (response.redirected || !hasSameRegions || serializeShell(page) !== shell) return false;
    const anchors = captureScrollAnchors();
    originalRegions.forEach((original, i) => {
      const displayed = /** @type {Element} */ (displayedNodes.get(original));
      for (const { name, value } of regions[i].attributes) displayed.setAttribute(name, value);
      patchChildren(original, regions[i]);
    });
    document.dispatchEvent(new Event("rulebook:content"));
    restoreScrollAnchors(anchors);
    return true;
  }

  async function updatePage() {
    if (isUpdating) return;
    isUpdating = true;
    while (displayedVersion !== latestVersion) {
      const version = latestVersion;
      if (!(await patchPage().catch(() => false))) {
        sessionStorage.setItem(anchorsKey, JSON.stringify(captureScrollAnchors()));
        return location.reload();
      }
      displayedVersion = version;
    }
    isUpdating = false;
  }

  subscribeToStatus("", ({ siteVersion }) => {
    latestVersion = siteVersion;
    updatePage();
  });
}
