// The rules of The Midnight Pantry. Templates call each export by its name.

/** What you roll to creep past the cat. */
export const sneakDice = "2d6";

const EMPTY_PAWED_TARGET = 5;
const MORSELS_FOR_EACH = 4;

/**
 * The least you must roll: it rises by one for every two ounces that you
 * carry, rounding up.
 * @param {number} ounces
 */
export function sneakTarget(ounces) {
  return EMPTY_PAWED_TARGET + Math.ceil(ounces / 2);
}

/**
 * Whether a roll gets you home unheard.
 * @param {number} roll
 * @param {number} ounces
 */
export function sneaks(roll, ounces) {
  return roll >= sneakTarget(ounces);
}

/**
 * How many morsels feed a band of mice.
 * @param {number} mice
 */
export function feast(mice) {
  return mice * MORSELS_FOR_EACH;
}

/** What you roll when the cat hears you. */
export const catDie = "d6";

export const catMoods = [
  { Low: 1, High: 3, Deed: "Dreams of sardines. Tiptoe home with your loot." },
  { Low: 4, High: 5, Deed: "Opens an eye. Drop your loot and run." },
  { Low: 6, High: 6, Deed: "Pounces! Hide in the teapot until dawn." },
];
