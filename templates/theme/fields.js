// Displays a sheet's fields, and recomputes and stores them on each input.

import { CharacterStore } from "./characters.js";
import { announce, createElement, delegateEvent, onContent, queryAll, root } from "./dom.js";
import { findValueIndex, readSheet } from "./lookup.js";
import { inFixedWords } from "./words.js";
/** @import { CharacterValues } from "./characters.js" */
/** @import { Sheet } from "./lookup.js" */

/**
 * @typedef {Sheet & {book: string, document: string, edition?: string}} PageSheet
 * @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} EditableControl
 */

export const fieldSelector = "[data-field].field";

/** @type {PageSheet} */
export let pageSheet;
/** @type {CharacterStore} */
export let characters;

/** @param {HTMLElement} control */
export function getField(control) {
  return pageSheet.fields[Number(control.dataset.field)];
}

/**
 * Splits values into the entries that this edition has a field for, and descriptions of the others.
 * @param {CharacterValues} values
 */
export function matchFields(values) {
  /** @type {Map<string, string>} */
  const matched = new Map();
  const unmatched = [];
  for (const [name, value] of values) {
    const field = pageSheet.fields.find((candidate) => candidate.name === name && candidate.kind !== "computed");
    const text = typeof value === "string" ? value : JSON.stringify(value);
    if (text === "" || value === false || value === null) continue;
    const hasType = field?.kind === "tick" ? value === true : typeof value !== "object" && value !== true;
    if (field && hasType && (field.kind !== "choice" || findValueIndex(pageSheet, field, text) >= 0)) matched.set(name,
      text);
    else unmatched.push(value === true ? name : `${name} (${text})`);
  }
  return { matched, unmatched };
}

/**
 * Shows message under the row or paragraph of control, or removes the current one if message is empty.
 * @param {HTMLElement} control
 * @param {string} [message]
 */
function showFieldError(control, message) {
  const id = `rb:error-${control.dataset.field}`, current = document.getElementById(id);
  if (!message) {
    current?.closest(".field-fault")?.remove();
    control.removeAttribute("aria-invalid");
    control.removeAttribute("aria-describedby");
  } else if (!current) {
    const alert = createElement("span", { id, role: "alert", ...inFixedWords }, message), row = control.closest("tr");
    const columnCount = row ? [...row.cells].reduce((count, cell) => count + cell.colSpan, 0) : 0;
    if (row) row.after(createElement("tr", { class: "field-fault" },
      createElement("td", { colspan: String(columnCount) }, alert)));
    else control.closest("p, li, dd")?.append(createElement("span", { class: "field-fault" }, alert));
    control.setAttribute("aria-invalid", "true");
    control.setAttribute("aria-describedby", id);
  }
}

/**
 * @param {HTMLInputElement | HTMLTextAreaElement} control
 * @param {string} text
 * @param {boolean} isTyping The text may then be an incomplete number, which is not an error yet.
 */
function validateEntry(control, text, isTyping) {
  const field = getField(control), prefix = text.replace("+", "").replace("-", "−");
  const isIncomplete = isTyping && pageSheet.lists[field.list].some((value) => value.startsWith(prefix));
  const isInvalid = text.trim() && !isIncomplete && findValueIndex(pageSheet, field, text.normalize("NFKC")) < 0;
  showFieldError(control, isInvalid ? field.range : "");
}

/** Hides the trailing empty rows of each repeating table, except the first of them. */
function collapseRepeatingRows() {
  for (const body of queryAll("table.repeating > tbody")) {
    const rows = queryAll(":scope > tr:not(.field-fault)", body);
    const lastFilledIndex = rows.findLastIndex((row) => row.querySelector("[data-entered]"));
    rows.forEach((row, index) => row.classList.toggle("unused", index > lastFilledIndex + 1));
  }
}

/** Fits each text field's height to its text, in a browser without the field-sizing property. */
function resizeTextFields() {
  if (CSS.supports("field-sizing", "content")) return;
  const textareas = queryAll("textarea.field");
  for (const textarea of textareas) textarea.style.height = "";
  const overflows = textareas.map((textarea) => textarea.scrollHeight - textarea.clientHeight);
  const heights = textareas.map((textarea, i) => (overflows[i] > 0 ? `${textarea.offsetHeight + overflows[i]}px` : ""));
  textareas.forEach((textarea, i) => (textarea.style.height = heights[i]));
}

/**
 * The computed fields that have changed since the last announcement.
 * @type {Set<HTMLElement>}
 */
const changedOutputs = new Set();

/**
 * Updates every control from the open character.
 * @param {HTMLElement} [activeControl] The control that the reader is typing in, whose text is left alone.
 */
export function renderSheet(activeControl) {
  const entries = matchFields(characters.read()).matched;
  const getEntry = (/** @type {number} */ index) => entries.get(pageSheet.fields[index].name ?? "") ?? "";
  const compute = readSheet(pageSheet, (index) =>
    pageSheet.fields[index].kind === "number" ? getEntry(index).normalize("NFKC") : getEntry(index));
  for (const control of queryAll(fieldSelector)) {
    const index = Number(control.dataset.field), text = getEntry(index), computed = compute(index);
    control.toggleAttribute("data-entered", text !== "");
    if (control instanceof HTMLSelectElement) {
      control.value = text;
      control.options[0].text = computed;
    } else if (control instanceof HTMLInputElement && control.type === "checkbox") {
      control.checked = text !== "";
    } else if (control instanceof HTMLInputElement || control instanceof HTMLTextAreaElement) {
      if (control !== activeControl) control.value = text;
      control.placeholder = computed;
      validateEntry(control, text, control === activeControl);
    } else if (control.textContent !== computed) {
      if (activeControl) changedOutputs.add(control);
      control.textContent = computed;
    }
  }
  // A sheet with entries only in its calculators still prints blank.
  root.toggleAttribute("data-blank-sheet", entries.size === queryAll(".calculator [data-entered]").length);
  collapseRepeatingRows();
  resizeTextFields();
  document.dispatchEvent(new Event("rulebook:sheet"));
}

/**
 * Stores the value of control in the open character. It rereads the character, which another tab may have changed.
 * @param {EditableControl} control
 */
function storeEntry(control) {
  const { name = "", kind } = getField(control), values = characters.read();
  const value = kind === "tick" ? /** @type {HTMLInputElement} */ (control).checked : control.value;
  if (value) values.set(name, value);
  else values.delete(name);
  characters.write(values);
  renderSheet(control);
}

/**
 * Sets the value of control, as if the reader had entered it.
 * @param {HTMLElement} control
 * @param {string} text
 */
export function setEntry(control, text) {
  if (control instanceof HTMLInputElement) control.checked = text !== "";
  /** @type {EditableControl} */ (control).value = text;
  storeEntry(/** @type {EditableControl} */ (control));
}

function announceChangedOutputs() {
  const maxAnnounced = 8;
  const outputs = [...changedOutputs].filter((output) => output.textContent && output.checkVisibility());
  const descriptions = outputs.slice(0, maxAnnounced).map((output) => `${output.ariaLabel}: ${output.textContent}`);
  if (descriptions.length > 0) announce(descriptions.join(". "));
  changedOutputs.clear();
}

delegateEvent("input", fieldSelector, (control) => storeEntry(/** @type {EditableControl} */ (control)));
delegateEvent("change", fieldSelector, (control) => {
  storeEntry(/** @type {EditableControl} */ (control));
  renderSheet();
  announceChangedOutputs();
});
delegateEvent("keydown", "textarea.field[rows='1']", (_, event) => {
  if (event.key === "Enter" && !event.isComposing) event.preventDefault();
});

export function hasSheet() {
  return document.getElementById("rb:sheet") !== null;
}

onContent(() => {
  if (!hasSheet()) return;
  pageSheet = JSON.parse(document.getElementById("rb:sheet")?.textContent ?? "");
  characters = new CharacterStore(pageSheet.document);
  renderSheet();
});

// Another tab, or a page after this one in the history, may have changed the characters.
addEventListener("storage", () => hasSheet() && renderSheet());
addEventListener("pageshow", (event) => {
  if (!event.persisted || !hasSheet()) return;
  characters = new CharacterStore(pageSheet.document);
  renderSheet();
});
addEventListener("resize", resizeTextFields);
