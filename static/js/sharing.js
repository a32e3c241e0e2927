// The Share menu, and copying an invitation's link.

document.addEventListener("click", ({ target }) => {
  const box = document.getElementById(target.closest("[data-copy]")?.dataset.copy);
  if (!box) return;
  box.select();
  // navigator.clipboard is missing on plain HTTP, where the selection is still there to copy by hand.
  navigator.clipboard?.writeText(box.value).then(() => (target.textContent = "Copied"), () => {});
});

const menu = document.getElementById("share-menu");
const refreshGrid = () => document.getElementById("progress") && htmx.trigger("#progress", "refresh-cells");

// It stays open after a refusal, so that the cover message is not lost, and after an invitation, for the link.
menu?.addEventListener("invited", refreshGrid);
menu?.addEventListener("applications-changed", () => {
  menu.hidePopover();
  refreshGrid();
});
