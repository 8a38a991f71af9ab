// @ts-check

/**
 * Returns what the code of a mutated module calls.
 * @param {(id: number) => boolean} isActive reports whether id is the active mutant
 */
(isActive) => {
  /** @type {Record<string, (a: any, b: any) => unknown>} */
  const operators = {
    "+": (a, b) => a + b,
    "-": (a, b) => a - b,
    "*": (a, b) => a * b,
    "/": (a, b) => a / b,
    "%": (a, b) => a % b,
    "<": (a, b) => a < b,
    "<=": (a, b) => a <= b,
    ">": (a, b) => a > b,
    ">=": (a, b) => a >= b,
    "==": (a, b) => a == b,
    "!=": (a, b) => a != b,
    "===": (a, b) => a === b,
    "!==": (a, b) => a !== b,
  };
  return {
    isActive,
    multiply: operators["*"],
    /** @param {number} id @param {unknown} a @param {unknown} b @param {string} from @param {string} to */
    applyOperator: (id, a, b, from, to) => operators[isActive(id) ? to : from](a, b),
    /** @param {number} id @param {unknown} value */
    testCondition: (id, value) => !isActive(id) && value,
    /** @type {unknown} the left operand of the last call of shortCircuits */
    leftOperand: undefined,
    /**
     * Reports whether the left operand of && or || is the result.
     * @param {number} id @param {unknown} left @param {string} operator
     */
    shortCircuits(id, left, operator) {
      this.leftOperand = left;
      return Boolean(left) === ((operator === "||") !== isActive(id));
    },
  };
};
