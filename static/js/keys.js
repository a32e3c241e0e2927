// A key presses the element that names it in data-key, so every shortcut is also a visible control.

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (event.key !== "Escape" && event.target.matches("input:not([type=checkbox]), select, textarea")) return;
  if (event.key === "Escape" && document.querySelector(":popover-open")) return; // the browser closes it
  const control = [...document.querySelectorAll("[data-key]")].find(
    (each) => each.dataset.key.toLowerCase() === event.key.toLowerCase(),
  );
  if (!control) return;
  event.preventDefault();
  control.click();
});
