// The dark mode switch.

import { delegateEvent, queryAll, root, withStorage } from "./dom.js";

const darkModeQuery = matchMedia("(prefers-color-scheme: dark)");

function isDark() {
  return root.dataset.theme ? root.dataset.theme === "dark" : darkModeQuery.matches;
}

function updateSchemeButtons() {
  for (const button of queryAll("button.scheme")) button.ariaPressed = String(isDark());
}

delegateEvent("click", "button.scheme", () => {
  const theme = isDark() ? "light" : "dark";
  root.dataset.theme = theme;
  // Choosing the system's mode removes the override.
  const followsSystem = isDark() === darkModeQuery.matches;
  if (followsSystem) withStorage(() => localStorage.removeItem("rulebook-theme"));
  else withStorage(() => localStorage.setItem("rulebook-theme", theme));
  updateSchemeButtons();
});
darkModeQuery.addEventListener("change", updateSchemeButtons);
updateSchemeButtons();
