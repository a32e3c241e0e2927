// Writing a note: by keyboard, and without losing it.

import { inTurn, stay } from "./triage.js";

const form = document.getElementById("note-form");
const box = form.elements.text;
const DRAFT = `draft ${form.dataset.author} ${form.action}`;
let kept = false;

box.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  if (event.key === "Escape") box.blur();
});

// In turn with the stage keys, and out of the box at once, so that the next key is not typed into it.
form.addEventListener("submit", (event) => {
  event.preventDefault();
  document.getElementById("tab-notes").focus();
  inTurn(() => box.value.trim() && htmx.ajax("POST", form.action, { source: form, target: "#activity" }));
});

form.addEventListener("note-saved", () => form.reset());

// Kept in the browser only from the end of a login until the page is back.
document.addEventListener("login-ended", () => {
  if (box.value.trim()) sessionStorage.setItem(DRAFT, box.value);
  kept = true;
});
if (sessionStorage.getItem(DRAFT)) {
  box.value = sessionStorage.getItem(DRAFT);
  sessionStorage.removeItem(DRAFT);
  addEventListener("load", () => document.getElementById("tab-notes").click());
}

window.addEventListener("beforeunload", (event) => {
  if (kept || !box.value.trim()) return;
  event.preventDefault();
  stay();
});
