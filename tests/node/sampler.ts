// Seeded values that mostly fit a JSON Schema, or that miss it in one place. A validator has the last word.
import { createHash } from "node:crypto";
import RandExp from "randexp";

export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

export interface Manner {
  /** The chance that an optional property is given. */
  fullness: number;
  /** Whether one value is made wrong. */
  faulty?: boolean;
  /** Whether open objects get keys that they do not list. */
  extras?: boolean;
}

const DEEPEST = 7;
const WORDS = ["alpha", "София", 'say "hi"', "a/b c", "😀 ok", "x\ny"];
const ANYTHING: Json[] = ["word", 7, -2.5, true, ["a", 1], { key: "value" }, [], {}];
const FORMATS: Record<string, string> = {
  date: "2024-02-29",
  "date-time": "2024-02-29T12:30:00Z",
  email: "reader@example.com",
  uri: "https://example.com/a?b=c",
  uuid: "123e4567-e89b-42d3-a456-426614174000",
};

export function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

const list = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);
const map = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});
const number = (value: Json | undefined): number | undefined =>
  typeof value === "number" ? value : undefined;

export class Sampler {
  readonly #root: JsonObject;
  readonly #seed: string;
  #draws = 0;
  #manner: Manner = { fullness: 0 };
  /** For each value made so far, a way to make it wrong in its parent. */
  #faults: (() => void)[] = [];

  constructor(root: JsonObject, seed: string) {
    this.#root = root;
    this.#seed = seed;
  }

  sample(manner: Manner): Json {
    this.#manner = manner;
    this.#faults = [];
    const value = this.#value({ ...this.#root, type: "object" }, 0);
    if (manner.faulty && this.#faults.length > 0) this.#pick(this.#faults)();
    return value;
  }

  #random(): number {
    return (
      createHash("md5")
        .update(`${this.#seed} ${this.#draws++}`)
        .digest()
        .readUInt32BE() /
      2 ** 32
    );
  }

  #between(least: number, most: number): number {
    return least + Math.floor(this.#random() * (most - least + 1));
  }

  #pick<T>(choices: T[]): T {
    return choices[this.#between(0, choices.length - 1)] as T;
  }

  /** One schema with the keywords of its reference, its `allOf` and one branch of each union. */
  #flatten(schema: Json | undefined): JsonObject {
    const { $ref, allOf, anyOf, oneOf, ...own } = map(schema);
    const parts = [...list(allOf)];
    if (typeof $ref === "string") {
      const steps = $ref.split("/").slice(1);
      parts.push(steps.reduce<Json>((at, step) => (at as JsonObject | null)?.[step] ?? null, this.#root));
    }
    for (const branches of [list(anyOf), list(oneOf)]) {
      // A null would keep a faulty sample from being used.
      const solid = branches.filter((branch) => !this.#manner.faulty || map(branch).type !== "null");
      if (solid.length > 0) parts.push(this.#pick(solid));
    }
    let flat: JsonObject = own;
    for (const part of parts.map((part) => this.#flatten(part))) {
      const required = [...list(flat.required), ...list(part.required)];
      flat = Object.assign({}, part, flat, {
        required,
        properties: { ...map(flat.properties), ...map(part.properties) },
      });
    }
    return flat;
  }

  #value(schema: JsonObject, depth: number): Json {
    const flat = this.#flatten(schema);
    if (flat.const !== undefined) return flat.const;
    if (list(flat.enum).length > 0) return this.#pick(list(flat.enum));
    const implied = Object.keys(map(flat.properties)).length > 0 ? "object" : "any";
    const types = [flat.type ?? implied].flat().filter((type) => !this.#manner.faulty || type !== "null");
    switch (this.#pick(types)) {
      case "object":
        return this.#object(flat, depth);
      case "array":
        return this.#array(flat, depth);
      case "string":
        return this.#string(flat);
      case "integer":
        return this.#number(flat, 1);
      case "number":
        return this.#number(flat, 0.5);
      case "boolean":
        return this.#random() < 0.5;
      case "null":
        return null;
      default:
        return structuredClone(this.#pick(ANYTHING));
    }
  }

  /** Makes a value inside another, and notes how to put a wrong one in its place. */
  #child(schema: Json | undefined, depth: number, put: (value: Json) => void): void {
    const flat = this.#flatten(schema);
    put(this.#value(flat, depth + 1));
    this.#faults.push(() => put(this.#pick(ANYTHING)));
    for (const miss of nearMisses(flat)) this.#faults.push(() => put(miss));
  }

  #object(schema: JsonObject, depth: number): JsonObject {
    const object: JsonObject = {};
    const properties = map(schema.properties);
    const required = list(schema.required).map(String);
    for (const key of new Set([...Object.keys(properties), ...required])) {
      if (required.includes(key) || (depth < DEEPEST && this.#random() < this.#manner.fullness)) {
        this.#child(properties[key], depth, (value) => Object.assign(object, { [key]: value }));
      }
    }
    const isOpen = schema.additionalProperties !== false && this.#manner.extras !== false;
    if ((isOpen || isObject(schema.additionalProperties)) && depth < DEEPEST && this.#random() < 0.4) {
      this.#child(schema.additionalProperties, depth, (value) => Object.assign(object, { extra: value }));
    }
    this.#faults.push(() => Object.assign(object, { unlisted: "word" }));
    for (const key of required) this.#faults.push(() => delete object[key]);
    return object;
  }

  #array(schema: JsonObject, depth: number): Json[] {
    const tuple = list(schema.prefixItems ?? schema.items);
    const least = number(schema.minItems) ?? 0;
    const most = Math.min(number(schema.maxItems) ?? Infinity, depth < DEEPEST ? least + 2 : least);
    const items: Json[] = Array.from({ length: tuple.length || this.#between(least, most) }, () => null);
    for (const at of items.keys()) {
      this.#child(tuple[at] ?? schema.items, depth, (value) => items.splice(at, 1, value));
    }
    const limit = number(schema.maxItems);
    if (least > 0) this.#faults.push(() => items.splice(least - 1));
    if (limit !== undefined && limit < 500) {
      this.#faults.push(() => items.push(...Array(limit + 1 - items.length).fill(items[0] ?? "word")));
    }
    return items;
  }

  #string(schema: JsonObject): string {
    const formatted = FORMATS[String(schema.format)];
    if (formatted !== undefined) return formatted;
    if (typeof schema.pattern === "string") {
      const matches = new RandExp(schema.pattern);
      matches.max = 4;
      matches.randInt = (least: number, most: number): number => this.#between(least, most);
      return matches.gen();
    }
    const characters = [...this.#pick(WORDS).padEnd((number(schema.minLength) ?? 0) + 1, "я")];
    return characters.slice(0, number(schema.maxLength)).join("");
  }

  #number(schema: JsonObject, step: number): number {
    const above = number(schema.exclusiveMinimum);
    const below = number(schema.exclusiveMaximum);
    const least = number(schema.minimum) ?? (above === undefined ? -5e9 : above + step);
    const most = number(schema.maximum) ?? (below === undefined ? 5e9 : below - step);
    // JavaScript would print another number than it holds, past this.
    const safe = (value: number): number => Math.max(-(2 ** 53) + 1, Math.min(2 ** 53 - 1, value));
    return safe(Math.min(most, Math.max(least, this.#pick([least, most, 0, 3 * step, 42]))));
  }
}

/** Values of the right type that are just outside a schema's bounds. */
function nearMisses(schema: JsonObject): Json[] {
  const past = (keyword: string, make: (bound: number) => Json): Json[] => {
    const bound = number(schema[keyword]);
    return bound === undefined || Math.abs(bound) > 1e5 ? [] : [make(bound)];
  };
  return [
    ...past("minimum", (bound) => bound - 1),
    ...past("maximum", (bound) => bound + 1),
    ...past("exclusiveMinimum", (bound) => bound),
    ...past("exclusiveMaximum", (bound) => bound),
    ...past("minLength", (bound) => "я".repeat(Math.max(0, bound - 1))),
    ...past("maxLength", (bound) => "я".repeat(bound + 1)),
    ...(schema.type === "integer" ? [1.5] : []),
    ...(["enum", "const", "pattern", "format"].some((keyword) => keyword in schema) ? ["not this one!"] : []),
  ];
}
