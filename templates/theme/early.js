// Applies the stored light or dark mode before the first paint, to avoid a flash of the other.
document.documentElement.dataset.scripted = "";
try {
  const theme = localStorage.getItem("rulebook-theme");
  if (theme) document.documentElement.dataset.theme = theme;
} catch {
  // Without storage the system preference applies.
}
