const link = document.querySelector("#link");
const button = document.querySelector("#copy-link");

link?.addEventListener("focus", () => link.select());

// Browsers have a clipboard for scripts only on HTTPS and on localhost.
if (button && navigator.clipboard) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    link.select();
    await navigator.clipboard.writeText(link.value);
    button.textContent = "Copied";
  });
}
