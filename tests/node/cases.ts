// Makes seeded arguments and results for the tools of `tools/list` files, and has Ajv judge each one by the
// schema as the file has it.
//
//   node cases.ts FILE...    prints a line of JSON for each tool
import { readFileSync } from "node:fs";
import { Ajv, type ErrorObject, MissingRefError, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { fullFormats } from "ajv-formats/dist/formats.js";
import { isObject, type Json, type JsonObject, Sampler } from "./sampler.ts";

const SAMPLES = 8;
const MUTATIONS = 24;
const RESULTS = 3;

interface Tool {
  name: string;
  inputSchema: JsonObject;
  outputSchema?: JsonObject | null;
}

const { date, email, uri, uuid, "date-time": dateTime } = fullFormats;
const options = {
  strict: false,
  logger: false,
  verbose: true,
  addUsedSchema: false,
  validateSchema: false,
  ownProperties: true,
  formats: { date, email, uri, uuid, "date-time": dateTime },
  code: { optimize: false },
} as const;
const draft7 = new Ajv(options);
const draft2020 = new Ajv2020(options);

/** A reference that leads nowhere says nothing about a value. */
function compile(schema: JsonObject): ValidateFunction {
  try {
    return (String(schema.$schema).includes("draft-07") ? draft7 : draft2020).compile(schema);
  } catch (error) {
    if (!(error instanceof MissingRefError)) throw error;
    const text = JSON.stringify(schema);
    const mended = text.replaceAll(`"$ref":${JSON.stringify(error.missingRef)}`, '"$comment":""');
    if (mended === text) throw error;
    return compile(JSON.parse(mended));
  }
}

/** Whether a value holds what a lenient server may repair: a null, or JSON inside a string. */
function isRepairable(value: Json): boolean {
  if (typeof value !== "string") {
    return value === null || (typeof value === "object" && Object.values(value).some(isRepairable));
  }
  try {
    JSON.parse(value);
    return true;
  } catch {
    return false;
  }
}

/** Whether a fault is one of a host's, which a server repairs too: a blank, or a text sent as a scalar. */
function isHostsFault({ data, keyword, params }: ErrorObject): boolean {
  const isScalar = typeof data === "boolean" || Number.isSafeInteger(data);
  return data === "" || (isScalar && keyword === "type" && String(params.type).includes("string"));
}

function distinct(values: Json[]): JsonObject[] {
  return [...new Map(values.filter(isObject).map((value) => [JSON.stringify(value), value])).values()];
}

function cases(tool: Tool): JsonObject {
  const sampler = new Sampler(tool.inputSchema, tool.name);
  const accepts = compile(tool.inputSchema);
  const samples = Array.from({ length: SAMPLES }, (_, at) =>
    sampler.sample({ fullness: at / (SAMPLES - 1) }),
  );
  const mutations = Array.from({ length: MUTATIONS }, () => sampler.sample({ fullness: 0.6, faulty: true }));
  const all = distinct([{}, ...samples, ...mutations]);

  let results: JsonObject[] = [];
  if (tool.outputSchema) {
    const outputs = new Sampler(tool.outputSchema, tool.name);
    const fits = compile(tool.outputSchema);
    const made = Array.from({ length: SAMPLES }, () => outputs.sample({ fullness: 0.7, extras: false }));
    results = distinct(made).filter((result) => fits(result));
  }
  return {
    valid: all.filter((value) => accepts(value)),
    invalid: all.filter(
      (value) => !accepts(value) && !accepts.errors?.some(isHostsFault) && !isRepairable(value),
    ),
    results: results.slice(0, RESULTS),
  };
}

for (const file of process.argv.slice(2)) {
  const { tools }: { tools: Tool[] } = JSON.parse(readFileSync(file, "utf8"));
  for (const tool of tools) console.log(JSON.stringify({ file, name: tool.name, ...cases(tool) }));
}
