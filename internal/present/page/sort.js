// A click on a header of a sortable table sorts it by that column, and another click the other way round.
document.addEventListener("click", event => {
  const header = event.target.closest(".sortable th");
  if (!header) return;
  const body = header.closest("table").tBodies[0];
  const sign = header.ariaSort === "ascending" ? -1 : 1;
  for (const other of header.parentElement.children) other.ariaSort = null;
  header.ariaSort = sign > 0 ? "ascending" : "descending";
  const text = row => row.cells[header.cellIndex].textContent;
  const number = row => { const n = parseFloat(text(row)); return isNaN(n) ? sign * Number.MAX_VALUE : n; };
  const order = header.classList.contains("n") ? (a, b) => number(a) - number(b) : (a, b) => text(a).localeCompare(text(b));
  body.append(...[...body.rows].sort((a, b) => sign * order(a, b)));
});
