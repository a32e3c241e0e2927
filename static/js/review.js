// Turns a selection in the resume's text into the span that the server checks.

const form = document.getElementById("review");
const text = document.getElementById("resume-text");

// The server counts code points, and JavaScript counts UTF-16 units.
const length = (string) => [...string].length;

function recordSelection() {
  const selection = getSelection();
  // A selection that moved elsewhere, to the list of kinds for instance, leaves the recorded one alone.
  if (!selection.rangeCount || !text.contains(selection.getRangeAt(0).commonAncestorContainer)) return;
  const range = selection.getRangeAt(0);
  const before = new Range();
  before.setStart(text, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const quote = range.toString();
  form.elements.start.value = length(before.toString());
  form.elements.end.value = length(before.toString() + quote);
  form.elements.quote.value = quote;
  showSelection(quote.trim());
}

function showSelection(quote) {
  const label = form.querySelector("[data-selection]");
  label.dataset.empty ??= label.textContent;
  label.textContent = quote ? `“${quote.slice(0, 120)}”` : label.dataset.empty;
}

if (form) {
  const mark = text.querySelector("mark:not(.alternative)");
  if (mark) text.scrollTop = mark.offsetTop - text.clientHeight / 2;

  text.addEventListener("beforeinput", (event) => event.preventDefault());
  document.addEventListener("selectionchange", recordSelection);

  const focusText = () => {
    text.focus({ preventScroll: true });
    if (mark) getSelection().collapse(mark, 0);
  };
  form.addEventListener("click", (event) => {
    recordSelection();
    const wanted = event.target.closest("[data-focus]")?.dataset.focus;
    if (wanted === text.id) focusText();
    else if (wanted) document.getElementById(wanted).focus();
    if (event.target.closest("[data-needs-selection]") && !form.elements.quote.value.trim()) {
      event.preventDefault();
      focusText();
    }
  });
  // Enter in a list would press the form's first button, which is Accept.
  form.querySelector(".add-fact").addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.matches("select")) return;
    event.preventDefault();
    form.querySelector("[value=add]").click();
  });
}
