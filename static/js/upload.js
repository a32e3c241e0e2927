// Dropping files and folders on the page, and progress while they are sent.

const form = document.querySelector("[data-upload]");
const input = form.elements.resumes;
const zone = form.querySelector(".drop-zone");
const progress = form.querySelector("progress");
const status = form.querySelector("[data-status]");
const problem = form.querySelector("[data-problem]");
const invitation = status.textContent;
const SYSTEM_FILE = /^(\._.*|\.DS_Store|Thumbs\.db|desktop\.ini|__MACOSX)$/i;

let paths = []; // of dropped files, with their folders

const count = () => `${input.files.length} file${input.files.length === 1 ? "" : "s"}`;

function fail(message) {
  problem.textContent = message;
  problem.hidden = false;
  progress.hidden = true;
  status.textContent = invitation;
  input.value = "";
}

function chosen() {
  problem.hidden = true;
  if (input.files.length > Number(input.dataset.most)) {
    fail(`That is ${count()}. Send up to ${input.dataset.most} at once, or a ZIP.`);
  } else if (input.files.length) {
    status.textContent = `${count()} chosen`;
    if ("sendAtOnce" in form.dataset) form.requestSubmit();
  }
}

async function filesIn(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((resolve, reject) => entry.file(resolve, reject))]];
  const reader = entry.createReader();
  const files = [];
  // A folder is listed a hundred entries at a time.
  for (let some; (some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    for (const each of some) if (!SYSTEM_FILE.test(each.name)) files.push(...(await filesIn(each)));
  }
  return files;
}

input.addEventListener("change", () => {
  paths = [];
  chosen();
});

document.addEventListener("dragover", (event) => {
  event.preventDefault();
  zone.classList.add("over");
});
document.addEventListener("dragleave", () => zone.classList.remove("over"));
document.addEventListener("drop", async (event) => {
  event.preventDefault();
  zone.classList.remove("over");
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  if (!items.length || !progress.hidden) return;
  const dropped = new DataTransfer();
  status.textContent = "Collecting the files…";
  try {
    const lists = items.map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry ? filesIn(entry) : [[item.getAsFile().name, item.getAsFile()]];
    });
    const files = (await Promise.all(lists)).flat().sort(([a], [b]) => a.localeCompare(b));
    for (const [, file] of files) dropped.items.add(file);
    paths = files.map(([path]) => path);
  } catch {
    return fail("The browser could not read what was dropped. Click to choose the files instead.");
  }
  if (!dropped.files.length) return fail("There are no files in that folder.");
  input.files = dropped.files;
  chosen();
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!progress.hidden) return;
  const request = new XMLHttpRequest();
  request.upload.onprogress = ({ loaded, total }) => {
    progress.value = loaded / total;
    status.textContent = `${loaded < total ? "Sending" : "Storing"} ${count()}…`;
  };
  request.onerror = () => fail("The connection broke. Send the files again: any that arrived will count as duplicates.");
  request.onload = () => {
    const cause = request.response?.getElementById("cause")?.textContent;
    if (request.status === 200 && !cause) location.assign(request.responseURL);
    else fail(cause ?? `The server answered with error ${request.status}. Reload the page and try again.`);
  };
  request.open("POST", form.action);
  request.responseType = "document";
  const data = new FormData(form);
  data.set("paths", JSON.stringify(paths));
  request.send(data);
  progress.hidden = false;
});

// Going back can restore the page as it was in mid-upload.
window.addEventListener("pageshow", (event) => event.persisted && location.reload());
