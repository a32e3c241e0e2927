// htmx ignores a failed request. Without this, live progress would just seem to stand still.

const note = Object.assign(document.createElement("div"), { className: "offline", role: "alert", hidden: true });
document.body.append(note);

function say(text) {
  note.textContent = text;
  note.hidden = !text;
}

document.addEventListener("htmx:sendError", () => say("Verbatim cannot be reached."));
document.addEventListener("htmx:beforeOnLoad", ({ detail: { xhr } }) => {
  if (xhr.status === 401) document.dispatchEvent(new Event("login-ended")); // htmx goes on to the login page
  else if (xhr.getResponseHeader("Stale-Page")) say("You logged in again since this page was loaded, so that was not saved. Reload it.");
  else if (xhr.status === 404) say("This has changed since the page was loaded. Reload it.");
  else say(xhr.status >= 400 ? `The server answered with error ${xhr.status}. Try again.` : "");
});
