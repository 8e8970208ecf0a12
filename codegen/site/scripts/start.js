// Sets a page up.

/** @param {Element} within */
function enhance(within) {
  enhanceCode(within);
  for (const table of within.querySelectorAll("table")) {
    labelCells(table);
    stickHead(table);
  }
}

buildMenu();
addNeighbours();
followTypes();
setUpDrawer();
setUpTheme();
setUpLanguages();
setUpOutline();
if (server) fitSamples();
enhance(document.body);
followAnchor();
addEventListener("hashchange", followAnchor);
addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("main details")) details.setAttribute("open", "");
});

/** The parts of the page that load later. */
const later = [];
const signInRegion = document.querySelector("[data-sign-in]");
if (server && signInRegion instanceof HTMLElement) later.push(fitSignIn(signInRegion, server));
if (serviceUrl && document.querySelector(".try")) later.push(loadScript(`${siteRoot}assets/try.js`));
Promise.allSettled(later).then(() => {
  restorePosition();
  root.dataset.ready = "";
});
if (server?.version) followEdits(server);
