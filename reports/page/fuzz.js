// The section on `gradgate fuzz`: how much of each operator the search covered.
"use strict";

// Rounded down, so that 100% means all.
const spellCovered = (judged, possible) =>
    possible ? `${Math.floor(100 * judged / possible)}% of ${spellCount(possible)}` : "";

function showFuzz({fuzz, runs}) {
  if (!fuzz) return;
  const drawn = Object.entries(fuzz.coverage ?? {}).filter(([, {cases}]) => cases);
  const unjudged = drawn.filter(([, {judged}]) => !judged).length;
  const total = (key) => drawn.reduce((sum, [, series]) => sum + (series.judged || key === "cases" ? series[key] : 0), 0);
  const covered = (kind) => (runs?.length > 1 ? "at least " : "") + spellCovered(total(`${kind}_judged`), total(kind));
  const unlisted = Object.entries(fuzz.unlisted ?? {}).map(([status, count]) => `${spellCount(count)} ${status}`);
  const row = ([name, series]) => [name, spellCount(series.cases), spellCount(series.judged),
                                   spellCovered(series.pairs_judged, series.pairs),
                                   spellCovered(series.triples_judged, series.triples)];
  const list = (page) => table(["Operator", "Cases", "Judged", "Pairs", "Triples"], page.map(row));
  fill("fuzz", facts([
    ["Cases", `${spellCount(total("cases"))}, of which ${spellCount(total("judged"))} were judged`],
    ["Pairs of features", covered("pairs")],
    ["Triples", covered("triples")],
    ["Never judged", unjudged > 0 && `${spellAmount(unjudged, "operator")}, whose features do not count above`],
    ["Only counted", unlisted.join(", ")],
  ]), drawn.length > 1 && folded([el("b", "By operator")], () => paged(drawn, "operator", list, 50)));
}
