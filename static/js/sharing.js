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
menu?.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.xhr.getResponseHeader("HX-Trigger") !== "action-refused") return;
  // The open menu would cover the toast.
  const [refusal, place] = [document.querySelector("#toast .refused"), menu.querySelector("form .problem")];
  place.textContent = refusal.firstChild.textContent.trim();
  place.scrollIntoView({ block: "nearest" });
  refusal.remove();
});
menu?.addEventListener("applications-changed", () => {
  menu.hidePopover();
  refreshGrid();
});
