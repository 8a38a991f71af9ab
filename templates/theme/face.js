// Compares a die's face with a target.

/** @import { FaceTest } from "./odds.js" */

/**
 * @param {FaceTest | undefined} test
 * @param {number} face
 */
export function faceMatches(test, face) {
  const target = test?.target ?? 0;
  return test?.compare ? { ">=": face >= target, "<=": face <= target, "=": face === target }[test.compare] : false;
}
