// A live page is fetched again, and each section that has changed is replaced. One that is being selected or copied from is left for the next time.
async function follow() {
  const main = document.querySelector("main[data-live]");
  if (!main) return;
  try {
    const next = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html").querySelector("main");
    addCopyButtons(next);
    const sections = [...next.children];
    sections.forEach((fresh, i) => {
      const shown = main.children[i];
      if (!shown) return main.append(fresh);
      if (fresh.isEqualNode(shown) || (!getSelection().isCollapsed && getSelection().containsNode(shown, true))) return;
      const [before, after] = [shown, fresh].map(section => section.querySelector(".scroll"));
      const [scrolled, hadFocus] = [before?.scrollLeft ?? 0, before === document.activeElement];
      shown.replaceWith(fresh);
      if (after) after.scrollLeft = scrolled;
      if (hadFocus) after?.focus({ preventScroll: true });
    });
    while (main.children.length > sections.length) main.lastElementChild.remove();
  } catch {
    main.querySelector("h1").textContent = "caravan ui cannot be reached, so this is out of date";
  }
  setTimeout(follow, 1500);
}
setTimeout(follow, 500);

function addCopyButtons(within) {
  for (const commands of within.querySelectorAll(".commands")) {
    commands.after(Object.assign(document.createElement("button"), { className: "copy", type: "button", textContent: "Copy" }));
  }
}
addCopyButtons(document);

document.addEventListener("click", async ({ target }) => {
  if (!target.matches(".copy")) return;
  const commands = target.previousElementSibling;
  try {
    await navigator.clipboard.writeText(commands.textContent.trimEnd());
    target.textContent = "Copied";
  } catch { // A browser gives the clipboard only to a page on loopback or behind TLS.
    getSelection().selectAllChildren(commands);
  }
});

// A menu applies at once, and has the focus again on the page that it leads to.
document.addEventListener("change", ({ target }) => {
  if (!target.matches("select")) return;
  sessionStorage.focus = target.name;
  target.form.requestSubmit();
});

// After Back, a browser shows the menus as they were left, over the numbers from before they were changed.
addEventListener("pageshow", () => {
  document.forms[0]?.reset();
  document.forms[0]?.elements[sessionStorage.focus]?.focus();
  delete sessionStorage.focus;
});

document.addEventListener("keydown", event => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form?.requestSubmit();
});
