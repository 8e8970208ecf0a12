// Runs before the first paint, so that the page neither flashes nor shifts.
document.documentElement.classList.add("scripted");
try {
  const theme = localStorage.getItem("theme");
  if (theme === "light" || theme === "dark") document.documentElement.dataset.theme = theme;
} catch {
  // Where storage is blocked, the system's theme applies.
}
