// Leads from the site's root to the language that the reader has chosen or prefers, or else to the first.
{
  const links = [...document.querySelectorAll("a")].filter((link) => link.hreflang);
  const base = (/** @type {string} */ tag) => tag.toLowerCase().split("-")[0];
  const wanted = [...navigator.languages];
  try {
    wanted.unshift(localStorage.getItem("language") ?? "");
  } catch {
    // Where storage is blocked, no choice was kept.
  }
  const preferred = wanted.flatMap((tag) => [
    ...links.filter((link) => link.hreflang.toLowerCase() === tag.toLowerCase()),
    ...links.filter((link) => base(link.hreflang) === base(tag)),
  ]);
  const chosen = preferred[0] ?? links[0];
  if (chosen) location.replace(chosen.href + location.hash);
}
