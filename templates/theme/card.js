// The popover that opens beside a figure or a roll.

import { createElement, delegateEvent, root } from "./dom.js";
import { inFixedWords, say } from "./words.js";

const card = createElement("aside", { class: "card", popover: "auto", ...inFixedWords, "aria-label": say("details") });
document.body.append(card);

/** @type {HTMLElement | undefined} */
let cardAnchor;

/** Positions the card under its anchor, or above it if it does not fit there, and inside the window's width. */
function positionCard() {
  if (!cardAnchor || !card.matches(":popover-open")) return;
  const gap = 8, box = cardAnchor.getBoundingClientRect();
  const centeredLeft = box.left + (box.width - card.offsetWidth) / 2;
  const left = Math.max(gap, Math.min(centeredLeft, root.clientWidth - card.offsetWidth - gap));
  const topIfAbove = box.top - gap - card.offsetHeight;
  const fitsBelow = box.bottom + gap + card.offsetHeight <= innerHeight;
  card.style.left = `${left + scrollX}px`;
  card.style.top = `${(fitsBelow || topIfAbove < 0 ? box.bottom + gap : topIfAbove) + scrollY}px`;
}

/**
 * Shows sections in the card beside anchor. The focus does not move, so the caller announces the card's content.
 * @param {HTMLElement} anchor
 * @param {HTMLElement[]} sections
 */
export function showCard(anchor, sections) {
  cardAnchor = anchor;
  card.replaceChildren(...sections);
  card.style.left = "0";
  hideCard();
  // With a source, the popover follows the anchor in the tab order.
  /** @type {(options: {source: HTMLElement}) => void} */ (card.showPopover).call(card, { source: anchor });
  positionCard();
}

// Opening an input makes the card larger.
new ResizeObserver(positionCard).observe(card);

function hideCard() {
  card.togglePopover(false);
}

delegateEvent("focusout", "main, .card", (_, { relatedTarget }) => {
  if (!card.matches(":hover") && !(relatedTarget instanceof Node && card.contains(relatedTarget))) hideCard();
});
delegateEvent("click", ".card a", hideCard);
document.addEventListener("rulebook:content", hideCard);
addEventListener("resize", hideCard);
