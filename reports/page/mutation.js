// The section on `gradgate mutate`: the score, and what became of each planted fault.
"use strict";

// Rounded down, so that 100% means all.
const spellScore = (score) => `${Math.floor(1000 * score + 1e-9) / 10}%`;

function mutantGroup({outcome, scored, right_culprit, why}) {
  if (outcome === "caught") return right_culprit ? "Caught, with the right culprit" : "Caught, without the right culprit";
  return `${!scored ? "Not scored" : outcome === "missed" ? "Missed" : "Not reached"}: ${why}`;
}

function showMutation({mutation}) {
  if (!mutation) return;
  const rank = ({outcome, scored}) => outcome === "caught" ? 2 : scored ? 0 : 1;
  const groups = [...groupBy([...mutation.mutants].sort((a, b) => rank(a) - rank(b)), mutantGroup)];
  const row = (mutant) => [mutant.fault, longName(mutant.node ?? mutant.op), mutant.phase, mutant.case, copyable(mutant.repro)];
  const list = (page) => table(["Fault", "Where", "Phase", "Case", "Repeat"], page.map(row));
  const view = ([title, mutants]) => folded(
      [el("b", title), el("span.quiet", ` · ${spellAmount(mutants.length, "fault")}`)],
      () => paged(mutants, "fault", list, 20));
  fill("mutation", facts([
    ["Score", `${spellScore(mutation.score)} of ${spellAmount(mutation.scored, "fault")}`],
    ["Demanded", mutation.min_score > 0 && spellScore(mutation.min_score)],
    ["Caught", `${spellCount(mutation.caught)}, ${spellCount(mutation.right_culprit)} with the right culprit`],
    ["Missed", spellCount(mutation.missed)],
    ["Not reached", spellCount(mutation.not_reached)],
  ]), paged(groups, "reason", (page) => page.map(view), 20));
}
