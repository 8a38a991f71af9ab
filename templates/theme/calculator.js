// Rolls dice fields, resets calculators, and opens a calculator from a roll link.

import { createButton } from "./button.js";
import { announce, createElement, delegateEvent, formatNumber, onContent, queryAll } from "./dom.js";
import { getField, hasSheet, setEntry } from "./fields.js";
import { readDiceList, rollDice } from "./roll.js";
import { say } from "./words.js";

const diceFieldSelector = "[data-field-dice]";

/**
 * Rolls the dice of control, and enters the total.
 * @param {HTMLElement} control
 */
function rollField(control) {
  const { total } = rollDice(readDiceList().dice[control.dataset.fieldDice ?? ""]);
  setEntry(control, formatNumber(total));
  return total;
}

/**
 * Rolls controls, and announces the totals and the computed fields of calculator.
 * @param {HTMLElement[]} controls
 * @param {Element | null} calculator
 */
function rollFields(controls, calculator) {
  const totals = controls.map((control) => say("rolled", { what: formatNumber(rollField(control)) }));
  const outputs = calculator ? queryAll("output.field", calculator) : [];
  announce([...totals, ...outputs.map((output) => `${output.ariaLabel}: ${output.textContent}`)].join(". "));
}

/**
 * Returns the choice field that the roll link selects in, if it is on this page.
 * @param {HTMLElement} link
 */
function findLinkedChoice(link) {
  return queryAll(".calculator select.field").find((control) => getField(control).name === link.dataset.select);
}

/** @param {HTMLElement} link */
function followRollLink(link) {
  const choice = findLinkedChoice(link), calculator = choice?.closest(".calculator");
  if (!choice || !(calculator instanceof HTMLElement)) return;
  setEntry(choice, link.dataset.option ?? link.textContent);
  calculator.togglePopover(false);
  // With a source, the popover follows the link in the tab order.
  /** @type {(options: {source: HTMLElement}) => void} */ (calculator.showPopover).call(calculator, { source: link });
  rollFields(queryAll(diceFieldSelector, calculator), calculator);
}

/** @param {HTMLElement} calculator */
function addCalculatorButtons(calculator) {
  const buttons = createElement("p", { class: "calculator-tools" });
  if (calculator.querySelector(diceFieldSelector)) buttons.append(createButton("roll-calculator", say("roll")));
  buttons.append(createButton("reset-calculator", say("calculator_reset")));
  if (calculator.popover) buttons.append(createButton("close-calculator", say("close")));
  calculator.append(buttons);
}

onContent(() => {
  if (!hasSheet()) return;
  for (const element of queryAll(".calculator-tools, .roll-field")) element.remove();
  for (const link of queryAll(".roll-link")) {
    const calculator = findLinkedChoice(link)?.closest(".calculator");
    if (!calculator) continue;
    Object.assign(link, { role: "button", tabIndex: 0, title: say("roll") });
    calculator.setAttribute("popover", "auto");
  }
  queryAll(".calculator:has(:is(input, select).field)").forEach(addCalculatorButtons);
  for (const control of queryAll(`${diceFieldSelector}:not(.calculator *)`)) {
    const label = `${say("roll")} ${control.ariaLabel}`;
    control.after(createElement("button", { type: "button", class: "roll-field", "aria-label": label, title: label },
      "⚄"));
  }
});

delegateEvent("click", ".roll-link", followRollLink);
delegateEvent("click", ".roll-field", (button) => {
  const control = /** @type {HTMLElement} */ (button.previousElementSibling);
  rollFields([control], null);
  control.focus(); // The button is hidden once the field has a value.
});
delegateEvent("click", ".calculator-tools button", (button) => {
  const calculator = /** @type {HTMLElement} */ (button.closest(".calculator"));
  if (button.matches(".roll-calculator")) rollFields(queryAll(diceFieldSelector, calculator), calculator);
  else if (button.matches(".close-calculator")) calculator.hidePopover();
  else for (const control of queryAll(".field[data-entered]", calculator)) setEntry(control, "");
});
