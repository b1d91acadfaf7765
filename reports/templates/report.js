// A heading sorts its column: up, down, and back to the study's order. Missing values stay last.
function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  body.original ??= [...body.rows];
  const next = { ascending: "descending", descending: null };
  const direction = heading.ariaSort ? next[heading.ariaSort] : "ascending";
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = direction;

  const cell = (row) => row.cells[heading.cellIndex];
  const numeric = body.original.some((row) => "order" in cell(row).dataset);
  const words = new Intl.Collator("en", { numeric: true });
  const sign = { ascending: 1, descending: -1 }[direction] ?? 0;
  const compare = (a, b) => {
    if (!numeric) return sign * words.compare(a.textContent, b.textContent);
    const [x, y] = [a, b].map((element) => parseFloat(element.dataset.order));
    return isNaN(x) || isNaN(y) ? Math.abs(sign) * (isNaN(x) - isNaN(y)) : sign * (x - y);
  };
  body.append(...[...body.original].sort((a, b) => compare(cell(a), cell(b))));
}

// The contents stand beside the text where there is room, and are a menu where there is not.
const contents = document.querySelector("nav details");
const roomy = matchMedia("(min-width: 84rem)");
const placeContents = () => contents && (contents.open = roomy.matches);
roomy.addEventListener("change", placeContents);
placeContents();

document.addEventListener("click", (event) => {
  const button = event.target.closest("th button");
  if (button) sortBy(button.parentNode);
  if (event.target.closest("nav a")) placeContents();
});

// Paper cannot scroll, so a table that is wider than the page is set smaller.
const PRINTED_WIDTH = 640;
addEventListener("beforeprint", () => {
  if (contents) contents.open = true;
  for (const image of document.images) image.loading = "eager";
  const tables = [...document.querySelectorAll(".scroll table")];
  for (const table of tables) table.style.width = "min-content";
  const widths = tables.map((table) => table.offsetWidth);
  tables.forEach((table, index) => {
    table.style.width = "";
    table.style.setProperty("--fit", Math.min(1, PRINTED_WIDTH / widths[index]));
  });
});
addEventListener("afterprint", placeContents);
