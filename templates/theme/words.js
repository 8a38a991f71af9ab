// The book's message catalog and number format.

/**
 * The build prepends this to the bundle, with each message whose key the scripts quote.
 * @type {{lang: string, dir: string, point: string, percent: string, phrases: Record<string, Record<string, string>>}}
 */
export const fixedWords = Reflect.get(window, "rulebookWords");

/** The attributes of an element that contains messages, which are English if the book's language has no catalog. */
export const inFixedWords = { lang: fixedWords.lang, dir: fixedWords.dir };

/**
 * Returns the message for key with its placeholders replaced by values. values.n selects the plural form.
 * @param {string} key
 * @param {Record<string, string | number | null>} [values]
 */
export function say(key, values = {}) {
  const forms = fixedWords.phrases[key];
  const category = "n" in values ? new Intl.PluralRules(fixedWords.lang).select(Number(values.n)) : "other";
  return (forms[category] ?? forms.other).replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/**
 * Wraps text in a left-to-right isolate if the messages are right-to-left.
 * @param {string | null} text
 */
export function isolateLeftToRight(text) {
  return fixedWords.dir === "rtl" ? `\u2066${text}\u2069` : text;
}
