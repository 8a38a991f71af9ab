// Shared by the site's pages and the print view: the server's status, and the panels that show its diagnostics. The
// server inserts this script before each page's own.

/**
 * As serve.status.
 * @typedef {object} Status
 * @property {string} siteVersion
 * @property {string} pagesVersion
 * @property {string[]} errors
 * @property {string[]} warnings
 * @property {string[]} notices
 */

// The theme's styles do not apply in a shadow tree, so a broken theme cannot hide an error.
const statusHost = document.createElement("rulebook-preview");
const statusRoot = statusHost.attachShadow({ mode: "open" });
statusRoot.innerHTML = `<style>
  section {
    position: fixed; inset: auto 0.75rem 0.75rem; z-index: 1000; display: grid; gap: 0.5rem; justify-items: end;
    pointer-events: none;
  }
  details {
    box-sizing: border-box; max-width: 100%; max-height: 55vh; overflow: auto; padding: 0.6rem 1rem;
    border-radius: 0.4rem; pointer-events: auto; border-left: 0.4rem solid #f2b035; background: #25221f; color: #fff;
    box-shadow: 0 0.25rem 1.5rem #0007; font: 0.9rem/1.45 sans-serif;
  }
  details[open] { width: 100%; }
  .errors { border-color: #ff6b5e; }
  summary { font-weight: bold; cursor: pointer; }
  pre { margin: 0.5rem 0 0; font: 0.85rem/1.5 monospace; white-space: pre-wrap; overflow-wrap: anywhere; }
  a {
    position: fixed; inset: auto auto 0.75rem 0.75rem; z-index: 999; padding: 0.35rem 0.8rem; border-radius: 1rem;
    background: #25221f; color: #fff; font: 0.8rem sans-serif;
  }
  @media print { a, details:not([open]) { display: none; } }
</style><section role="alert" lang="en" dir="ltr"></section>`;
document.body.append(statusHost);

/**
 * Returns a list of one panel, or of none if lines is empty.
 * @param {"errors" | "notices" | "warnings"} kind
 * @param {string} title
 * @param {string[]} lines
 */
function createStatusPanel(kind, title, lines) {
  if (lines.length === 0) return [];
  const [details, summary, text] = ["details", "summary", "pre"].map((tag) => document.createElement(tag));
  details.className = kind;
  details.toggleAttribute("open", kind !== "warnings" || statusRoot.querySelector(".warnings[open]") !== null);
  summary.textContent = title;
  text.textContent = lines.join("\n");
  details.append(summary, text);
  return [details];
}

/** @param {Omit<Status, "pagesVersion">} status */
function showStatus({ siteVersion, errors, warnings, notices }) {
  const errorTitle = `The book does not build.${siteVersion ? " What failed is shown in its last good version." : ""}`;
  statusRoot.querySelector("section")?.replaceChildren(
    ...createStatusPanel("warnings", warnings.length === 1 ? "1 warning" : `${warnings.length} warnings`, warnings),
    ...createStatusPanel("notices", "This page may be stale.", notices),
    ...createStatusPanel("errors", errorTitle, errors),
  );
}

/**
 * Shows each status, and passes it to onStatus.
 * @param {string} query
 * @param {(status: Status) => void} onStatus
 */
function subscribeToStatus(query, onStatus) {
  /** @type {EventSource | undefined} */
  let events;
  // A browser allows six connections to a host, so a hidden tab closes its own.
  function reconnect() {
    events?.close();
    if (document.hidden) return;
    events = new EventSource(`/.preview/events${query}`);
    events.onmessage = ({ data }) => {
      const status = /** @type {Status} */ (JSON.parse(data));
      showStatus(status);
      onStatus(status);
    };
    const notices = ["The preview has stopped. Start rulebook serve again."];
    events.onerror = () => showStatus({ siteVersion: "", errors: [], warnings: [], notices });
  }
  document.addEventListener("visibilitychange", reconnect);
  addEventListener("beforeunload", () => events && (events.onerror = null));
  reconnect();
}
