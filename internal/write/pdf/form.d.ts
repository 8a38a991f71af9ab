// The globals that form.go defines before form.js.
declare const readSheet: typeof import("../../../templates/theme/lookup.js").readSheet;
declare const findValueIndex: typeof import("../../../templates/theme/lookup.js").findValueIndex;
declare const fileSheet: import("../../../templates/theme/lookup.js").Sheet;
declare const fieldNames: string[];

// The part of a PDF viewer's script API that it uses.
interface PDFForm { getField(name: string): { valueAsString: string } }
declare const event: { value: string; rc: boolean };
declare const app: { alert(message: string): void };
