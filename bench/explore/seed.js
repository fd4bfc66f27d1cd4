// Gives a page its bugs. A dead control is drawn as before and takes the focus, but its click does nothing.
(bugs, reportTo) => {
  const seed = (event) => {
    const bug = bugs.find(({ selector, text }) => {
      const control = event.target.closest(selector);
      return control && (!text || control.textContent.trim() === text);
    });
    if (!bug) return;
    event.stopImmediatePropagation();
    event.preventDefault();
    fetch(`${reportTo}?hit=${encodeURIComponent(bug.name)}`, { mode: "no-cors", keepalive: true });
    if (bug.crashes) throw new TypeError(`No handler for ${bug.name}`);
  };
  addEventListener("click", seed, { capture: true });
}
