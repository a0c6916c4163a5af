// What changed against the baseline.
"use strict";

const regressionsOf = (run) => (run.baseline?.changes ?? []).filter(({regression}) => regression);

function changeView(run, changes) {
  const {change, what, regression} = changes[0];
  const status = regression ? "fail" : ["fixed", "newly run"].includes(change) ? "pass" : "xfail";
  const row = (entry) => {
    const backend = withOptions(entry.backend, entry.options), link = linkTo({...entry, backend});
    return [linkedResult(run, link) ? el("a", {href: link}, entry.case) : entry.case,
            backend, entry.dtype, entry.seed, entry.detail];
  };
  const where = changes.length > 1 ? spellAmount(changes.length, "result") : changes[0].case;
  return folded(
      [badge(status, change), " ", el("b", what), el("span.quiet", ` · ${where}`)],
      () => paged(changes, "result", (page) => table(["Case", "Backend", "Type", "Seed", "Detail"], page.map(row)), 10));
}

function showChanges(run) {
  if (!run.baseline) return;
  const groups = [...groupBy(run.baseline.changes, ({change, what}) => `${change}\n${what}`).values()];
  fill("changes", el("p.quiet", groups.length ? "Against " : "Nothing changed against ", el("code", run.baseline.file)),
       paged(groups, "change", (page) => page.map((changes) => changeView(run, changes)), 20));
}
