// Stage buttons, the menu that they share, and the toast that answers.

const menu = document.getElementById("stage-menu");
const choices = [...menu.querySelectorAll("button")];
const toast = document.getElementById("toast");
let opener = null;
let sent = Promise.resolve();
let unanswered = 0;
let failed = false;
let leaving = null; // the page that J or K has asked for, and the keys typed since
const TYPED_AHEAD = "typed ahead";

const isCommand = (event) =>
  !(event.ctrlKey || event.metaKey || event.altKey || event.repeat) &&
  !event.target.matches("input:not([type=checkbox]), select, textarea");

function place(popover, button) {
  const box = button.getBoundingClientRect();
  const fitsBelow = box.bottom + popover.offsetHeight + 12 < innerHeight;
  popover.style.top = `${fitsBelow ? box.bottom + 4 : Math.max(box.top - popover.offsetHeight - 4, 8)}px`;
  popover.style.left = `${Math.max(Math.min(box.left, innerWidth - popover.offsetWidth - 8), 8)}px`;
}

// A button is one applicant's, or names the checkboxes of a selection.
function applicationsOf({ dataset }) {
  return dataset.stageOf ? [dataset.stageOf] : [...document.querySelectorAll(dataset.stageOfChecked)].map((box) => box.value);
}

function setStage(button, choice) {
  const values = { stage: choice.value, application: applicationsOf(button) };
  menu.hidePopover();
  inTurn(() => htmx.ajax("POST", menu.dataset.url, { source: menu, swap: "none", values }));
}

// One at a time and in order, however quickly the keys come. After a failure, those behind it are not sent.
export function inTurn(step) {
  if (!unanswered) failed = false;
  unanswered += 1;
  sent = sent.then(() => failed || step()).catch(() => (failed = true)).finally(() => (unanswered -= 1));
}

export function stay() {
  leaving = null;
  sessionStorage.removeItem(TYPED_AHEAD);
}

// If the toast offers to undo something other than a stage, that came last.
function undo() {
  const button = toast.querySelector("[data-undo]");
  return htmx.ajax("POST", button?.getAttribute("hx-post") ?? menu.dataset.undoUrl, { source: button ?? menu, swap: "none" });
}

// A second try must not stand beside the first one's failure.
document.addEventListener("submit", ({ target }) => target.matches(".manager-answer") && toast.replaceChildren());
document.addEventListener("action-refused", () => (failed = true));
document.addEventListener("htmx:afterRequest", ({ detail, target }) => {
  if (detail.successful || !target.matches("#stage-menu, #note-form, .manager-answer")) return;
  failed = true;
  const textContent = `The ${target === menu ? "stage" : target.id === "note-form" ? "note" : "answer"} was not saved.`;
  toast.replaceChildren(Object.assign(document.createElement("p"), { className: "refused", textContent }));
});

// Leaving the page would cancel a stage that is still on its way, or hide that it was not saved.
document.addEventListener("click", (event) => {
  const link = !event.defaultPrevented && event.target.closest("a[href]");
  if (!link || event.ctrlKey || event.metaKey) return;
  if (link.closest(".stepper")) leaving = { to: link.href, keys: [] };
  if (!unanswered) return;
  event.preventDefault();
  sent.then(() => (failed ? stay() : location.assign(link.href)));
});

// Keys that follow J or K are meant for the next page, so they wait for it.
document.addEventListener(
  "keydown",
  (event) => {
    if (!leaving || !isCommand(event) || !/^[1-7zjk]$/i.test(event.key)) return;
    event.stopImmediatePropagation();
    leaving.keys.push(event.key);
    sessionStorage.setItem(TYPED_AHEAD, JSON.stringify(leaving));
  },
  true,
);
addEventListener("pageshow", (event) => event.persisted && stay());
document.addEventListener("DOMContentLoaded", () => {
  const typed = JSON.parse(sessionStorage.getItem(TYPED_AHEAD));
  stay();
  if (typed?.to !== location.href) return;
  for (const key of typed.keys) document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-dismiss]")) return toast.replaceChildren();
  const choice = target.closest("#stage-menu button");
  if (choice) return setStage(opener, choice);
  const button = target.closest("[data-stage-of], [data-stage-of-checked]");
  if (!button) return;
  opener = button;
  for (const each of choices) each.ariaChecked = button.classList.contains(each.value);
  menu.showPopover();
  place(menu, button);
  (choices.find((each) => each.ariaChecked === "true") ?? choices[0]).focus();
});

document.addEventListener(
  "toggle",
  ({ target, newState }) => {
    const button = newState === "open" && target.id && document.querySelector(`[popovertarget="${target.id}"]`);
    if (button && target.matches(".menu")) place(target, button);
  },
  true,
);

// A menu whose content is fetched never shows that of its last opening.
document.addEventListener(
  "beforetoggle",
  ({ target, newState }) => newState === "open" && target.querySelector("[data-fresh]")?.replaceChildren(),
  true,
);
document.addEventListener("htmx:afterSwap", ({ target }) => {
  const popover = target.closest(".menu:popover-open");
  if (popover) place(popover, document.querySelector(`[popovertarget="${popover.id}"]`));
});

menu.addEventListener("keydown", (event) => {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Tab") menu.hidePopover();
  if (!by) return;
  event.preventDefault();
  event.stopPropagation();
  choices.at((choices.indexOf(event.target) + by) % choices.length).focus();
});

document.addEventListener("keydown", (event) => {
  if (!isCommand(event) || !document.querySelector("[data-stage-of]")) return;
  if (event.key.toLowerCase() === "z") return inTurn(undo);
  const choice = choices[Number(event.key) - 1];
  if (!choice) return;
  const ticked = [...document.querySelectorAll("[data-stage-of-checked]")].find((each) => applicationsOf(each).length);
  const around = event.target.closest("tr, [data-applicant]") ?? document.querySelector("main[data-applicant]");
  const button = menu.matches(":popover-open") ? opener : (ticked ?? around?.querySelector("[data-stage-of]"));
  if (!button) return;
  event.preventDefault();
  setStage(button, choice);
});

// In place and not by a swap, so that a button keeps the focus, and those on other pages are skipped.
document.addEventListener("htmx:afterOnLoad", ({ detail: { xhr } }) => {
  if (!xhr.response.includes("<template data-stages>")) return;
  const changed = new DOMParser().parseFromString(xhr.response, "text/html").querySelector("[data-stages]");
  for (const fresh of changed.content.children) {
    for (const button of document.querySelectorAll(`[data-stage-of="${fresh.dataset.stageOf}"]`)) {
      button.className = fresh.className;
      button.textContent = fresh.textContent;
    }
  }
});
