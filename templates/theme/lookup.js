// Evaluates a sheet's lookup tables. The PDF runs this too, so it uses only ES5.

/**
 * @typedef {object} SheetField
 * @property {string} [name]
 * @property {"text" | "number" | "choice" | "tick" | "computed"} kind
 * @property {number} list The index of the list of its values.
 * @property {number} [table] The index of the table that gives its value while it is blank.
 * @property {number[]} [from] The indexes of its inputs. In a table, the last varies fastest.
 * @property {string} [range] The error message for a number outside its range.
 * @property {Aggregate} [aggregate] Replaces table.
 *
 * @typedef {{kind: "sum" | "select", tables: number[], offset: number}} Aggregate See doc.Aggregate.
 * @typedef {{fields: SheetField[], lists: string[][], tables: number[][]}} Sheet
 */

/** Negative value indexes: the rule rejects its inputs; an input is blank; an input is outside its range. */
var REJECTED = -1, BLANK = -2, INVALID = -3;

/**
 * Returns the index of text among the values of field, or INVALID.
 * @param {Sheet} sheet
 * @param {SheetField} field
 * @param {string} text
 */
export function findValueIndex(sheet, field, text) {
  if (field.kind === "tick") return text ? 1 : 0;
  if (field.kind === "number") {
    var digits = text.replace(/^\s+|\s+$/g, "").replace(/^[\u2212\u2013]/, "-");
    text = /^[-+]?\d+$/.test(digits) ? String(Number(digits)).replace("-", "\u2212") : "";
  }
  var index = sheet.lists[field.list].indexOf(text);
  return index < 0 ? INVALID : index;
}

/**
 * Returns a function from a field's index to its computed text, which for an editable field is its default.
 * @param {Sheet} sheet
 * @param {(index: number) => string} getEntry Returns the text that the reader entered in a field.
 */
export function readSheet(sheet, getEntry) {
  /** @type {number[]} */
  var valueIndexes = [];

  /**
   * @param {Aggregate} aggregate
   * @param {number[]} inputs
   */
  function computeAggregate(aggregate, inputs) {
    var index, sum = aggregate.offset, error = 0;
    if (aggregate.kind === "select") {
      var selected = resolveField(inputs[0]);
      index = selected < 0 ? selected : resolveField(inputs[selected + 1]);
      return index < 0 ? index : sheet.tables[aggregate.tables[selected]][index];
    }
    for (var i = 0; i < inputs.length; i++) {
      index = resolveField(inputs[i]);
      if (index >= 0) sum += sheet.tables[aggregate.tables[i]][index];
      else if (index !== BLANK) error = Math.min(error, index);
    }
    return error || sum;
  }

  /** @param {SheetField} field */
  function computeField(field) {
    var inputs = field.from || [], row = 0, error = 0;
    if (field.aggregate) return computeAggregate(field.aggregate, inputs);
    if (field.table === undefined) return BLANK;
    for (var i = 0; i < inputs.length; i++) {
      var index = resolveField(inputs[i]);
      error = Math.min(error, index);
      row = row * sheet.lists[sheet.fields[inputs[i]].list].length + index;
    }
    return error || sheet.tables[field.table][row];
  }

  /**
   * Returns the index of the value of the field at fieldIndex: the entered one, or else the computed one.
   * @param {number} fieldIndex
   * @returns {number}
   */
  function resolveField(fieldIndex) {
    if (valueIndexes[fieldIndex] === undefined) {
      var field = sheet.fields[fieldIndex], text = field.kind === "computed" ? "" : getEntry(fieldIndex);
      var isEntered = /\S/.test(text) || field.kind === "tick";
      valueIndexes[fieldIndex] = isEntered ? findValueIndex(sheet, field, text) : computeField(field);
    }
    return valueIndexes[fieldIndex];
  }

  return function (/** @type {number} */ fieldIndex) {
    var field = sheet.fields[fieldIndex], index = computeField(field);
    return index >= 0 ? sheet.lists[field.list][index] : index === REJECTED ? "\u2013" : "";
  };
}
