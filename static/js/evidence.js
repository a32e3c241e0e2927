// The side panel. A button opens it with the address in its data-evidence, and keeps the focus.

const panel = document.getElementById("evidence");
const body = document.getElementById("evidence-body");
let opener = null;
let loading = null;

function show(id) {
  for (const each of body.querySelectorAll(".selected")) each.classList.remove("selected");
  const highlights = [...body.querySelectorAll(`[data-for="${id}"]`)];
  for (const each of [document.getElementById(id), ...highlights]) each?.classList.add("selected");
  if (!highlights.length) return;
  const source = body.querySelector(".source");
  const [box, frame] = [highlights[0], source].map((each) => each.getBoundingClientRect());
  source.scrollBy(box.left + box.width / 2 - frame.left - frame.width / 2, box.top - frame.top - frame.height / 3);
}

// Picking is a deed of the recruiter's, which showing the first quote is not.
function pick(id) {
  show(id);
  const option = body.querySelector(`option[data-mark="${id}"]`);
  if (option) option.selected = true;
}

function fail(message) {
  body.replaceChildren(Object.assign(document.createElement("p"), { className: "problem", role: "alert", textContent: message }));
}

function markOpener(button) {
  for (const each of document.querySelectorAll("[data-evidence][aria-expanded]")) each.ariaExpanded = null;
  if (button) button.ariaExpanded = "true";
  opener = button;
}

export const isOpen = () => !panel.hidden;
export const openerId = () => opener?.id;

export async function open(button) {
  loading?.abort();
  const { signal } = (loading = new AbortController());
  markOpener(button);
  panel.hidden = false;
  panel.ariaBusy = "true";
  button.scrollIntoView({ block: "nearest", inline: "nearest" });
  try {
    const response = await fetch(button.dataset.evidence, { signal, headers: { "HX-Request": "true" } });
    if (response.status === 401) return location.reload();
    if (response.status === 404) return fail("This has changed since the page was loaded. Reload it.");
    if (!response.ok) return fail(`The server answered with error ${response.status}. Try again.`);
    body.innerHTML = await response.text();
    htmx.process(body);
    // The row's own link carries the filter, for next and previous on the resume page.
    const link = button.closest("tr")?.querySelector("a.name");
    if (link) body.querySelector("[data-resume]").href = link.href;
    if (body.querySelector(".paper")) button.closest(".unseen")?.classList.remove("unseen");
    show("quote-1");
  } catch {
    if (!signal.aborted) fail("Verbatim cannot be reached. Try again.");
  } finally {
    if (!signal.aborted) panel.ariaBusy = "false";
  }
}

// The table was replaced. The panel is loaded again only if its cell says something else now.
export function follow(button) {
  if (button.textContent === opener.textContent) markOpener(button);
  else open(button);
}

function close() {
  loading?.abort();
  if (panel.contains(document.activeElement)) (document.getElementById(opener.id) ?? opener).focus();
  markOpener(null);
  panel.hidden = true;
  body.replaceChildren();
}

if (panel) {
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-evidence]");
    if (button) {
      // On a phone the panel covers the page, and a second press goes into it on any screen.
      const enter = button === opener || getComputedStyle(panel).position === "fixed";
      open(button);
      if (enter) panel.querySelector(".close").focus();
    } else if (target.closest("[data-close-evidence]")) close();
    else if (target.closest("[data-quote]")) pick(target.closest("[data-quote]").id);
    else if (panel.contains(target) && target.closest("[data-for]")) pick(target.closest("[data-for]").dataset.for);
  });
  panel.addEventListener("change", ({ target }) => show(target.selectedOptions[0].dataset.mark));
  document.addEventListener("keydown", ({ key }) => {
    if (key === "Escape" && isOpen() && !document.querySelector("dialog[open], :popover-open")) close();
  });
}
