// Highlights the current section in the table of contents, and navigates between pages with the arrow keys.

import { delegateEvent, onContent, queryAll, root } from "./dom.js";

/** @type {{link: HTMLElement, heading: HTMLElement}[]} */
let sectionLinks = [];
/** @type {HTMLElement | undefined} */
let currentSectionLink;

/**
 * Returns the top of heading, or of its chunk if that does not cross the y coordinate line. Measuring the heading
 * itself would force the layout of an offscreen chunk.
 * @param {HTMLElement} heading
 * @param {number} line
 */
function getHeadingTop(heading, line) {
  const stretch = heading.closest(".stretch")?.getBoundingClientRect();
  return stretch && (stretch.top > line || stretch.bottom < line) ? stretch.top : heading.getBoundingClientRect().top;
}

/** Returns the link to the last heading that has reached the top of the window. */
function findCurrentSectionLink() {
  const line = Math.min(innerHeight / 4, 140);
  let [low, high] = [0, sectionLinks.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (getHeadingTop(sectionLinks[middle].heading, line) <= line) low = middle + 1;
    else high = middle;
  }
  return low > 0 ? sectionLinks[low - 1].link : undefined;
}

/**
 * Scrolls the table of contents, but not the page, until link is visible.
 * @param {HTMLElement | undefined} link
 */
function revealInContents(link) {
  const contents = link?.closest(".contents");
  if (!link || !contents) return;
  const [box, frame] = [link.getBoundingClientRect(), contents.getBoundingClientRect()];
  if (box.top < frame.top || box.bottom > frame.bottom) contents.scrollTop += box.top - frame.top - frame.height / 3;
}

function updateCurrentSection() {
  const link = findCurrentSectionLink();
  if (link === currentSectionLink) return;
  currentSectionLink?.removeAttribute("aria-current");
  currentSectionLink = link;
  for (const item of queryAll(".contents .open")) item.classList.remove("open");
  link?.setAttribute("aria-current", "location");
  for (let item = link?.closest("li"); item; item = item.parentElement?.closest("li")) item.classList.add("open");
  revealInContents(link);
}

onContent(() => {
  // A screen's sections are side by side, so none of them is the current one.
  sectionLinks = queryAll("body:not(.screen-page) .contents a[href^='#']").flatMap((link) => {
    const heading = document.getElementById(decodeURIComponent(link.getAttribute("href")?.slice(1) ?? ""));
    return heading ? [{ link, heading }] : [];
  });
  revealInContents(queryAll(".contents [aria-current=page]")[0]);
  updateCurrentSection();
});
addEventListener("scroll", updateCurrentSection, { passive: true });
document.addEventListener("toggle", () => revealInContents(queryAll(".contents:popover-open [aria-current]").at(-1)),
  true);

delegateEvent("click", ".contents:popover-open a", (link) => {
  /** @type {HTMLElement | null} */ (link.closest(".contents"))?.hidePopover();
});

addEventListener("keydown", (event) => {
  const isIgnored = event.target !== document.body || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  const [back, forward] = root.dir === "rtl" ? ["ArrowRight", "ArrowLeft"] : ["ArrowLeft", "ArrowRight"];
  if (isIgnored || (event.key !== back && event.key !== forward)) return;
  queryAll(`.turn [rel=${event.key === back ? "prev" : "next"}]`)[0]?.click();
});
