// The export menu's ticks become part of each download's address.

function addTicks() {
  const ticked = [...document.querySelectorAll("#export [name=include]:checked")];
  for (const link of document.querySelectorAll("#export a")) {
    const address = new URL(link.href);
    address.searchParams.delete("include");
    for (const box of ticked) address.searchParams.append("include", box.value);
    link.href = address;
  }
}

// While resumes are being read, the links are replaced and the ticks stay.
for (const event of ["change", "click", "contextmenu", "auxclick"]) document.getElementById("export").addEventListener(event, addTicks);
