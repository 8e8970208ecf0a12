// Fits a page to the toolcat server that serves it, if one does: its address, its ways to sign in, and its edits.

const server = window.toolcatServer;
const declared = window.toolcatMenu.service;
const siteRoot = new URL(`${home}../`, location.href);

/** The address that the endpoints' paths are added to, if it is known. No token goes anywhere else. */
const serviceUrl = server
  ? new URL("..", siteRoot).href.slice(0, -1)
  : declared.hasUrl
    ? declared.url
    : undefined;

/** Whether calls need a token, or `null` if nobody has said. */
const signsIn = server ? server.tokens || server.oauth : declared.signsIn;

/** Gives each sample the prelude for this server. */
function fitSamples() {
  for (const [language, prelude] of Object.entries(declared.preludes[Number(declared.signsIn)])) {
    const [before, after] = prelude.split("{address}");
    for (const code of document.querySelectorAll(`.page-tool .tabs code.language-${language}`)) {
      const text = code.textContent ?? "";
      const end = text.indexOf(after, before.length);
      if (!text.startsWith(before + declared.url) || end < 0) continue;
      const address = serviceUrl + text.slice(before.length + declared.url.length, end);
      const real = declared.preludes[Number(signsIn)][language].split("{address}");
      code.textContent = real.join(address.replaceAll("'", "%27")) + text.slice(end + after.length);
    }
  }
}

/**
 * @param {HTMLElement} region
 * @param {Server} server
 */
async function fitSignIn(region, { tokens, oauth }) {
  await loadScript(`${home}sign-in.js`);
  // The generator wrote this markup, and has escaped it as it has the page.
  region.innerHTML = window.toolcatSignIn[Number(tokens) + 2 * Number(oauth)][region.dataset.signIn ?? ""];
  for (const code of region.querySelectorAll("code")) {
    code.textContent =
      code.textContent?.replaceAll(declared.url, () => serviceUrl?.replaceAll("'", "%27") ?? "") ?? "";
  }
  enhance(region);
  followAnchor();
}

/**
 * Reloads the page when its catalog has changed, and shows what is wrong with one that is broken.
 * @param {Server} server
 */
function followEdits({ version }) {
  const details = element("pre", { tabindex: "0" });
  const notice = element(
    "div",
    { class: "fault", role: "alert", hidden: "" },
    element("p", {}, say("site.broken")),
    details,
  );
  document.body.append(notice);
  const poll = async () => {
    try {
      const script = await (await fetch(new URL("server.js", siteRoot))).text();
      /** @type {Server} */
      const now = JSON.parse(script.slice(script.indexOf("{"), script.lastIndexOf("}") + 1));
      if (now.version !== version) {
        carryPosition(location.href);
        return location.reload();
      }
      notice.hidden = typeof now.fault !== "string";
      if (details.textContent !== (now.fault ?? "")) details.textContent = now.fault ?? "";
    } catch {
      // The server may be starting again.
    }
    setTimeout(poll, 500);
  };
  poll();
}
