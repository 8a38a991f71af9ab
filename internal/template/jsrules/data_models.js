// @ts-check

/**
 * Returns foundry.abstract's data models and the common foundry.data.fields, which follow Foundry's API documentation.
 * @param {Record<string, Function>} utils foundry.utils
 */
({ deepClone, expandObject, getType, mergeObject }) => {
  /** @typedef {Record<string, any>} Data */

  /** @param {any} value @returns {any} */
  const toPlainData = (value) => (value instanceof DataModel ? value.toObject() : value);

  class DataField {
    /** @param {Data} [options] @param {Data} [context] */
    constructor(options = {}, { name, parent } = {}) {
      this.name = name;
      this.parent = parent;
      this.options = options;
      const defaults = /** @type {typeof DataField} */ (this.constructor)._defaults;
      for (const key of Object.keys(defaults)) Reflect.set(this, key, key in options ? options[key] : defaults[key]);
    }

    /** @returns {Data} */
    static get _defaults() {
      return { required: false, nullable: false, initial: undefined, readonly: false, label: "", hint: "" };
    }

    /** The options, with their defaults. Subclasses read them as properties of the field. @returns {Data} */
    get _config() { return this; }

    /** @returns {string} */
    get fieldPath() { return [this.parent?.fieldPath, this.name].filter(Boolean).join("."); }

    /** @param {Data} [data] @returns {any} */
    getInitialValue(data) {
      const { initial, required, nullable } = this._config;
      if (initial !== undefined) return typeof initial === "function" ? initial.call(this, data) : deepClone(initial);
      if (!required) return undefined;
      return nullable ? null : this._getEmptyValue();
    }

    /** @returns {any} */
    _getEmptyValue() { return undefined; }

    /** @param {any} value @param {Data} [options] @returns {any} */
    clean(value, options = {}) {
      if (value === null && this._config.nullable) return null;
      if (value === null || value === undefined) return this.getInitialValue(options.source);
      return this._cleanType(this._cast(value), options);
    }

    /** @param {any} value @returns {any} */
    _cast(value) { return value; }

    /** @param {any} value @param {Data} [_options] @returns {any} */
    _cleanType(value, _options) { return value; }

    /** Throws if value is invalid. @param {any} value @param {Data} [options] */
    validate(value, options = {}) {
      const { required, nullable, blank, choices } = this._config;
      if (value === "" && blank) return;
      if (value === undefined || value === null) {
        this._expect(value === null ? nullable : !required, `may not be ${value}`);
        return;
      }
      if (choices && value !== "") {
        const listed = typeof choices === "function" ? choices() : choices;
        const allowed = Array.isArray(listed) ? listed : Object.keys(listed);
        this._expect(allowed.map(String).includes(String(value)), `must be one of ${allowed.join(", ")}, not ${value}`);
      }
      const isValid = this._validateType(value, options) !== false && this.options.validate?.(value, options) !== false;
      this._expect(isValid, this.options.validationError ?? `cannot be ${value}`);
    }

    /** @param {unknown} condition @param {string} requirement */
    _expect(condition, requirement) {
      if (!condition) throw new TypeError(`the field ${this.fieldPath} ${requirement}`);
    }

    /** @param {any} _value @param {Data} [_options] @returns {any} */
    _validateType(_value, _options) {}

    /** @param {any} value @param {any} [_model] @param {Data} [_options] @returns {any} */
    initialize(value, _model, _options) { return value; }

    /** @param {any} value @returns {any} */
    toObject(value) { return value; }
  }

  class BooleanField extends DataField {
    static get _defaults() { return { ...super._defaults, required: true, initial: false }; }

    /** @param {any} value */
    _cast(value) { return typeof value === "string" ? value === "true" : typeof value !== "object" && Boolean(value); }
  }

  class NumberField extends DataField {
    /** @param {Data} [options] @param {Data} [context] */
    constructor(options = {}, context) {
      super(options, context);
      if (options.choices) this._config.nullable = options.nullable ?? false;
    }

    /** @returns {Data} */
    static get _defaults() {
      const limits = { min: undefined, max: undefined, step: undefined, integer: false, positive: false };
      return { ...super._defaults, nullable: true, choices: undefined, ...limits };
    }

    /** @param {any} value */
    _cast(value) { return value === "" && this._config.nullable ? null : Number(value); }

    /** @param {any} value */
    _cleanType(value) {
      if (value === null) return value;
      const { integer, step, min = -Infinity, max = Infinity } = this._config;
      if (integer) value = Math.round(value);
      const base = Number.isFinite(min) ? min : 0;
      if (step) value = Number((base + Math.round((value - base) / step) * step).toPrecision(12));
      return Math.min(Math.max(value, min ?? -Infinity), max ?? Infinity);
    }

    /** @param {number} value */
    _validateType(value) {
      this._expect(Number.isFinite(value), "must be a number");
      this._expect(value > 0 || !this._config.positive, `must be positive, not ${value}`);
    }
  }

  class StringField extends DataField {
    /** @param {Data} [options] @param {Data} [context] */
    constructor(options = {}, context) {
      super(options, context);
      if (options.choices) this._config.blank = options.blank ?? false;
    }

    /** @returns {Data} */
    static get _defaults() { return { ...super._defaults, blank: true, trim: true, choices: undefined }; }

    _getEmptyValue() { return this._config.blank ? "" : undefined; }

    /** @param {any} value @param {Data} [options] */
    clean(value, options) {
      if (typeof value === "string" && this._config.trim) value = value.trim();
      return super.clean(value === "" && !this._config.blank ? undefined : value, options);
    }

    /** @param {any} value @returns {any} */
    _cast(value) { return String(value); }

    /** @param {string} value @param {Data} [_options] @returns {any} */
    _validateType(value, _options) { this._expect(value !== "" || this._config.blank, "may not be blank"); }
  }

  class ObjectField extends DataField {
    /** @returns {Data} */
    static get _defaults() { return { ...super._defaults, required: true }; }

    _getEmptyValue() { return {}; }

    /** @param {any} value */
    _cast(value) { return getType(toPlainData(value)) === "Object" ? toPlainData(value) : {}; }

    /** @param {any} value @param {any} [_model] @returns {any} */
    initialize(value, _model) { return deepClone(value); }

    /** @param {any} value */
    toObject(value) { return deepClone(value); }
  }

  /** @param {Data} object @param {(item: any, key: string) => unknown} transform @returns {Data} */
  const mapValues = (object, transform) =>
    object && Object.fromEntries(Object.entries(object).map(([key, item]) => [key, transform(item, key)]));

  /** @param {DataField} field @param {any} value @param {any} model */
  const initializeEagerly = (field, value, model) => {
    const initialized = field.initialize(value, model, {});
    return typeof initialized === "function" ? initialized.call(model) : initialized;
  };

  class TypedObjectField extends ObjectField {
    /** @param {DataField} element @param {Data} [options] @param {Data} [context] */
    constructor(element, options, context) {
      super(options, context);
      this.element = Object.assign(element, { parent: this });
    }

    /** @param {Data} value @param {Data} [options] */
    _cleanType(value, options) { return mapValues(value, (item) => this.element.clean(item, options)); }

    /** @param {Data} value */
    _validateType(value) { for (const item of Object.values(value)) this.element.validate(item); }

    /** @param {Data} value @param {any} model */
    initialize(value, model) { return mapValues(value, (item) => initializeEagerly(this.element, item, model)); }

    /** @param {Data} value */
    toObject(value) { return mapValues(value, (item) => this.element.toObject(item)); }
  }

  class SchemaField extends ObjectField {
    /** @param {Record<string, DataField>} fields @param {Data} [options] @param {Data} [context] */
    constructor(fields, options, context) {
      super(options, context);
      /** @type {Record<string, DataField>} */
      this.fields = {};
      this.extendFields(fields);
    }

    /** @param {Record<string, DataField>} fields */
    extendFields(fields) {
      for (const [name, field] of Object.entries(fields)) {
        this._expect(field instanceof DataField, `has the member ${name}, which is not a supported DataField`);
        this.fields[name] = Object.assign(field, { name, parent: this });
      }
    }

    keys() { return Object.keys(this.fields); }
    values() { return Object.values(this.fields); }
    entries() { return Object.entries(this.fields); }
    [Symbol.iterator]() { return this.values().values(); }
    /** @param {string} name */
    has(name) { return name in this.fields; }
    /** @param {string} name */
    get(name) { return this.fields[name]; }
    /** @param {string | string[]} path */
    getField(path) {
      const keys = Array.isArray(path) ? path : path.split(".");
      return keys.reduce((/** @type {any} */ field, key) => field?.fields?.[key] ?? field?.element, this);
    }

    /** @param {Data} [data] */
    getInitialValue(data) {
      const initial = super.getInitialValue(data);
      return initial && this._cleanType(initial, {});
    }

    /** @param {Data} value @param {Data} [options] */
    _cleanType(value, options = {}) {
      const fieldOptions = { ...options, source: options.source ?? value };
      return mapValues(this.fields, (field, name) => field.clean(value[name], fieldOptions));
    }

    /** @param {Data} value @param {Data} [options] */
    _validateType(value, options) { for (const [name, field] of this.entries()) field.validate(value[name], options); }

    /** @param {Data} value @param {any} model @returns {any} */
    initialize(value, model) {
      return value && mapValues(this.fields, (field, name) => initializeEagerly(field, value[name], model));
    }

    /** @param {Data} value */
    toObject(value) { return value && mapValues(this.fields, (field, name) => field.toObject(value[name])); }
  }

  class EmbeddedDataField extends SchemaField {
    /** @param {typeof DataModel} model @param {Data} [options] @param {Data} [context] */
    constructor(model, options, context) {
      super(model.defineSchema(), options, context);
      this.model = model;
    }

    /** @param {Data} value @param {Data} [options] */
    _cleanType(value, options) {
      return super._cleanType(this.model.migrateDataSafe(value), { ...options, source: value });
    }

    /** @param {Data} value @param {any} parent */
    initialize(value, parent) { return value && new this.model(value, { parent }); }
  }

  class ArrayField extends DataField {
    /** @param {DataField | typeof DataModel} element @param {Data} [options] @param {Data} [context] */
    constructor(element, options, context) {
      super(options, context);
      const field = typeof element === "function" ? new EmbeddedDataField(element) : element;
      this.element = Object.assign(field, { parent: this });
    }

    /** @returns {Data} */
    static get _defaults() { return { ...super._defaults, required: true, min: 0, max: Infinity }; }

    _getEmptyValue() { return /** @type {unknown[]} */ ([]); }

    /** @param {any} value */
    _cast(value) {
      if (Array.isArray(value) || value instanceof Set) return [...value];
      return getType(value) === "Object" ? Object.values(value) : [value];
    }

    /** @param {any[]} value @param {Data} [options] */
    _cleanType(value, options) { return value.map((item) => this.element.clean(item, options)); }

    /** @param {any[]} value @param {Data} [options] */
    _validateType(value, options) {
      const { min, max } = this._config;
      this._expect(!(value.length < min || value.length > max), `cannot have ${value.length} items`);
      for (const item of value) this.element.validate(item, options);
    }

    /** @param {any[]} value @param {any} model @returns {any} */
    initialize(value, model) { return value?.map((item) => initializeEagerly(this.element, item, model)) ?? value; }

    /** @param {Iterable<any>} value */
    toObject(value) { return value && [...value].map((item) => this.element.toObject(item)); }
  }

  class SetField extends ArrayField {
    /** @param {any[]} value @param {any} model */
    initialize(value, model) { return value && new Set(super.initialize(value, model)); }
  }

  /**
   * Returns a subclass of base that differs only in its default options.
   * @param {typeof DataField} base @param {Data} defaults
   */
  const withDefaults = (base, defaults) => class extends base {
    static get _defaults() { return { ...super._defaults, ...defaults }; }
  };
  const optionalString = { nullable: true, blank: false, initial: null };
  const requiredNumber = { required: true, nullable: false };

  /** @type {WeakMap<Function, SchemaField>} */
  const schemas = new WeakMap();

  class DataModel {
    /** @type {string[]} */
    static LOCALIZATION_PREFIXES = [];

    /** @param {any} [data] @param {Data} [options] */
    constructor(data = {}, { parent = null, ...options } = {}) {
      Object.defineProperty(this, "parent", { value: parent });
      Object.defineProperty(this, "_source", { value: this._initializeSource(data, options), writable: true });
      this._configure(options);
      this.validate();
      this._initialize(options);
    }

    /** @returns {Record<string, DataField>} */
    static defineSchema() { throw new TypeError(`${this.name} must implement defineSchema`); }

    static get schema() {
      const schema = schemas.get(this) ?? new SchemaField(this.defineSchema());
      schemas.set(this, schema);
      return schema;
    }

    /** @param {Data} [source] @param {Data} [options] */
    static cleanData(source = {}, options = {}) { return Object.assign(source, this.schema.clean(source, options)); }
    /** @param {Data} source */
    static migrateData(source) { return source; }
    /** Foundry ignores a migration that throws, which it may on partial data. @param {Data} source */
    static migrateDataSafe(source) {
      try {
        return this.migrateData(source) ?? source;
      } catch {
        return source;
      }
    }
    /** @param {Data} source @param {Data} [_options] */
    static shimData(source, _options) { return source; }
    /** @param {Data} _source */
    static validateJoint(_source) {}
    /** @param {Data} source @param {Data} [options] */
    static fromSource(source, options) { return new this(source, options); }

    get [Symbol.for("foundry.DataModel")]() { return true; }
    get _class() { return /** @type {typeof DataModel} */ (this.constructor); }
    get _data() { return /** @type {Data} */ (Reflect.get(this, "_source")); }
    get schema() { return this._class.schema; }

    /** @param {any} data @param {Data} [_options] */
    _initializeSource(data, _options) {
      const migrated = this._class.migrateDataSafe(deepClone(toPlainData(data)));
      return this._class.shimData(this._class.cleanData(migrated));
    }

    /** @param {Data} [_options] */
    _configure(_options) {}

    /** @param {Data} [options] */
    _initialize(options = {}) {
      for (const [name, field] of this.schema.entries()) {
        const value = field.initialize(this._data[name], this, options);
        const property = typeof value === "function" ? { get: value, set() {} } : { value, writable: true };
        Object.defineProperty(this, name, { ...property, enumerable: true, configurable: true });
      }
    }

    validate() {
      this.schema.validate(this._data);
      this._class.validateJoint(this._data);
      return true;
    }

    reset() { this._initialize(); }

    /** @param {Data} [changes] */
    updateSource(changes = {}) {
      Reflect.set(this, "_source", this._class.cleanData(mergeObject(this._data, expandObject(changes))));
      this.validate();
      this._initialize();
      return changes;
    }

    /** @param {Data} [changes] @param {Data} [options] */
    clone(changes = {}, options = {}) {
      const parent = Reflect.get(this, "parent");
      return new this._class(mergeObject(this.toObject(), changes), { parent, ...options });
    }

    /** @param {boolean} [source] whether to return the stored data instead of the prepared values @returns {Data} */
    toObject(source = true) { return this.schema.toObject(source ? this._data : this); }

    toJSON() { return this.toObject(); }
  }

  class TypeDataModel extends DataModel {
    prepareBaseData() {}
    prepareDerivedData() {}
  }

  return {
    abstract: { DataModel, TypeDataModel },
    fields: {
      ArrayField, BooleanField, DataField, EmbeddedDataField, NumberField, ObjectField, SchemaField, SetField,
      StringField, TypedObjectField,
      AlphaField: withDefaults(NumberField, { ...requiredNumber, initial: 1, min: 0, max: 1 }),
      AngleField: withDefaults(NumberField, { ...requiredNumber, initial: 0, min: 0, max: 360 }),
      AnyField: withDefaults(DataField, { nullable: true }),
      ColorField: withDefaults(StringField, optionalString),
      DocumentIdField: withDefaults(StringField, { ...optionalString, required: true }),
      DocumentUUIDField: withDefaults(StringField, { ...optionalString, required: true }),
      FilePathField: withDefaults(StringField, optionalString),
      HTMLField: withDefaults(StringField, { required: true }),
      IntegerSortField: withDefaults(NumberField, { ...requiredNumber, integer: true, initial: 0 }),
      JavaScriptField: withDefaults(StringField, { required: true }),
      ForeignDocumentField: class extends withDefaults(StringField, { ...optionalString, required: true }) {
        /** @param {unknown} _documentClass @param {Data} [options] @param {Data} [context] */
        constructor(_documentClass, options, context) { super(options, context); }
      },
    },
  };
};
