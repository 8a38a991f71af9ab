// Normalizes text and queries for search, and finds words in the result.

/** The typed equivalents of letters and signs that Unicode does not decompose. */
const asciiSpellings = new Map(
  Object.entries({
    ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i", ς: "σ", "’": "'", "−": "-", "–": "-",
  }),
);
/** Accents, Hebrew and Arabic vowel points, and invisible characters. */
const ignoredMarks = /[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u00ad\u200b\u2060]/g;
/** Punctuation that a query may omit: the apostrophe of "don't", and the separator in "1,000" or "1.000". */
const optionalPunctuation =
  /(?<=\p{L})['’](?=(?:[stdm]|re|ll|ve)(?![\p{L}\p{N}]))|(?<=\d)[,.’\u00a0\u202f](?=\d{3}(?!\d))/giu;
const wordCharacter = /[\p{L}\p{N}]/u;
/** These scripts put no space between words, so a word may start anywhere. */
const unspacedScript =
  /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

/** @type {Map<string, string>} */
const foldedCharacters = new Map();

/** @param {string} character */
function foldCharacter(character) {
  let folded = foldedCharacters.get(character);
  if (folded === undefined) {
    const unaccented = character.normalize("NFKD").toLowerCase().replace(ignoredMarks, "").normalize("NFC");
    folded = asciiSpellings.get(unaccented) ?? unaccented;
    foldedCharacters.set(character, folded);
  }
  return folded;
}

/**
 * Returns text in lower case, without accents or optional punctuation.
 * @param {string} text
 */
export function foldText(text) {
  return text.replace(optionalPunctuation, "").replace(/[^\0-\x7f]/gu, foldCharacter).toLowerCase();
}

/**
 * Returns the offset in text of each offset in foldText(text), including its end. Folding changes lengths.
 * @param {string} text
 */
export function mapFoldedOffsets(text) {
  const dropped = new Set([...text.matchAll(optionalPunctuation)].map((match) => match.index));
  const sources = [];
  let offset = 0;
  for (const character of text) {
    const length = character < "\x80" ? 1 : foldCharacter(character).length;
    for (let n = dropped.has(offset) ? 0 : length; n > 0; n--) sources.push(offset);
    offset += character.length;
  }
  return [...sources, offset];
}

/**
 * Returns the words of folded text.
 * @param {string} folded
 * @returns {string[]}
 */
export function splitWords(folded) {
  return folded.match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? [];
}

/**
 * Reports whether a word may start or end just before an offset.
 * @param {string} text
 * @param {number} offset
 */
export function isWordEdge(text, offset) {
  const sides = [text.charAt(offset - 1), text.charAt(offset)];
  return sides.some((side) => !wordCharacter.test(side) || unspacedScript.test(side));
}

/**
 * Returns the offsets in folded text of the words that start with a prefix.
 * @param {string} folded
 * @param {string} prefix
 * @param {number} maxCount
 */
export function findPrefix(folded, prefix, maxCount) {
  const offsets = [];
  let offset = folded.indexOf(prefix);
  while (offset >= 0 && offsets.length < maxCount) {
    if (isWordEdge(folded, offset)) offsets.push(offset);
    offset = folded.indexOf(prefix, offset + prefix.length);
  }
  return offsets;
}
