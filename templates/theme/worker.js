// The service worker. It caches the book's pages, and serves a cached page only when the server fails or times out.
// It caches an image once that has been displayed or requested.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

/**
 * The build prepends this. Each element of pictures lists one image's variants, narrowest first.
 * @type {{fingerprint: string, files: string[], pictures: string[][], hasBookIndex?: boolean}}
 */
const edition = Reflect.get(worker, "rulebookEdition");

const resolvePath = (/** @type {string} */ file) => new URL(file, worker.registration.scope).pathname;

// Several books may share an origin, and therefore its caches.
const cachePrefix = `rulebook ${worker.registration.scope} `;
const cacheName = cachePrefix + edition.fingerprint;
const precachedPaths = new Set(edition.files.map(resolvePath));
const bookIndexPath = resolvePath("../index.html");

// An image's name includes its content hash, so one cache serves every edition.
const imageCacheName = `${cachePrefix}pictures`;
const imageVariants = edition.pictures.map((files) => files.map(resolvePath));
const variantsByPath = new Map(imageVariants.flatMap((variants) => variants.map((path) => [path, variants])));

/** How long to wait for the server, in milliseconds, before serving the cached copy. */
const networkTimeout = 3000;

/** The ids of the clients whose page came from the cache. Their other files do too, without another timeout. */
const cachedClientIds = new Set();

/**
 * Caches response under path. Some servers redirect "page.html" to "page", and a browser does not navigate to a cached
 * redirect, so only the body and headers are stored.
 * @param {string} path
 * @param {Response} response
 */
async function cacheResponse(path, response) {
  if (response.status !== 200) throw new Error(`${path} returned status ${response.status}`);
  const cache = await caches.open(cacheName);
  await cache.put(path, new Response(response.body, { headers: response.headers }));
}

/** @param {string} path */
async function fetchAndCache(path) {
  await cacheResponse(path, await fetch(path, { cache: "no-cache" }));
}

async function precacheBook() {
  const queue = [...precachedPaths];
  const drainQueue = async () => {
    for (let path = queue.shift(); path; path = queue.shift()) await fetchAndCache(path);
  };
  await Promise.all([drainQueue(), drainQueue(), drainQueue()]);
  // The book may have been uploaded without its parent directory.
  if (edition.hasBookIndex) await fetchAndCache(bookIndexPath).catch(() => {});
  await worker.skipWaiting();
}

async function deleteOtherEditions() {
  for (const name of await caches.keys()) {
    if (name.startsWith(cachePrefix) && name !== cacheName && name !== imageCacheName) await caches.delete(name);
  }
  const imageCache = await caches.open(imageCacheName);
  for (const request of await imageCache.keys()) {
    if (!variantsByPath.has(new URL(request.url).pathname)) await imageCache.delete(request);
  }
  await worker.clients.claim();
}

/**
 * Returns the image at path, and caches it. Offline, it falls back to the widest cached variant.
 * @param {string} path
 */
async function serveImage(path) {
  const cache = await caches.open(imageCacheName);
  const cached = await cache.match(path);
  if (cached) return cached;
  const response = await fetch(path).catch(() => Response.error());
  if (response.status === 200) {
    await cache.put(path, response.clone()).catch(() => {}); // The image is still served if the quota is exceeded.
    return response;
  }
  const variants = await Promise.all((variantsByPath.get(path) ?? []).map((variant) => cache.match(variant)));
  return variants.findLast(Boolean) ?? response;
}

/** Returns the path of the narrowest variant of each image that has none cached. */
async function listUncachedImages() {
  const requests = await (await caches.open(imageCacheName)).keys();
  const cachedPaths = new Set(requests.map((request) => new URL(request.url).pathname));
  return imageVariants.filter((variants) => !variants.some((path) => cachedPaths.has(path))).map(([path]) => path);
}

/**
 * Caches the images in event.data.seen or, if that is absent, every image. It replies whether every image is cached.
 * @param {ExtendableMessageEvent} event
 */
async function cacheImages(event) {
  let isComplete = false;
  try {
    for (const path of event.data.seen ?? (await listUncachedImages())) {
      if (variantsByPath.has(path)) await serveImage(path);
    }
    isComplete = (await listUncachedImages()).length === 0;
  } finally {
    event.ports[0]?.postMessage(isComplete);
  }
}

/**
 * Resolves to the server's response to request, or to undefined after a failure, a status of 500 or more, or
 * networkTimeout.
 * @param {FetchEvent} event
 * @param {Promise<Response>} request
 */
async function waitForServer(event, request) {
  const settled = request.catch(() => undefined);
  event.waitUntil(settled);
  /** @type {Response | undefined} */
  const response = await Promise.race([settled, new Promise((resolve) => setTimeout(resolve, networkTimeout))]);
  return response && response.status < 500 ? response : undefined;
}

/**
 * Resolves to the response to request once its entire body has arrived, and caches it under path.
 * @param {RequestInfo} request
 * @param {string} path
 */
async function fetchCompletely(request, path) {
  const response = await fetch(request, { cache: "no-cache" });
  if (response.status !== 200) return response;
  await response.clone().blob();
  await cacheResponse(path, response.clone()).catch(() => {}); // The earlier copy remains.
  return response;
}

/** @param {string} html */
function createHtmlResponse(html) {
  return new Response(html, { headers: { "Content-Type": "text/html; charset=utf-8" } });
}

/**
 * @param {FetchEvent} event
 * @param {string} path One of precachedPaths.
 */
async function serveFile(event, path) {
  const cached = await caches.match(path, { cacheName }), isNavigation = event.request.mode === "navigate";
  if (cached && cachedClientIds.has(event.clientId) && !isNavigation) return cached;
  if (!cached) return fetchCompletely(event.request, path);
  const response = await waitForServer(event, fetchCompletely(event.request, path));
  if (response) return response;
  if (!isNavigation || !path.endsWith(".html")) return cached;
  cachedClientIds.add(event.resultingClientId);
  return createHtmlResponse((await cached.text()).replace(/<html\b/i, "<html data-stored"));
}

/**
 * Redirects to the list of books or, if the server fails, serves its cached copy.
 * @param {FetchEvent} event
 */
async function serveBookIndex(event) {
  const cached = await caches.match(bookIndexPath, { cacheName });
  if (!cached || (await waitForServer(event, fetchCompletely(bookIndexPath, bookIndexPath)))) {
    return Response.redirect(bookIndexPath);
  }
  return createHtmlResponse((await cached.text()).replace(/<head\b[^>]*>/i, '$&<base href="../../">'));
}

worker.addEventListener("install", (event) => event.waitUntil(precacheBook()));
worker.addEventListener("activate", (event) => event.waitUntil(deleteOtherEditions()));
worker.addEventListener("message", (event) => event.waitUntil(cacheImages(event)));
worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (event.request.method !== "GET" || origin !== worker.location.origin) return;
  const path = ["", "index.html", ".html"].map((suffix) => pathname + suffix).find((file) => precachedPaths.has(file));
  if (path) event.respondWith(serveFile(event, path));
  else if (variantsByPath.has(pathname)) event.respondWith(serveImage(pathname));
  else if (pathname === resolvePath("site/books")) event.respondWith(serveBookIndex(event));
});
