// Starts the page, and keeps the open result in step with the address.
"use strict";

const dialog = document.getElementById("result");
let shownLink;

function followLink(run) {
  const result = linkedResult(run, location.hash);
  if (!result) {
    dialog.close();
    return;
  }
  shownLink = location.hash;
  dialog.replaceChildren(...resultView(run, result, () => dialog.close()));
  if (!dialog.open) dialog.showModal();
  dialog.querySelector("button").focus();
  dialog.scrollTop = 0;
}

function listen(run) {
  addEventListener("hashchange", () => followLink(run));
  // An empty fragment would scroll to the top.
  dialog.addEventListener("close", () => {
    if (!dialog.open && location.hash === shownLink) location.hash = "-";
  });
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || dialog.open || event.target === filters.elements.search) return;
    event.preventDefault();
    filters.elements.search.focus();
  });
}

// The plain text stays if anything here fails.
loadRun(document.getElementById("data").textContent).then((run) => {
  for (const show of [showVerdict, showMutation, showChanges, showCulprits, showFuzz, showWarnings, showMatrix, showCoverage, showOrigin]) show(run);
  document.getElementById("plain").remove();
  document.querySelector("main").hidden = false;
  listen(run);
  followLink(run);
});
