// What the generated scripts and a server give to those in codegen/site/scripts.

interface Window {
  toolcatMenu: {
    service: Service;
    words: Record<string, string>;
    /** Each group's title, and the path, title and effect of each of its tools. */
    groups: [string, string[][]][];
  };
  toolcatIndex: {
    rules: WordRules;
    /** Words that say nothing, and sets of verbs, in the page's language and in the source language. */
    ignored: string[];
    synonyms: string[];
    /** An address, a name, a title, a text and further words; then the anchor and the words of each field. */
    rows: string[][];
  };
  /** The markup of each region, for no sign-in, tokens, OAuth, and both. */
  toolcatSignIn: Record<string, string>[];
  toolcatServer?: Server;
}

/** What the catalog declares. */
interface Service {
  url: string;
  hasUrl: boolean;
  signsIn: boolean | null;
  /** The headers in which a caller sends credentials for back ends. */
  credentials: string[];
  revision: string;
  /** The start of a sample in each language, without a token and with one. */
  preludes: Record<string, string>[];
}

/** The toolcat server that serves the site. */
interface Server {
  tokens: boolean;
  oauth: boolean;
  /** Only under `--watch`. */
  version?: string;
  fault?: string | null;
}

interface WordRules {
  shortestStem: number;
  leastShare: number[];
  shortestWithTypo: number;
  typo: number;
  synonym: number;
  sameVerb: number;
  close: number;
  plainLetters: [string, string][];
  marks: string;
  apostrophes: string;
  cyrillic: string;
  unspaced: string;
}

interface FormSchema {
  type?: string;
  title?: string;
  default?: unknown;
  enum?: unknown[];
  oneOf?: { const: unknown }[];
  writeOnly?: boolean;
  properties?: Record<string, FormSchema>;
  required?: string[];
  "x-mcp-header"?: string;
}

interface TryCall {
  method: string;
  name?: string;
  uri?: string;
  paths: string[];
  schema: FormSchema;
  /** Arguments, as JSON. */
  example: string;
}

interface Elicitation {
  message: string;
  url?: string;
  requestedSchema?: FormSchema;
}

interface RpcResponse {
  status: number;
  error?: unknown;
  result?: {
    resultType?: string;
    inputRequests?: Record<string, { params: Elicitation }>;
    requestState?: string;
    isError?: boolean;
    structuredContent?: Record<string, unknown>;
    content?: unknown;
    contents?: unknown;
    messages?: unknown;
    _meta?: Record<string, number | undefined>;
  };
}

interface JSON {
  rawJSON?: (text: string) => unknown;
  isRawJSON?: (value: unknown) => boolean;
}
