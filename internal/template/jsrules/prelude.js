// @ts-check

/**
 * Runs before the author's module, and returns helpers for the Go side.
 * @param {(message: string) => never} rejectCall fails the current call, even if the rule catches the exception
 */
(rejectCall) => {
  const global = /** @type {Record<string, any>} */ (globalThis);
  const { Map, Set } = globalThis;

  // goja's implementations ignore the locale, and so would differ from a browser's.
  Number.prototype.toLocaleString = BigInt.prototype.toLocaleString = () =>
    rejectCall('toLocaleString is not available; return the number, and print it with "number"');
  for (const name of /** @type {const} */ (["toLocaleString", "toLocaleDateString", "toLocaleTimeString"])) {
    Date.prototype[name] = () => rejectCall(`${name} is not available; build the string from the date's UTC fields`);
  }

  // Local time is UTC, so that a result does not depend on the computer's time zone.
  for (const name of Object.getOwnPropertyNames(Date.prototype).filter((name) => /^[gs]etUTC/.test(name))) {
    Reflect.set(Date.prototype, name.replace("UTC", ""), Reflect.get(Date.prototype, name));
  }
  const { parse } = Date;
  const { getTimezoneOffset, toUTCString } = Date.prototype;
  Date.prototype.getTimezoneOffset = () => 0;
  Date.prototype.toString = function () {
    const [weekday, day, month, year, time] = toUTCString.call(this).split(/,? /);
    return time ? `${weekday} ${month} ${day} ${year} ${time} GMT+0000 (Coordinated Universal Time)` : "Invalid Date";
  };
  Date.prototype.toDateString = function () { return this.toString().replace(/ \d\d:.*/, ""); };
  Date.prototype.toTimeString = function () { return this.toString().replace(/.*? (?=\d\d:)/, ""); };
  Date.parse = (text) => {
    const time = parse(text);
    const isAbsolute = /^[-+]?\d{4,6}(-\d\d){0,2}$|Z$|GMT|UTC|:\d\d(\.\d+)? ?[-+]\d\d/.test(text);
    return isAbsolute ? time : time - getTimezoneOffset.call(new Date(time)) * 60000;
  };
  const LocalDate = Date;
  global.Date = Date.prototype.constructor = function Date(/** @type {unknown[]} */ ...args) {
    if (!new.target) return LocalDate();
    if (args.length > 1) args = [Reflect.apply(LocalDate.UTC, null, args)];
    return Reflect.construct(LocalDate, typeof args[0] === "string" ? [LocalDate.parse(args[0])] : args, new.target);
  };
  Object.setPrototypeOf(Date, LocalDate).prototype = LocalDate.prototype;

  const { localeCompare } = String.prototype;
  /** @param {string} other @param {unknown} [locale] @param {unknown} [options] */
  String.prototype.localeCompare = function (other, locale = "en", options = undefined) {
    if (options === undefined && /^en\b/.test(String(locale))) return localeCompare.call(this, other);
    return rejectCall("localeCompare knows only the order of English, with no options; compare the strings yourself");
  };

  global.console = new Proxy({}, { get: () => () => {} });

  /** @param {any} value @param {Map<object, object>} copies @returns {any} */
  const clone = (value, copies) => {
    if (typeof value === "function") throw new TypeError("a function cannot be cloned");
    if (typeof value !== "object" || value === null) return value;
    if (copies.has(value)) return copies.get(value);
    if (value instanceof Date || value instanceof RegExp || ArrayBuffer.isView(value)) {
      return Reflect.construct(value.constructor, [value]);
    }
    /** @type {any} */
    const copy = value instanceof Map ? new Map() : value instanceof Set ? new Set() : Array.isArray(value) ? [] : {};
    copies.set(value, copy);
    if (value instanceof Map) value.forEach((item, key) => copy.set(clone(key, copies), clone(item, copies)));
    else if (value instanceof Set) value.forEach((item) => copy.add(clone(item, copies)));
    else for (const key of Object.keys(value)) copy[key] = clone(value[key], copies);
    return copy;
  };
  global.structuredClone = (/** @type {unknown} */ value) => clone(value, new Map());

  return {
    /** @param {object} value */
    isMap: (value) => value instanceof Map,
    /** @param {object} value an iterable that reading does not consume */
    isReiterable: (value) => Array.isArray(value) || value instanceof Set || ArrayBuffer.isView(value),
    /**
     * Returns a function that wraps an object in a proxy.
     * @param {() => void} onWrite called before each modification of a wrapped object
     */
    newWriteDetector(onWrite) {
      // An assignment reaches the defineProperty trap.
      const handler = Object.create(null);
      for (const trap of ["defineProperty", "deleteProperty", "setPrototypeOf", "preventExtensions"]) {
        handler[trap] = (/** @type {unknown[]} */ ...args) => (onWrite(), Reflect.get(Reflect, trap)(...args));
      }
      return (/** @type {object} */ target) => new Proxy(target, handler);
    },
    mapHas: Map.prototype.has,
    mapEntries: Map.prototype.entries,
    mapGet: Map.prototype.get,
    sourceText: Function.prototype.toString,
  };
};
