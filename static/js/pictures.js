// A page that is not drawn yet answers 503. Say so, and ask again until it is there or has been given up.

const AGAIN_AFTER = 1500;
const MOST_TRIES = 200;

async function askAgain(picture) {
  const paper = picture.closest(".paper");
  const name = picture.hasAttribute("src") ? "src" : "href";
  const [address, askedBefore] = picture.getAttribute(name).split("?");
  paper?.classList.add("undrawn");
  for (let tries = 0; !askedBefore && tries < MOST_TRIES && picture.isConnected; tries++) {
    await new Promise((resolve) => setTimeout(resolve, AGAIN_AFTER));
    // A picture's own error does not tell the status.
    const response = await fetch(address, { method: "HEAD" }).catch(() => null);
    if (response?.ok) return picture.setAttribute(name, `${address}?drawn`);
    if (response?.status < 500) break;
  }
  paper?.classList.add("given-up");
}

const PICTURES = ".paper img, .crop image";
document.addEventListener("error", ({ target }) => target.matches?.(PICTURES) && askAgain(target), true);
document.addEventListener("load", ({ target }) => target.closest?.(".undrawn")?.classList.remove("undrawn"), true);
for (const each of document.querySelectorAll(".paper img")) if (each.complete && each.currentSrc && !each.naturalWidth) askAgain(each);
