// The recruiter's own answer for a cell: one key says it, and goes on to the next cell that needs a look.

import * as evidence from "./evidence.js";
import { covered, goTo } from "./grid.js";
import { inTurn } from "./triage.js";

const scroller = document.querySelector(".scroller");
const toast = document.getElementById("toast");
const KEYS = { y: "yes", u: "no" };
// The table may be replaced before these are saved, and must not offer them again meanwhile.
const unsaved = new Set();
let answeredHere = null; // the id of the cell that has the focus because it was the last to need a look

// Down each column and then to the next, since one question is quicker to keep in mind than one applicant.
function nextToLookAt(from) {
  const place = (cell) => [cell.closest("td").cellIndex, cell.closest("tr").rowIndex];
  const order = (one, other) => place(one)[0] - place(other)[0] || place(one)[1] - place(other)[1];
  const cells = [...scroller.querySelectorAll(".cell.look")].filter((cell) => cell !== from && !unsaved.has(cell.id)).sort(order);
  return cells.find((cell) => !from || order(cell, from) > 0) ?? cells[0];
}

function currentCell() {
  const focused = document.activeElement;
  if (focused.closest("#evidence")) return document.getElementById(evidence.openerId())?.closest(".cell[data-column]");
  return focused.closest("tbody .cell[data-column]");
}

function say(message, className = "") {
  toast.replaceChildren(Object.assign(document.createElement("p"), { className, textContent: message }));
}

function answer(cell, stated) {
  const [, application, column] = cell.id.split("-");
  const address = scroller.dataset.answers.replace("/0/", `/${application}/`).replace(/0\/$/, `${column}/`);
  const passage = document.querySelector(`[data-cell="${cell.id}"] select`)?.value ?? "";
  unsaved.add(cell.id);
  inTurn(() =>
    htmx.ajax("POST", address, { source: scroller, swap: "none", values: { stated, passage } }).finally(() => {
      unsaved.delete(cell.id);
      cell.classList.remove("look");
    }),
  );
  const next = nextToLookAt(cell);
  answeredHere = next ? null : cell.id;
  goTo(next ?? cell);
}

if (scroller) {
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || covered()) return;
    if (event.target.matches("input:not([type=checkbox]), select:not(#passage), textarea")) return;
    const [key, cell] = [event.key.toLowerCase(), currentCell()];
    if (key === "l") {
      const next = nextToLookAt(cell);
      if (next) {
        goTo(next);
        if (!evidence.isOpen()) evidence.open(next);
      } else say(`No ${cell?.matches(".look") ? "other " : ""}cell on this page needs a look.`);
    } else if (KEYS[key] && cell && scroller.dataset.answers) answer(cell, KEYS[key]);
    else return;
    event.preventDefault();
  });
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-stated]");
    const cell = button && document.getElementById(button.closest("[data-cell]").dataset.cell);
    if (cell) answer(cell, button.dataset.stated);
  });
  scroller.addEventListener("htmx:afterRequest", ({ target, detail }) => {
    if (target === scroller && !detail.successful) say("The answer was not saved.", "refused");
  });
  document.addEventListener("cells-changed", () => htmx.trigger("#progress", "refresh-cells"));
  document.addEventListener("htmx:oobAfterSwap", ({ detail }) => {
    if (detail.target.id !== "table") return;
    const shown = evidence.isOpen() && document.getElementById(evidence.openerId());
    const left = answeredHere && !document.getElementById(answeredHere);
    answeredHere = null;
    // A filter for "needs a look" has just let the answered row go, and may have let others in.
    if (left && nextToLookAt(null)) goTo(nextToLookAt(null));
    else if (shown) evidence.follow(shown);
  });
}
