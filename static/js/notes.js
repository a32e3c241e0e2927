// Writing a note: by keyboard, and without losing it.

const form = document.getElementById("note-form");
const box = form.elements.text;

box.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  if (event.key === "Escape") box.blur();
});

form.addEventListener("note-saved", () => {
  form.reset();
  // Out of the box, so that J and the stage keys work again.
  document.getElementById("tab-notes").focus();
});

window.addEventListener("beforeunload", (event) => box.value.trim() && event.preventDefault());
