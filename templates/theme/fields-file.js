// A sheet's toolbar: the list of characters, and saving, loading, clearing and deleting them.

import { createButton } from "./button.js";
import { deletedPrefix } from "./characters.js";
import { createElement, delegateEvent, onContent, queryAll } from "./dom.js";
import { characters, fieldSelector, matchFields, pageSheet, renderSheet } from "./fields.js";
import { inFixedWords, say } from "./words.js";
/** @import { CharacterValues } from "./characters.js" */

/** The key that identifies a saved sheet. Its value is the format's version. */
const sheetFormatKey = "rulebook-sheet";

/**
 * Shows message in the toolbar, with an optional button that calls action.run.
 * @param {string} message
 * @param {{label: string, run: () => void}} [action]
 */
function showSheetStatus(message, action) {
  const status = queryAll(".sheet-tools [role=status]")[0];
  status.textContent = message;
  queryAll(".sheet-action")[0]?.remove();
  if (!action) return;
  const button = createButton("sheet-action", action.label);
  button.addEventListener("click", action.run);
  status.after(button);
}

/**
 * Renders the open character, with message and a list of the values that this edition cannot show.
 * @param {string} [message]
 */
function showOpenCharacter(message = "") {
  const { unmatched } = matchFields(characters.read());
  const warning = unmatched.length > 0 ? say("sheet_lost", { fields: unmatched.join(", ") }) : "";
  showSheetStatus(`${message} ${warning}`.trim() || say("sheet_kept"));
  renderSheet();
}

/**
 * Returns the entry in the sheet's first text field, which serves as the character's name.
 * @param {CharacterValues} values
 */
function getCharacterName(values) {
  const name = values.get(pageSheet.fields.find((field) => field.kind === "text")?.name ?? "");
  return typeof name === "string" ? name.trim().slice(0, 60) : "";
}

/** @param {string} id */
function getCharacterLabel(id) {
  return getCharacterName(characters.read(id)) || say("sheet_unnamed");
}

function renderCharacterList() {
  const select = document.querySelector("select.characters");
  if (!(select instanceof HTMLSelectElement)) return;
  const ids = [...new Set([...characters.listIds(), characters.openId])];
  const createOptions = (/** @type {boolean} */ isDeleted) =>
    ids.filter((id) => id.startsWith(deletedPrefix) === isDeleted).map((id) => new Option(getCharacterLabel(id), id));
  const deletedOptions = createOptions(true);
  select.replaceChildren(...createOptions(false));
  if (deletedOptions.length > 0) select.append(createElement("optgroup", { label: say("sheet_trash") },
    ...deletedOptions));
  select.value = characters.openId;
  if (!characters.isPersistent) queryAll(".sheet-tools [role=status]")[0].textContent = say("sheet_not_kept");
}

/** Adds the toolbar at the top of a screen, or under a chapter's last field. A calculator alone has none. */
function addSheetTools() {
  const lastControl = queryAll(fieldSelector).findLast((control) => !control.closest(".calculator"));
  if (!lastControl) return;
  const toolbar = createElement(
    "div",
    { class: "sheet-tools", ...inFixedWords },
    createElement("select", { class: "characters", "aria-label": say("sheet_character") }),
    createButton("new-sheet", say("sheet_new")),
    createButton("save-sheet", say("sheet_save")),
    createButton("load-sheet", say("sheet_load")),
    createButton("clear-sheet", say("sheet_clear")),
    createButton("delete-sheet", say("sheet_delete")),
    createElement("input", { type: "file", accept: ".json,application/json", hidden: "" }),
    createElement("span", { role: "status" }),
  );
  queryAll(".sheet-tools")[0]?.remove();
  const firstPanel = document.querySelector(".jumps, .panels");
  if (firstPanel) firstPanel.before(toolbar);
  else lastControl.closest(".prose > :not(.stretch), .stretch > *")?.after(toolbar);
  showOpenCharacter();
}

function saveCharacter() {
  const values = characters.read(), { book, document: documentName, edition } = pageSheet;
  const saved = { [sheetFormatKey]: 1, book, document: documentName, edition, fields: Object.fromEntries(values) };
  const fileName = getCharacterName(values).replace(/[^\p{L}\p{M}\p{N}]+/gu, " ").trim() || documentName;
  const url = URL.createObjectURL(new Blob([JSON.stringify(saved, null, 2) + "\n"], { type: "application/json" }));
  createElement("a", { href: url, download: `${fileName}.json` }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/**
 * Adds the character in file to the list, unless it was saved from another sheet.
 * @param {File} file
 */
async function loadCharacter(file) {
  const saved = await file.text().then(JSON.parse).catch(() => null);
  const isValid = saved?.[sheetFormatKey] === 1 && typeof saved.book === "string" &&
    saved.fields?.constructor === Object;
  if (!isValid) return showSheetStatus(say("sheet_unreadable", { file: file.name }));
  const values = new Map(Object.entries(saved.fields));
  const addCharacter = () => {
    characters.add(values);
    showOpenCharacter(say("sheet_loaded", { file: file.name }));
  };
  const { matched, unmatched } = matchFields(values);
  const mostFieldsMatch = matched.size > unmatched.length;
  if (saved.book !== pageSheet.book) {
    // The book may have been retitled since the file was saved, which only the reader can confirm.
    const override = mostFieldsMatch ? { label: say("sheet_load_anyway"), run: addCharacter } : undefined;
    showSheetStatus(say("sheet_other_book", { file: file.name, book: saved.book }), override);
  } else if (saved.document === pageSheet.document || mostFieldsMatch) {
    addCharacter();
  } else {
    showSheetStatus(say("sheet_unreadable", { file: file.name }));
  }
}

/**
 * Deletes the open character, and offers to undo that.
 * @param {boolean} opensAnother Whether to open the newest remaining character instead of a blank sheet.
 */
function deleteCharacter(opensAnother) {
  const name = getCharacterLabel(characters.openId), isBlank = characters.read().size === 0;
  const deletedId = characters.delete();
  const nextId = characters.listIds().findLast((id) => !id.startsWith(deletedPrefix));
  if (opensAnother && nextId !== undefined) characters.open(nextId);
  showOpenCharacter();
  if (isBlank) return;
  showSheetStatus(say("sheet_deleted", { name }), { label: say("sheet_undo"), run: () => openCharacter(deletedId) });
}

/** @param {string} id */
function openCharacter(id) {
  characters.open(id);
  showOpenCharacter();
}

onContent(addSheetTools);
document.addEventListener("rulebook:sheet", renderCharacterList);
delegateEvent("change", "select.characters",
  (select) => openCharacter(/** @type {HTMLSelectElement} */ (select).value));
delegateEvent("click", ".new-sheet", () => {
  characters.add(new Map());
  showOpenCharacter();
});
delegateEvent("click", ".save-sheet", saveCharacter);
delegateEvent("click", ".load-sheet", () => queryAll(".sheet-tools input")[0].click());
delegateEvent("change", ".sheet-tools input", async (element) => {
  const input = /** @type {HTMLInputElement} */ (element);
  if (input.files?.[0]) await loadCharacter(input.files[0]);
  input.value = "";
});
delegateEvent("click", ".clear-sheet", () => {
  if (characters.read().size > 0 && confirm(say("sheet_clear_ask"))) deleteCharacter(false);
});
delegateEvent("click", ".delete-sheet", () => deleteCharacter(true));
