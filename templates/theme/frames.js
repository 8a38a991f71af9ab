// Makes a table or code block focusable, so that the keyboard can scroll it, only while it overflows horizontally.

import { onContent, queryAll } from "./dom.js";
import { say } from "./words.js";

/**
 * Returns the width of the first column of frame's table, or 0 if it is too wide or has spanning cells to be sticky.
 * @param {Element} frame
 */
function measurePinnedColumn(frame) {
  const cells = Array.from(frame.querySelector("table")?.rows ?? [], (row) => row.cells[0]);
  const width = cells.find((cell) => cell?.colSpan === 1)?.offsetWidth ?? 0;
  return width < 0.6 * frame.clientWidth && cells.every((cell) => cell?.rowSpan === 1) ? width : 0;
}

/**
 * Sets data-more-before and data-more-after on frame's parent if the table has hidden content on that side.
 * @param {Element} frame
 */
function updateOverflowAttributes(frame) {
  const scrolled = Math.abs(frame.scrollLeft);
  const block = frame.matches(".table-frame") ? frame.parentElement : null;
  block?.toggleAttribute("data-more-after", scrolled + frame.clientWidth < frame.scrollWidth - 1);
  block?.toggleAttribute("data-more-before", scrolled > 1);
}

const frameObserver = new ResizeObserver((entries) => {
  const frames = entries.map((entry) => /** @type {HTMLElement} */ (entry.target));
  const isScrollable = frames.map((frame) => frame.scrollWidth > frame.clientWidth);
  const pinned = frames.map((frame, i) => (isScrollable[i] ? measurePinnedColumn(frame) : 0));
  frames.forEach((frame, i) => {
    if (!isScrollable[i] && !frame.hasAttribute("tabindex")) return;
    const name = frame.querySelector("caption")?.textContent ?? (frame.matches("pre") ? say("code") : say("table"));
    for (const [attribute, value] of [["tabindex", "0"], ["role", "group"], ["aria-label", name]]) {
      if (isScrollable[i]) frame.setAttribute(attribute, value);
      else frame.removeAttribute(attribute);
    }
    frame.classList.toggle("pinned", pinned[i] > 0);
    frame.style.scrollPaddingInlineStart = `${pinned[i]}px`;
    updateOverflowAttributes(frame);
  });
});

document.addEventListener("scroll", ({ target }) => target instanceof Element && updateOverflowAttributes(target), {
  capture: true,
  passive: true,
});

onContent(() => {
  frameObserver.disconnect();
  for (const frame of queryAll(".table-frame, pre")) frameObserver.observe(frame);
});
