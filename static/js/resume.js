// Ties each fact in the list to its highlights: a highlight's data-for is the id of its button.

import "./notes.js";
import { currentTab, showTab } from "./tabs.js";

const source = document.querySelector(".source");
const details = document.getElementById("details");
const behavior = matchMedia("(prefers-reduced-motion)").matches ? "instant" : "smooth";
let selected = null;

const highlightsOf = (id) => [...source.querySelectorAll(`[data-for="${id}"]`)];
const idAt = (element) => element.closest("[data-for]")?.dataset.for ?? element.closest(".fact, [data-notice], [data-passage]")?.id;

function paint(name, id) {
  for (const each of document.querySelectorAll(`.${name}`)) each.classList.remove(name);
  if (!id) return;
  for (const each of document.querySelectorAll(`#${id}, [data-for="${id}"]`)) each.classList.add(name);
}

function reveal(highlight) {
  const box = highlight.getBoundingClientRect();
  const frame = source.getBoundingClientRect();
  const inView = box.top > frame.top + 24 && box.bottom < frame.bottom - 24;
  if (inView && box.left >= frame.left && box.right <= frame.right) return;
  source.scrollBy({
    top: box.top + box.height / 2 - frame.top - frame.height / 2,
    left: box.left - frame.left - Math.max((frame.width - box.width) / 2, 12),
    behavior,
  });
}

// `control` keeps the focus: the fact's own button, or its bar in the timeline.
async function select(id, control) {
  const button = id && document.getElementById(id);
  selected = button ? id : null;
  if (button && !control) showTab("facts");
  control ??= button;
  paint("selected", selected);
  const highlight = selected && highlightsOf(id).find((each) => !each.matches(".alternative"));
  if (highlight) reveal(highlight);
  control?.focus({ preventScroll: true });
  htmx.trigger(details, "htmx:abort");
  if (button?.dataset.details) {
    await htmx.ajax("GET", button.dataset.details, { source: details, target: details }).catch(() => {});
  } else {
    details.replaceChildren();
  }
  // After the details have taken their room, or they could cover the fact.
  if (selected === id) control?.scrollIntoView({ block: "nearest" });
}

function step(selector, by) {
  const facts = [...document.querySelectorAll(".fact")];
  if (by < 0) facts.reverse();
  const here = facts.findIndex((fact) => fact.id === selected);
  const next = [...facts.slice(here + 1), ...facts].find((fact) => fact.matches(selector));
  if (next) select(next.id);
}

function stepInTimeline(by) {
  const periods = [...document.querySelectorAll(".period")];
  if (by < 0) periods.reverse();
  periods[(periods.indexOf(document.activeElement) + 1) % periods.length]?.click();
}

if (/^#fact-\d+$/.test(location.hash)) select(location.hash.slice(1));
document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-print]")) print();
  else if (target.closest("[data-close], [role=tab]")) select(null);
  else if (target.closest("#next-unstable")) step(".unstable", 1);
  else if (idAt(target)) select(idAt(target), target.closest(".period"));
});
// The list and the details arrive without this page's address, which a review must return to.
document.addEventListener("click", ({ target }) => {
  const link = target.closest("a[data-returns]");
  if (link) link.search = new URLSearchParams({ next: location.pathname + location.search + link.dataset.returns });
}, true);
document.addEventListener("mouseover", ({ target }) => paint("hovered", idAt(target)));
document.addEventListener("keydown", (event) => {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!by || event.target.closest("input, .menu, .source, #details") || currentTab() === "notes") return;
  event.preventDefault();
  if (currentTab() === "timeline") stepInTimeline(by);
  else step(".fact", by);
});
// A model run or a report replaces the list and the highlights.
document.addEventListener("htmx:oobAfterSwap", ({ detail }) => {
  paint("selected", selected);
  if (detail.target.id !== "sheet" || !selected) return;
  const button = document.getElementById(selected);
  if (!button) select(null);
  // Unless a report is being written, the details follow the new readings.
  else if (button.dataset.details && !details.querySelector(".details-foot [open], .problem")) {
    htmx.ajax("GET", button.dataset.details, { source: details, target: details });
  }
});
