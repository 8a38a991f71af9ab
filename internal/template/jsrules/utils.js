// @ts-check

/** Returns the pure helpers of foundry.utils, which follow Foundry's documentation. */
() => {
  /** @typedef {Record<string, any>} Fields */

  /** @param {any} value */
  function getType(value) {
    if (value === null) return "null";
    if (typeof value !== "object") return typeof value;
    if (!value.constructor || value.constructor.name === "Object") return "Object";
    return [Array, Set, Map, Promise, Error].find((type) => value instanceof type)?.name ?? "Unknown";
  }

  /** @param {unknown} value */
  const isPlain = (value) => getType(value) === "Object";

  /** @param {any} value */
  function isEmpty(value) {
    if (Array.isArray(value)) return value.length === 0;
    if (value instanceof Set || value instanceof Map) return value.size === 0;
    return isPlain(value) ? Object.keys(value).length === 0 : value === undefined || value === null;
  }

  /**
   * Maps each entry of object to any number of new entries.
   * @param {Fields} object @param {(key: string, item: any) => any[][]} mapEntry @returns {Fields}
   */
  const flatMapEntries = (object, mapEntry) =>
    Object.fromEntries(Object.entries(object).flatMap(([key, item]) => mapEntry(key, item)));

  /** @param {any} value @returns {any} */
  function deepClone(value) {
    if (Array.isArray(value)) return value.map(deepClone);
    return isPlain(value) ? flatMapEntries(value, (key, item) => [[key, deepClone(item)]]) : value;
  }

  /** @param {any} value @returns {any} */
  function deepFreeze(value) {
    if (!Array.isArray(value) && !isPlain(value)) return value;
    Object.values(value).forEach(deepFreeze);
    return Object.freeze(value);
  }

  /** @param {any} object @param {string} path @returns {[Fields, string]} the owner of path's last key, and that key */
  function resolvePath(object, path) {
    if (!path || path in Object(object)) return [path ? object : {}, path];
    const keys = path.split(".");
    const last = keys.pop() ?? "";
    const owner = keys.reduce((inner, key) => inner?.[key], object);
    return [Object(owner) === owner ? owner : {}, last];
  }

  /** @param {Fields} object @param {string} path @param {unknown} value */
  function setProperty(object, path, value) {
    const keys = path.split(".");
    const last = keys.pop() ?? "";
    const owner = keys.reduce((inner, key) => (inner[key] ??= {}), object);
    const changed = !(last in owner) || owner[last] !== value;
    owner[last] = value;
    return changed;
  }

  /** @param {any} value @returns {any} */
  function expandObject(value) {
    if (Array.isArray(value)) return value.map(expandObject);
    if (!isPlain(value)) return value;
    const expanded = {};
    for (const [path, item] of Object.entries(value)) setProperty(expanded, path, expandObject(item));
    return expanded;
  }

  /** @param {Fields} object @returns {Fields} */
  const flattenObject = (object) =>
    flatMapEntries(object, (key, item) =>
      isPlain(item) && !isEmpty(item)
        ? Object.entries(flattenObject(item)).map(([path, leaf]) => [`${key}.${path}`, leaf])
        : [[key, item]],
    );

  /** @param {Fields} original @param {Fields} other @param {Fields} options @returns {Fields} */
  function merge(original, other, options) {
    const { insertKeys = true, insertValues = true, overwrite = true, recursive = true } = options;
    const { performDeletions = false } = options;
    for (const [key, item] of Object.entries(other)) {
      if (performDeletions && key.startsWith("-=")) delete original[key.slice(2)];
      else if (!Object.hasOwn(original, key)) {
        if (insertKeys) original[key] = isPlain(item) ? merge({}, item, { performDeletions }) : item;
      } else if (recursive && isPlain(item) && isPlain(original[key])) {
        merge(original[key], item, { ...options, insertKeys: insertValues });
      } else if (overwrite) original[key] = item;
    }
    return original;
  }

  /** @param {Fields} original @param {Fields} [other] @param {Fields} [options] */
  function mergeObject(original, other = {}, options = {}) {
    /** @param {Fields} object */
    const listDottedKeys = (object) => Object.keys(object).filter((key) => key.includes("."));
    const target = options.inplace === false ? deepClone(original) : original;
    for (const path of listDottedKeys(target)) {
      setProperty(target, path, target[path]);
      delete target[path];
    }
    return merge(target, listDottedKeys(other).length > 0 ? expandObject(other) : other, options);
  }

  /** @param {any} a @param {any} b @returns {boolean} */
  function objectsEqual(a, b) {
    if (!Array.isArray(a) && !isPlain(a)) return a === b;
    const keys = Object.keys(a);
    return getType(a) === getType(b) && keys.length === Object.keys(b).length &&
      keys.every((key) => objectsEqual(a[key], b[key]));
  }

  /** @param {Fields} original @param {Fields} other @param {{inner?: boolean}} [options] @returns {Fields} */
  const diffObject = (original, other, options = {}) =>
    flatMapEntries(other, (key, item) => {
      if ((options.inner && !(key in original)) || objectsEqual(item, original[key])) return [];
      if (!isPlain(item) || !isPlain(original[key])) return [[key, item]];
      const difference = diffObject(original[key], item, options);
      return isEmpty(difference) ? [] : [[key, difference]];
    });

  /** @param {Fields} source @param {Fields} template @returns {Fields} */
  const filterObject = (source, template) =>
    flatMapEntries(source, (key, item) => {
      if (!Object.hasOwn(template, key)) return [];
      return [[key, isPlain(item) && isPlain(template[key]) ? filterObject(item, template[key]) : item]];
    });

  /** @param {string | number} version @param {string | number} otherVersion */
  function isNewerVersion(version, otherVersion) {
    if (typeof version === "number" && typeof otherVersion === "number") return version > otherVersion;
    const others = String(otherVersion).split(".");
    for (const [i, part] of String(version).split(".").entries()) {
      if (i === others.length) return true;
      const [a, b] = Number.isNaN(Number(part) + Number(others[i]))
        ? [part, others[i]]
        : [Number(part), Number(others[i])];
      if (a !== b) return a > b;
    }
    return false;
  }

  /** A Map that iterates over its values, and has an array's query methods. */
  class Collection extends Map {
    [Symbol.iterator]() { return this.values(); }
    get contents() { return [...this.values()]; }
    /** @param {unknown} key */
    get(key, { strict = false } = {}) {
      if (strict && !this.has(key)) throw new Error(`the Collection has no key ${key}`);
      return super.get(key);
    }
    /** @param {string} name */
    getName(name, { strict = false } = {}) {
      const item = this.contents.find((item) => item.name === name);
      if (strict && !item) throw new Error(`the Collection has no item named ${name}`);
      return item;
    }
    toJSON() { return this.contents.map((item) => item?.toJSON?.() ?? item); }
  }
  for (const name of ["every", "filter", "find", "forEach", "map", "reduce", "some"]) {
    Object.defineProperty(Collection.prototype, name, {
      /** @this {Collection} @param {unknown[]} args */
      value(...args) { return Reflect.get(Array.prototype, name).apply(this.contents, args); },
      writable: true,
    });
  }

  return {
    Collection, deepClone, deepFreeze, diffObject, expandObject, filterObject, flattenObject, getType, isEmpty,
    isNewerVersion, mergeObject, objectsEqual, setProperty,
    /** @param {unknown} value */
    duplicate: (value) => JSON.parse(JSON.stringify(value)),
    /** @param {Fields} object @param {string} path */
    getProperty: (object, path) => Reflect.get(...resolvePath(object, path)),
    /** @param {Fields} object @param {string} path */
    hasProperty: (object, path) => Reflect.has(...resolvePath(object, path)),
    /** @param {Fields} object */
    invertObject: (object) => flatMapEntries(object, (key, item) => [[item, key]]),
    /** @param {unknown} child @param {Function} parent */
    isSubclass: (child, parent) => child === parent || Object.prototype.isPrototypeOf.call(parent, Object(child)),
    logCompatibilityWarning() {},
  };
};
