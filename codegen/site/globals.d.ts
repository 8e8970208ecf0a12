// What the generated scripts give to those in codegen/site/assets.
interface Window {
  /** Each group is its title, and then the names of its tools. */
  toolcatMenu: { words: Record<string, string>; groups: string[][] };
  /** Each row is an address, a name, a text, and further words. */
  toolcatIndex: string[][];
}
