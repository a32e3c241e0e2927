// The grid: its cursor, its selection, and keeping the place when the page or the table is replaced.

import * as evidence from "./evidence.js";

const scroller = document.querySelector(".scroller");
const STOPS = "a.name, [data-stage-of], .cell";
const MOVES = { ArrowDown: [1, 0], j: [1, 0], ArrowUp: [-1, 0], k: [-1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const PLACE = `place ${location.pathname}`;
const selected = new Set();
let cursor = null; // the id of the one control of the table's body that Tab reaches

const boxes = () => [...scroller.querySelectorAll("[name=application]")];
const stopsOf = (row) => [...row.querySelectorAll(STOPS)];
export const covered = () => document.querySelector("dialog[open], :popover-open");

function setCursor(stop) {
  for (const each of scroller.querySelectorAll(`tbody :is(${STOPS}, input)`)) each.tabIndex = -1;
  if (!stop) return;
  cursor = stop.id;
  stop.tabIndex = stop.closest("tr").querySelector("input").tabIndex = 0;
}

function move([down, right]) {
  const from = document.getElementById(cursor);
  if (!from) return;
  if (!document.activeElement.closest("tbody, #evidence")) return from.focus();
  const row = from.closest("tr");
  const next = row.parentElement.rows[row.sectionRowIndex + down];
  const stop = next && stopsOf(next)[stopsOf(row).indexOf(from) + right];
  if (stop) goTo(stop);
}

export function goTo(stop) {
  stop.focus({ preventScroll: true });
  stop.closest("td, th").scrollIntoView({ block: "nearest", inline: "nearest" });
  if (evidence.isOpen() && stop.dataset.evidence) evidence.open(stop);
}

function showSelection() {
  for (const box of boxes()) box.checked = selected.has(box.value);
  const count = boxes().filter((box) => box.checked).length;
  const all = document.getElementById("select-all");
  all.checked = count > 0 && count === boxes().length;
  all.indeterminate = count > 0 && !all.checked;
  const bar = document.getElementById("selected");
  bar.hidden = !count;
  bar.querySelector("b").textContent = `${count} selected`;
  document.getElementById("compare").disabled = count < 2 || count > 5;
  document.getElementById("merge")?.toggleAttribute("disabled", count !== 2);
}

function select(some, checked) {
  for (const box of some) selected[checked ? "add" : "delete"](box.value);
  showSelection();
}

function setCompact(compact) {
  scroller.classList.toggle("compact", compact);
  document.getElementById("compact")?.setAttribute("aria-pressed", compact);
}

function refresh() {
  setCursor(document.getElementById(cursor) ?? scroller.querySelector("tbody a.name"));
  showSelection();
  // So that a row which takes the focus is not hidden under the headings.
  scroller.style.scrollPaddingTop = `${scroller.querySelector("thead").offsetHeight}px`;
}

// Only ids and positions are kept: nothing about an applicant stays in the browser.
function keepPlace() {
  const rows = boxes().map((box) => box.value).join();
  const place = { rows, cursor, focus: document.activeElement.id, left: scroller.scrollLeft, top: scroller.scrollTop };
  sessionStorage.setItem(PLACE, JSON.stringify({ ...place, selected: [...selected], columns: columnCount() }));
}

function restorePlace() {
  const place = JSON.parse(sessionStorage.getItem(PLACE));
  if (!place) return;
  const sameRows = place.rows === boxes().map((box) => box.value).join();
  scroller.scrollTo(columnCount() > place.columns ? scroller.scrollWidth : place.left, sameRows ? place.top : 0);
  if (sameRows) cursor = place.cursor;
  // Ticks come back only with a comparison of them. From any other visit, they would be acted on unnoticed.
  if (sameRows && document.referrer.includes("/compare/")) for (const id of place.selected) selected.add(id);
  document.getElementById(place.focus)?.focus({ preventScroll: sameRows });
}

const columnCount = () => scroller.querySelectorAll(".question").length;

document.addEventListener("click", ({ target }) => {
  document.getElementById(target.closest("[data-opens]")?.dataset.opens)?.showModal();
  if (target.id === "compact") {
    setCompact(target.ariaPressed !== "true");
    localStorage.setItem("compact", target.ariaPressed);
    refresh();
  }
  if (target.id === "deselect") {
    select(boxes(), false);
    document.getElementById(cursor)?.focus();
  }
});

// Files can be dropped anywhere on the page, and the drop zone is where their progress shows.
document.addEventListener("dragenter", ({ dataTransfer }) => {
  if (dataTransfer.types.includes("Files") && !covered()) document.getElementById("add-resumes")?.showPopover();
});

if (scroller) {
  setCompact(localStorage.getItem("compact") === "true" && Boolean(document.getElementById("compact")));
  restorePlace();
  refresh();
  addEventListener("pagehide", keepPlace);
  scroller.addEventListener("focusin", ({ target }) => {
    if (target.matches(STOPS)) setCursor(target);
    else if (target.name === "application") setCursor(stopsOf(target.closest("tr"))[0]);
  });
  scroller.addEventListener("change", ({ target }) => select(target.id === "select-all" ? boxes() : [target], target.checked));
  document.addEventListener("keydown", (event) => {
    const typing = event.target.matches("input:not([type=checkbox]), select, textarea");
    if (event.key === "Escape" && event.target.id === "find") return document.getElementById(cursor)?.focus();
    if (event.ctrlKey || event.metaKey || event.altKey || typing || covered()) return;
    // There, the arrows scroll the resume.
    if (event.key.startsWith("Arrow") && event.target.closest("#evidence")) return;
    if (event.key === "x") event.target.closest("tbody tr")?.querySelector("input").click();
    if (!MOVES[event.key]) return;
    event.preventDefault();
    move(MOVES[event.key]);
  });
  // A preview by the model has changed cells behind the dialog.
  document.getElementById("column-dialog")?.addEventListener("close", ({ target }) => {
    if (target.querySelector(".preview")) htmx.trigger("#progress", "refresh-cells");
    target.querySelector("#column-dialog-body").replaceChildren();
  });
  // While resumes are being read the table is replaced, which would close a column's menu.
  document.addEventListener("htmx:beforeRequest", (event) => {
    if (event.target.matches("[data-live]") && covered()) event.preventDefault();
  });
  document.addEventListener("htmx:oobAfterSwap", ({ detail }) => detail.target.id === "table" && refresh());
}
