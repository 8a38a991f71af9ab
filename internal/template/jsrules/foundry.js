// @ts-check

/**
 * @typedef {object} Host
 * @property {(stub: object) => never} rejectStubUse fails the current call, even if the rule catches the exception
 * @property {(stub: object, name: string, parent?: object) => void} registerStub
 * @property {(value: object) => boolean} isStub
 * @property {(global: string) => boolean} isTested whether the module tests that the global exists
 * @property {string[]} stubNames the globals that need a stub
 * @property {() => Record<string, Function>} loadUtils
 * @property {(utils: Record<string, Function>) => Record<string, Record<string, Function>>} loadDataModels
 * @property {boolean} hasLabels
 * @property {(key: string) => string | null} getLabel
 * @property {boolean} hasSettings whether book.toml has a [settings] table
 * @property {(id: string) => string | null} getBookSetting returns its value in book.toml, as JSON
 * @property {(id: string) => string | null} getHookDefault returns the default that a startup hook registers, as JSON
 * @property {(id: string) => void} checkSettingSpelling fails the call if book.toml has a misspelling of id
 * @property {boolean} collectsSettings whether this engine exists only to run the startup hooks
 */

/**
 * Runs before the author's module, and installs the parts of Foundry that are available.
 * @param {Host} host
 */
(host) => {
  const global = /** @type {Record<PropertyKey, any>} */ (globalThis);
  let isLoading = true;
  /** @type {Set<object>} the stubs to which a property has been assigned, at any depth */
  const assignedStubs = new Set();

  /**
   * While the module loads, a stub can be called, extended and read, to no effect. It never yields a number, a string
   * or a list, except for the properties that have been assigned to it.
   * @param {string} name
   * @param {object} [options]
   * @param {object[]} [options.ancestors] the stubs that this one was read from, nearest first
   * @param {boolean} [options.isInherited] is set for a static field of a base class, which spreads as empty, as in
   *   `static PARTS = { ...super.PARTS, tabs }`
   * @param {(key: string) => unknown} [options.getImplemented] returns a property that works, or a falsy value
   * @returns {object}
   */
  const createStub = (name, { ancestors = [], isInherited = false, getImplemented } = {}) => {
    /** @type {Map<PropertyKey, unknown>} */
    const assigned = new Map();
    /** @type {Map<string, object>} */
    const children = new Map();
    const reject = () => host.rejectStubUse(stub);
    const call = () => (isLoading ? createStub(`${name}()`, { ancestors: [stub] }) : reject());
    /** @type {object} */
    const stub = new Proxy(function () {}, {
      get(target, key, receiver) {
        if (key === "prototype") return target.prototype;
        if (assigned.has(key)) return assigned.get(key);
        if (typeof key === "symbol") {
          if (isLoading && isInherited && key === Symbol.iterator) return () => [].values();
          return !isLoading || key === Symbol.toPrimitive || key === Symbol.iterator ? reject() : undefined;
        }
        const implemented = getImplemented?.(key);
        if (implemented) return implemented;
        const isSubclass = receiver !== stub && typeof receiver === "function";
        const options = { ancestors: [stub, ...ancestors], isInherited: isInherited || isSubclass };
        const child = (receiver === stub && children.get(key)) || createStub(`${name}.${key}`, options);
        if (receiver === stub) children.set(key, child);
        if (isLoading || assignedStubs.has(child)) return child;
        return host.rejectStubUse(getImplemented || assignedStubs.has(stub) ? child : stub);
      },
      set(target, key, value, receiver) {
        // A class that extends a stub keeps its own static fields.
        if (receiver !== stub) return Reflect.set(target, key, value, receiver);
        if (!isLoading) reject();
        assigned.set(key, value);
        for (const owner of [stub, ...ancestors]) assignedStubs.add(owner);
        return true;
      },
      has: (_, key) => assigned.has(key) || reject(),
      ownKeys: (target) => (isLoading && isInherited ? Reflect.ownKeys(target) : reject()),
      apply: call,
      construct: call,
    });
    host.registerStub(stub, name, ancestors[0]);
    return stub;
  };

  /** @param {unknown} value */
  const isStub = (value) => typeof value === "function" && host.isStub(value);

  /**
   * Returns a stub whose implemented properties are those of the object that getMembers returns.
   * @param {string} name @param {() => Record<string, unknown>} getMembers
   */
  const createNamespace = (name, getMembers) =>
    createStub(name, { getImplemented: (key) => Object.hasOwn(getMembers(), key) && getMembers()[key] });

  /** @template T @param {() => T} compute @returns {() => T} */
  const memoize = (compute) => {
    /** @type {T | undefined} */
    let result;
    return () => (result ??= compute());
  };

  const getPureUtils = memoize(host.loadUtils);
  const getDataModels = memoize(() => host.loadDataModels(getPureUtils()));
  // A helper that is given a stub returns that stub.
  const getUtils = memoize(() => Object.fromEntries(Object.entries(getPureUtils()).map(([name, helper]) => [
    name,
    name === "Collection" ? helper : (/** @type {any[]} */ ...args) => {
      const stub = args.find(isStub);
      // The first argument would have been modified in place, so the call must fail.
      if (stub && stub === args[1] && name === "mergeObject" && !isStub(args[0])) host.rejectStubUse(stub);
      return name === "setProperty" || !stub ? helper(...args) : stub;
    },
  ])));

  /**
   * Copies a property of data to newPath, unless that already exists.
   * @param {object} data @param {string} oldPath @param {string} newPath @param {(data: object) => unknown} [convert]
   */
  const migrateProperty = (data, oldPath, newPath, convert) => {
    const { getProperty, hasProperty, setProperty } = getPureUtils();
    if (hasProperty(data, newPath) || !hasProperty(data, oldPath)) return false;
    return setProperty(data, newPath, convert ? convert(data) : getProperty(data, oldPath));
  };

  /** @type {Record<string, object>} */
  const globalStubs = {};
  for (const name of host.stubNames) global[name] = globalStubs[name] = createStub(name);

  if (!host.isTested("foundry") || globalStubs.foundry) {
    const fields = createNamespace("foundry.data.fields", () => getDataModels().fields);
    const Document = createNamespace("foundry.abstract.Document", () => ({ _addDataFieldMigration: migrateProperty }));
    const namespaces = {
      // A schema names document classes, which it does not use.
      documents: createStub("foundry.documents", { getImplemented: (key) => createStub(`foundry.documents.${key}`) }),
      utils: createNamespace("foundry.utils", getUtils),
      abstract: createNamespace("foundry.abstract", () => ({ ...getDataModels().abstract, Document })),
      data: createNamespace("foundry.data", () => ({ fields })),
    };
    global.foundry = createNamespace("foundry", () => namespaces);
    if (globalStubs.Collection) global.Collection = getPureUtils().Collection;
    // Before version 12 these were globals too.
    for (const name of [
      "deepClone", "duplicate", "expandObject", "flattenObject", "getProperty", "hasProperty", "mergeObject",
      "setProperty",
    ]) {
      if (!host.isTested(name)) {
        global[name] = (/** @type {unknown[]} */ ...args) => global.foundry.utils[name](...args);
      }
    }
  }

  /** @param {object} owner @param {string} name @param {Function} value */
  const addMethod = (owner, name, value) =>
    Object.defineProperty(owner, name, { value, writable: true, configurable: true });
  /** @param {number} n @param {number} minimum @param {number} maximum */
  const clamp = (n, minimum, maximum) => Math.min(maximum, Math.max(n, minimum));
  addMethod(Math, "clamp", clamp);
  addMethod(Math, "clamped", clamp);
  addMethod(Array, "fromRange", (/** @type {number} */ length, first = 0) =>
    Array.from({ length }, (_, i) => first + i));
  addMethod(Number, "isNumeric", (/** @type {unknown} */ n) =>
    !Array.isArray(n) && n !== null && n !== "" && !Number.isNaN(Number(n)));
  addMethod(String.prototype, "capitalize", /** @this {string} */ function () {
    return this.charAt(0).toUpperCase() + this.slice(1);
  });
  addMethod(String.prototype, "titleCase", /** @this {string} */ function () {
    return this.toLowerCase().replace(/(?:^| )./gu, (initial) => initial.toUpperCase());
  });
  addMethod(Array.prototype, "filterJoin", /** @this {unknown[]} @param {string} separator */ function (separator) {
    return this.filter(Boolean).join(separator);
  });

  const i18n = {
    /** @param {string} key */
    has: (key) => host.getLabel(`${key}`) !== null,
    /** @param {string} key */
    localize: (key) => host.getLabel(`${key}`) ?? key,
    /** @param {string} key @param {Record<string, unknown>} [fields] @returns {string} */
    format: (key, fields = {}) => i18n.localize(key).replace(/{([^{}]+)}/g, (_, name) => `${fields[name]}`),
  };

  /** @type {Map<string, unknown>} */
  const settingDefaults = new Map();
  /** @type {Map<string, any>} */
  const settingTypes = new Map();
  const settings = {
    /** @param {string} namespace @param {string} key @param {{default?: unknown, type?: any}} config */
    register(namespace, key, { default: value, type }) {
      if (value === undefined && typeof type === "object") value = type?.getInitialValue?.({});
      settingTypes.set(`${namespace}.${key}`, type);
      if (value !== undefined) settingDefaults.set(`${namespace}.${key}`, value);
    },
    registerMenu() {},
    /** @param {string} namespace @param {string} key */
    get(namespace, key) {
      const id = `${namespace}.${key}`;
      let json = host.getBookSetting(id);
      if (json === null) host.checkSettingSpelling(id);
      if (!settingDefaults.has(id)) json ??= host.getHookDefault(id);
      const value = json === null ? settingDefaults.get(id) : JSON.parse(json);
      if (value === undefined) rejectGameMember(`game.settings.get(${JSON.stringify(id).replace(".", '", "')})`);
      const type = settingTypes.get(id);
      if (typeof type === "function" && !isStub(type) && type.defineSchema) return new type(value);
      return value !== null && (type === Number || type === String) ? type(value) : value;
    },
  };

  /**
   * A book that configures nothing of game may still catch this error, as it could outside Foundry.
   * @param {string} name
   */
  const rejectGameMember = (name) => {
    if (host.collectsSettings) return createStub(name);
    if (host.hasLabels || host.hasSettings) host.rejectStubUse(createStub(name));
    throw new ReferenceError(`${name} is not defined`);
  };

  if (host.hasLabels || host.hasSettings || host.collectsSettings || !host.isTested("game")) {
    /** @type {Record<PropertyKey, unknown>} */
    const members = Object.assign(Object.create(null), { settings: createNamespace("game.settings", () => settings) });
    if (host.hasLabels) {
      members.i18n = createNamespace("game.i18n", () => i18n);
      global._loc = i18n.format;
    }
    // The rest of game differs between worlds, so it has no value unless one is assigned.
    global.game = new Proxy(members, {
      get: (_, key) => (key in members ? members[key] : rejectGameMember(`game.${String(key)}`)),
    });
  }

  /** @type {Record<string, Function[]>} */
  const startupHooks = { init: [], i18nInit: [], setup: [] };
  if (host.collectsSettings) {
    global.Hooks = createStub("Hooks");
    global.Hooks.on = global.Hooks.once = (/** @type {string} */ name, /** @type {Function} */ callback) =>
      startupHooks[name]?.push(callback);
  }

  /**
   * Replaces everything that is reachable from value with stub, so that no alias can read an outdated value.
   * @param {any} value @param {object} stub @param {Set<unknown>} visited
   */
  const invalidateContents = (value, stub, visited) => {
    if (Object(value) !== value || isStub(value) || visited.has(value)) return;
    visited.add(value);
    if (value instanceof Map || value instanceof Set) value.forEach((item) => invalidateContents(item, stub, visited));
    for (const key of Object.keys(value)) {
      const property = Object.getOwnPropertyDescriptor(value, key);
      if (!property || !("value" in property) || typeof property.value === "function") continue;
      invalidateContents(property.value, stub, visited);
      Reflect.set(value, key, stub);
    }
    if (typeof value !== "function") Reflect.setPrototypeOf(value, stub);
  };

  return {
    createStub,
    /**
     * Invalidates the property path of root after an error. Unless isAssigned, only its contents may have changed.
     * @param {any} root @param {string[]} path @param {boolean} isAssigned @param {object} stub
     */
    invalidate(root, path, isAssigned, stub) {
      const owner = path.slice(0, -1).reduce((object, key) => object?.[key], root);
      const key = path[path.length - 1];
      if (isAssigned) return Reflect.set(owner, key, stub);
      const value = owner[key];
      const isReplaceable = typeof value === "object" && value !== null && Object.isExtensible(value);
      invalidateContents(value, stub, new Set());
      return isReplaceable && Reflect.set(owner, key, stub);
    },
    /** Returns the callbacks of the startup hooks, in the order in which Foundry calls them. */
    listStartupHooks: () => Object.values(startupHooks).flat(),
    /** @param {string} id */
    serializeSettingDefault: (id) => JSON.stringify(settingDefaults.get(id), (_, v) => (isStub(v) ? `${v}` : v)),
    listSettings: () => [...settingTypes.keys()],
    /**
     * Computes the derived data of a data model, as its document would.
     * @param {any} instance
     */
    prepareInstance(instance) {
      if (!instance[Symbol.for("foundry.DataModel")]) return;
      instance.prepareBaseData?.();
      instance.prepareDerivedData?.();
    },
    finishLoading() {
      isLoading = false;
      for (const [name, stub] of Object.entries(globalStubs)) {
        if (global[name] === stub && !assignedStubs.has(stub)) delete global[name];
      }
    },
  };
};
