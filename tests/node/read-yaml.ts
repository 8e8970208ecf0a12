// Reads YAML files by the rules of YAML 1.1 and of 1.2, with a reader that is not toolcat's.
//
//   node read-yaml.ts FILE...    prints a line of JSON for each file: its two readings
import { readFileSync } from "node:fs";
import { parse } from "yaml";

for (const file of process.argv.slice(2)) {
  const text = readFileSync(file, "utf8");
  console.log(JSON.stringify([parse(text, { version: "1.1" }), parse(text, { version: "1.2" })]));
}
