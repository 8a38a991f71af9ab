// The event handlers of a PDF's fields. The theme's lookup.js precedes this script, and form.d.ts declares the globals.

/**
 * @param {PDFForm} form
 * @param {number} index
 */
function getEnteredText(form, index) {
  var text = fieldNames[index] ? String(form.getField(fieldNames[index]).valueAsString) : "";
  return /\S/.test(text) && (fileSheet.fields[index].kind !== "tick" || text !== "Off") ? text : "";
}

/**
 * Computes the field at index. It stays blank while every input is blank, so that an empty sheet can be printed.
 * @param {PDFForm} form
 * @param {number} index
 */
function calculateField(form, index) {
  var getEntered = function (/** @type {number} */ i) { return getEnteredText(form, i); };
  var hasInput = fileSheet.fields.some(function (field, i) {
    return field.kind !== "computed" && getEntered(i) !== "";
  });
  var text = hasInput ? readSheet(fileSheet, getEntered)(index) : "";
  event.value = text.replace(/\u2212/g, "-"); // The viewer's standard font has no U+2212.
}

/** @param {number} index */
function validateField(index) {
  var field = fileSheet.fields[index], text = String(event.value);
  if (/\S/.test(text) && findValueIndex(fileSheet, field, text) < 0) {
    app.alert(String(field.range));
    event.rc = false;
  }
}
