// A live page is fetched again, and replaced if it has changed, with the focus and the scrolling kept.
async function follow() {
  const main = document.querySelector("main[data-live]");
  if (!main) return;
  try {
    const next = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
    const fresh = next.querySelector("main");
    if (!fresh.isEqualNode(main) && getSelection().isCollapsed) {
      const before = [...main.querySelectorAll(".scroll")].map(box => [box.scrollLeft, box === document.activeElement]);
      main.replaceWith(fresh);
      document.title = next.title;
      fresh.querySelectorAll(".scroll").forEach((box, i) => {
        box.scrollLeft = before[i]?.[0] ?? 0;
        if (before[i]?.[1]) box.focus({ preventScroll: true });
      });
    }
  } catch {
    main.querySelector("h1").textContent = "caravan ui cannot be reached, so this is out of date";
  }
  setTimeout(follow, 1500);
}
setTimeout(follow, 500);

document.addEventListener("keydown", event => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form?.requestSubmit();
});
