// A search ignores case, marks, apostrophes and full stops, and keeps the rows that have all its words.
const plain = text => text.normalize("NFD").replace(/[\p{M}'‘’`´ʿʾʻʼ.]/gu, "").toLowerCase().replace(/[øłđı]/g, letter => "oldi"["øłđı".indexOf(letter)]);
for (const section of document.querySelectorAll(".searchable")) {
  const input = section.querySelector("input");
  const rows = [...section.querySelectorAll("tbody tr")];
  const texts = rows.map(row => plain([...row.cells].map(cell => cell.textContent).join(" ")));
  const search = () => {
    const words = plain(input.value).split(/\s+/);
    rows.forEach((row, i) => { row.hidden = !words.every(word => texts[i].includes(word)); });
    section.querySelector("output").textContent = `${rows.filter(row => !row.hidden).length} of ${rows.length}`;
  };
  input.addEventListener("input", search);
  search();
}
