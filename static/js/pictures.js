// A page that is not drawn yet answers 503. Say so, and ask again until it is there.

const AGAIN_AFTER = 1500;
const MOST_TRIES = 200;

function askAgain(picture) {
  const tries = Number(picture.dataset.tries ?? 0) + 1;
  picture.dataset.tries = tries;
  picture.closest(".paper")?.classList.add("undrawn");
  if (tries > MOST_TRIES) return;
  const name = picture.hasAttribute("src") ? "src" : "href";
  const address = picture.getAttribute(name).split("?")[0];
  setTimeout(() => picture.isConnected && picture.setAttribute(name, `${address}?try=${tries}`), AGAIN_AFTER);
}

const PICTURES = ".paper img, .crop image";
document.addEventListener("error", ({ target }) => target.matches?.(PICTURES) && askAgain(target), true);
document.addEventListener("load", ({ target }) => target.closest?.(".undrawn")?.classList.remove("undrawn"), true);
for (const each of document.querySelectorAll(".paper img")) if (each.complete && each.currentSrc && !each.naturalWidth) askAgain(each);
