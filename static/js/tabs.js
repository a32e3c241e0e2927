// The tabs of the resume page. The style sheet shows the panel that `main` names in data-tab.

const main = document.querySelector("main");
const tabs = () => [...main.querySelectorAll("[role=tab]")].filter((tab) => tab.offsetParent);

export const currentTab = () => main.dataset.tab;

export function showTab(name) {
  if (!tabs().some((tab) => tab.id === `tab-${name}`)) return;
  if (name !== currentTab()) main.querySelector(".panel-scroll").scrollTop = 0;
  main.dataset.tab = name;
  for (const tab of main.querySelectorAll("[role=tab]")) {
    tab.ariaSelected = tab.id === `tab-${name}`;
    tab.tabIndex = tab.id === `tab-${name}` ? 0 : -1;
  }
  // The next applicant opens the same way, but not on the notes: the facts should be read first.
  sessionStorage.setItem("tab", name === "notes" ? "facts" : name);
}

main.addEventListener("click", ({ target, isTrusted }) => {
  const name = target.closest("[role=tab]")?.getAttribute("aria-controls");
  if (name) showTab(name);
  // Only for the N key: on a phone, a focused box would cover the notes with the keyboard.
  if (name === "notes" && !isTrusted) main.querySelector("textarea").focus();
});

main.querySelector("[role=tablist]").addEventListener("keydown", ({ key, target }) => {
  const by = { ArrowRight: 1, ArrowLeft: -1 }[key];
  if (!by) return;
  const next = tabs().at((tabs().indexOf(target) + by) % tabs().length);
  showTab(next.getAttribute("aria-controls"));
  next.focus();
});

showTab(sessionStorage.getItem("tab"));
