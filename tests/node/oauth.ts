// Runs oidc-provider on loopback, and has the official clients sign in there to call an MCP server.
//
//   node oauth.ts MCP_URL    prints the issuer's URL on one line, and later a report on the next
import { constants, generateKeyPairSync, type KeyObject, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import * as v2 from "@modelcontextprotocol/client";
import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import Provider from "oidc-provider";

const RESOURCE = new URL(String(process.argv[2]));
const SCOPES = "audit staff";
const INFO = { name: "toolcat-tests", version: "1" };
/** Never requested: the browser stops when it is sent there. */
const CALLBACK = "http://127.0.0.1/callback";

const rsa = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey;
const KEYS: Record<string, KeyObject> = {
  ...Object.fromEntries(["RS256", "RS384", "RS512", "PS256", "PS384", "PS512"].map((alg) => [alg, rsa])),
  ES256: generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey,
  ES384: generateKeyPairSync("ec", { namedCurve: "P-384" }).privateKey,
  EdDSA: generateKeyPairSync("ed25519").privateKey,
};

async function startIssuer(): Promise<string> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const provider = new Provider(issuer, {
    jwks: {
      keys: Object.entries(KEYS).map(([alg, key]) => ({ ...key.export({ format: "jwk" }), alg, kid: alg })),
    },
    scopes: SCOPES.split(" "),
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    issueRefreshToken: () => true,
    ttl: { AccessToken: 600, Grant: 600, Interaction: 600, RefreshToken: 600, Session: 600 },
    clientDefaults: { id_token_signed_response_alg: "RS256" },
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: true },
      resourceIndicators: {
        getResourceServerInfo: (_, audience) => ({ audience, scope: SCOPES, accessTokenFormat: "jwt" }),
      },
    },
  });
  const serve = provider.callback();
  server.on("request", async (request, response) => {
    if (!request.url?.startsWith("/interaction/")) return serve(request, response);
    // Ann logs in, and agrees to what the client has asked for.
    const { params } = await provider.interactionDetails(request, response);
    const grant = new provider.Grant({ accountId: "ann", clientId: String(params.client_id) });
    grant.addOIDCScope(String(params.scope));
    grant.addResourceScope(String(params.resource), String(params.scope));
    const result = { login: { accountId: "ann" }, consent: { grantId: await grant.save() } };
    await provider.interactionFinished(request, response, result);
  });
  return issuer;
}

/** Follows redirects with cookies, and gives the query that comes back to the client. */
async function browse(start: URL): Promise<URLSearchParams> {
  const cookies = new Map<string, string>();
  let url = start;
  while (!url.href.startsWith(CALLBACK)) {
    const response = await fetch(url, {
      redirect: "manual",
      headers: { cookie: [...cookies.values()].join("; ") },
    });
    for (const header of response.headers.getSetCookie()) {
      cookies.set(header.replace(/=.*/, ""), header.replace(/;.*/, ""));
    }
    const next = response.headers.get("location");
    if (next === null) throw new Error(await response.text());
    url = new URL(next, url);
  }
  if (!url.searchParams.has("code")) throw new Error(url.search);
  return url.searchParams;
}

/** What a host keeps for one server. It starts with nothing but its own metadata. */
class Keychain {
  redirectUrl = CALLBACK;
  clientMetadata = {
    redirect_uris: [CALLBACK],
    grant_types: ["authorization_code", "refresh_token"],
    token_endpoint_auth_method: "none",
  };
  logins = 0;
  callback = new URLSearchParams();
  client?: v2.OAuthClientInformationMixed;
  held?: v2.OAuthTokens;
  verifier = "";

  clientInformation = () => this.client;
  tokens = () => this.held;
  codeVerifier = () => this.verifier;
  saveClientInformation(client: v2.OAuthClientInformationMixed): void {
    this.client = client;
  }
  saveTokens(tokens: v2.OAuthTokens): void {
    this.held = tokens;
  }
  saveCodeVerifier(verifier: string): void {
    this.verifier = verifier;
  }
  async redirectToAuthorization(url: URL): Promise<void> {
    this.logins += 1;
    this.callback = await browse(url);
  }
}

interface Connected {
  callTool(call: { name: string }): Promise<object>;
}

async function connectSdk1(authProvider: Keychain): Promise<Connected> {
  const transport = () => new StreamableHTTPClientTransport(RESOURCE, { authProvider });
  const first = transport();
  await new Client(INFO).connect(first).catch((error) => {
    if (!(error instanceof UnauthorizedError)) throw error;
  });
  await first.finishAuth(String(authProvider.callback.get("code")));
  const client = new Client(INFO);
  await client.connect(transport());
  return client;
}

async function connectClient2(authProvider: Keychain): Promise<Connected> {
  const transport = () => new v2.StreamableHTTPClientTransport(RESOURCE, { authProvider });
  const make = () => new v2.Client(INFO, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
  const first = transport();
  await make()
    .connect(first)
    .catch((error) => {
      if (authProvider.logins === 0) throw error;
    });
  await first.finishAuth(authProvider.callback);
  const client = make();
  await client.connect(transport());
  return client;
}

/** Calls a tool that needs both scopes, spoils the access token so that it is refreshed, and calls again. */
async function signIn(connect: (keychain: Keychain) => Promise<Connected>): Promise<object> {
  const keychain = new Keychain();
  const client = await connect(keychain);
  const account = async () =>
    ((await client.callTool({ name: "admin" })) as { content: [{ text: string }] }).content[0].text;
  const [before, tokens] = [await account(), keychain.held];
  if (tokens === undefined) throw new Error("the client has no tokens");
  keychain.held = { ...tokens, access_token: "spoiled" };
  const accounts = [before, await account()];
  return {
    accounts,
    logins: keychain.logins,
    refreshed: ![tokens.access_token, "spoiled"].includes(keychain.held.access_token),
  };
}

/** The HTTP statuses for a token of this algorithm, and for its signature under other claims. */
async function tryAlgorithm(iss: string, alg: string, key: KeyObject): Promise<object> {
  const encode = (part: object) => Buffer.from(JSON.stringify(part)).toString("base64url");
  const message = (sub: string) =>
    `${encode({ alg, kid: alg })}.${encode({ iss, sub, aud: RESOURCE, exp: 4e9 })}`;
  const padding = alg.startsWith("PS") ? constants.RSA_PKCS1_PSS_PADDING : undefined;
  const options = {
    key,
    padding,
    saltLength: constants.RSA_PSS_SALTLEN_DIGEST,
    dsaEncoding: "ieee-p1363",
  } as const;
  const signature = sign(alg === "EdDSA" ? null : `sha${alg.slice(2)}`, Buffer.from(message("ann")), options);
  const status = async (sub: string) => {
    const authorization = `Bearer ${message(sub)}.${signature.toString("base64url")}`;
    const params = { protocolVersion: "2025-11-25" };
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params });
    return (
      await fetch(RESOURCE, {
        method: "POST",
        headers: { authorization, "content-type": "application/json" },
        body,
      })
    ).status;
  };
  return { genuine: await status("ann"), forged: await status("eve") };
}

// oidc-provider prints its notices with `console.info`.
console.info = console.error;
const issuer = await startIssuer();
console.log(issuer);
const clients = [await signIn(connectSdk1), await signIn(connectClient2)];
const algorithms: Record<string, object> = {};
for (const [alg, key] of Object.entries(KEYS)) algorithms[alg] = await tryAlgorithm(issuer, alg, key);
process.stdout.write(`${JSON.stringify({ clients, algorithms })}\n`, () => process.exit(0));
