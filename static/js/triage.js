// Stage buttons, the menu that they share, and the toast that answers.

const menu = document.getElementById("stage-menu");
const choices = [...menu.querySelectorAll("button")];
const toast = document.getElementById("toast");
let opener = null;
let sent = Promise.resolve();
let unanswered = 0;
let failed = false;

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

// One at a time and in order, however quickly the keys come.
export function inTurn(step) {
  if (!unanswered) failed = false;
  unanswered += 1;
  sent = sent.then(step).catch(() => {}).finally(() => (unanswered -= 1));
}

function undo() {
  const button = toast.querySelector("[data-undo]") ?? document.querySelector("[data-undo]");
  if (!button) return null;
  return htmx.ajax("POST", button.getAttribute("hx-post"), { source: button, swap: "none" });
}

menu.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful) return;
  failed = true;
  toast.replaceChildren(Object.assign(document.createElement("p"), { className: "refused", textContent: "The stage was not saved." }));
});

// Leaving the page would cancel a stage that is still on its way, or hide that it was not saved.
document.addEventListener("click", (event) => {
  const link = unanswered && !event.defaultPrevented && event.target.closest("a[href]");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  sent.then(() => failed || location.assign(link.href));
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

menu.addEventListener("keydown", (event) => {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Tab") menu.hidePopover();
  if (!by) return;
  event.preventDefault();
  event.stopPropagation();
  choices.at((choices.indexOf(event.target) + by) % choices.length).focus();
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (event.target.matches("input:not([type=checkbox]), select, textarea")) return;
  if (event.key.toLowerCase() === "z") return inTurn(undo);
  const choice = choices[Number(event.key) - 1];
  if (!choice) return;
  const button = menu.contains(event.target)
    ? opener
    : (event.target.closest("tr, [data-applicant]") ?? document.querySelector("main[data-applicant]"))?.querySelector("[data-stage-of]");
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
