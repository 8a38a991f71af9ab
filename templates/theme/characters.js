// Stores a sheet's characters on the device, one localStorage item each, and tracks which one this tab has open.

import { withStorage } from "./dom.js";

/**
 * @typedef {Map<string, unknown>} CharacterValues Entries by field name, including any that this edition cannot show.
 */

/**
 * The items that localStorage rejected. They last until the page is closed.
 * @type {Map<string, string>}
 */
const unsavedItems = new Map();

/** The prefix of the id of a deleted character. */
export const deletedPrefix = "deleted ";

/** The characters of one document's sheet. The first has the id "", and later ones sort by creation time. */
export class CharacterStore {
  #key;
  #openKey;
  /** Whether the browser stored the most recent write. */
  isPersistent = true;

  /** @param {string} documentName */
  constructor(documentName) {
    const scope = `${new URL(".", location.href).pathname} ${documentName}`;
    this.#key = `rulebook-sheet ${scope}`;
    this.#openKey = `rulebook-open-sheet ${scope}`;
    // A new tab starts with the character that was last opened in any tab.
    const ids = this.listIds().filter((id) => !id.startsWith(deletedPrefix));
    const lastOpenedId = withStorage(() => localStorage.getItem(this.#openKey));
    const defaultId = ids.find((id) => id === lastOpenedId) ?? ids.at(-1) ?? "";
    this.openId = withStorage(() => sessionStorage.getItem(this.#openKey)) ?? defaultId;
    withStorage(() => sessionStorage.setItem(this.#openKey, this.openId));
  }

  /** @param {string} id */
  #getKey(id) {
    return id ? `${this.#key}\n${id}` : this.#key;
  }

  /** Returns the ids of the stored characters, including the deleted ones. */
  listIds() {
    const keys = new Set([...(withStorage(() => Object.keys(localStorage)) ?? []), ...unsavedItems.keys()]);
    const ownKeys = [...keys].filter((key) => key === this.#key || key.startsWith(`${this.#key}\n`));
    return ownKeys.map((key) => key.slice(this.#key.length + 1)).sort();
  }

  /** @returns {CharacterValues} */
  read(id = this.openId) {
    const key = this.#getKey(id);
    const values = withStorage(() => JSON.parse(unsavedItems.get(key) ?? localStorage.getItem(key) ?? "{}"));
    return new Map(Object.entries(values ?? {}));
  }

  /**
   * Replaces a character's values. A character with none is removed.
   * @param {CharacterValues} values
   */
  write(values, id = this.openId) {
    const key = this.#getKey(id), json = JSON.stringify(Object.fromEntries(values));
    unsavedItems.delete(key);
    try {
      if (values.size > 0) localStorage.setItem(key, json);
      else localStorage.removeItem(key);
      this.isPersistent = true;
    } catch {
      if (values.size > 0) unsavedItems.set(key, json);
      this.isPersistent = false;
    }
  }

  /** @param {string} id */
  #setOpenId(id) {
    this.openId = id;
    withStorage(() => sessionStorage.setItem(this.#openKey, id));
    withStorage(() => localStorage.setItem(this.#openKey, id));
  }

  /**
   * Opens a character in this tab, and restores it if it was deleted.
   * @param {string} id
   */
  open(id) {
    if (!id.startsWith(deletedPrefix)) return this.#setOpenId(id);
    this.add(this.read(id));
    if (this.isPersistent || unsavedItems.has(this.#getKey(id))) this.write(new Map(), id);
  }

  /**
   * Adds a character and opens it.
   * @param {CharacterValues} values
   */
  add(values) {
    this.#setOpenId(createCharacterId());
    this.write(values);
  }

  /** Moves the open character's values to the deleted characters, and returns the id that restores them. */
  delete() {
    const deletedId = deletedPrefix + createCharacterId(), values = this.read();
    this.write(new Map()); // Removing first frees the quota that the copy needs.
    this.write(values, deletedId);
    return deletedId;
  }
}

function createCharacterId() {
  return `${Date.now()}-${crypto.getRandomValues(new Uint32Array(1))[0]}`;
}
