// Registers the service worker that caches the book for offline reading. A page opened from a file needs none, and a
// preview must not outlive its server.

import { createButton } from "./button.js";
import { announce, createElement, delegateEvent, queryAll, root } from "./dom.js";
import { inFixedWords, say } from "./words.js";

addEventListener("load", async () => {
  if (!location.protocol.startsWith("http") || !("serviceWorker" in navigator) || "preview" in root.dataset) return;
  // A private window may reject the registration. The book then works online only.
  navigator.serviceWorker.register("worker.js", { updateViaCache: "none" }).catch(() => {});
  const { active } = await navigator.serviceWorker.ready;
  if (!active) return;
  // A lazy image has no currentSrc until it has been requested.
  const loadedUrls = Array.from(document.images, (image) => image.currentSrc).filter(Boolean);
  await callWorker(active, { seen: loadedUrls.map((url) => new URL(url).pathname) });
  if (document.querySelector(".actions[data-pictures]")) addCacheImagesButton(active);
});

/**
 * Sends message to worker, and resolves to whether every image of the book is cached afterwards.
 * @param {ServiceWorker} worker
 * @param {{seen?: string[]}} message The paths of the images to cache. Without them, it caches every image.
 * @returns {Promise<boolean>}
 */
function callWorker(worker, message) {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(message, [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
}

/** @param {ServiceWorker} worker */
async function addCacheImagesButton(worker) {
  const button = createButton("keep-pictures", "");
  const error = createElement("span", { class: "cache-error", role: "alert", ...inFixedWords });
  const showState = (/** @type {boolean} */ isComplete) => {
    button.disabled = isComplete;
    button.textContent = isComplete ? say("pictures_kept") : say("keep_pictures");
  };
  showState(await callWorker(worker, { seen: [] }));
  queryAll(".actions")[0].append(button, error);
  button.addEventListener("click", async () => {
    button.disabled = true;
    error.textContent = "";
    const isComplete = await callWorker(worker, {});
    showState(isComplete);
    if (isComplete) announce(say("pictures_kept"));
    else error.textContent = say("pictures_failed");
  });
}

// The list of books is outside the worker's scope, so the link goes through a URL inside it. See serveBookIndex.
delegateEvent("click", ".contents a[rel=up]", (link) => {
  if (navigator.serviceWorker?.controller) link.setAttribute("href", "site/books");
});

// The worker sets data-stored on a page that it served from its cache.
if ("stored" in root.dataset) {
  queryAll("main")[0]?.prepend(createElement("p", { class: "stored", role: "note", ...inFixedWords },
    say("stored_copy")));
}
