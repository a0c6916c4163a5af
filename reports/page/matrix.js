// The matrix of cases and backends, with its filters.
"use strict";

const filters = document.getElementById("filters");

// Choices of the status filter that are no status.
const TRAITS = new Map([
  ["any failure", (result) => statusOf(result.status).fails],
  ["with a warning", (result) => result.doubts.length > 0],
  ["with a fallback", (result) => result.fallback.size > 0],
]);

// A case that was not judged comes after those that passed.
const urgency = ({worst}) => statusOf(worst.status).tone === "idle" ? 0 : gravity(worst);

const ORDERS = {
  status: (a, b) => urgency(b) - urgency(a),
  used: (a, b) => b.used - a.used,
  name: (a, b) => byName(a.name, b.name),
  seconds: (a, b) => b.seconds - a.seconds,
};

function filtered(results) {
  const {search, status, backend, dtype} = Object.fromEntries(new FormData(filters));
  const words = search.toLowerCase().split(/\s+/);
  const hasStatus = TRAITS.get(status) ?? ((result) => !status || result.status === status);
  return results.filter((result) => hasStatus(result) && (!backend || result.label === backend) &&
      (!dtype || result.dtype === dtype) && words.every((word) => result.words.includes(word)));
}

const columnOf = (result) => `${result.label}\n${result.dtype}`;

// Only the columns that these rows fill, the fullest first: a phone shows just one or two.
function matrixTable(rows) {
  const columns = [...groupBy(rows.flatMap(({results}) => results), columnOf)]
      .sort(([a, ofA], [b, ofB]) => ofB.length - ofA.length || byName(a, b)).map(([column]) => column);
  const row = ({name, results, worst}) => {
    const cells = groupBy(results, columnOf);
    return [
      el("a", {href: linkTo(worst, ["case"])}, name),
      ...columns.map((column) => cells.has(column) && resultCell(worstOf(cells.get(column)), cells.get(column))),
    ];
  };
  return table(["Case", ...columns], rows.map(row));
}

function drawMatrix(run) {
  const rows = [...groupBy(filtered(run.results), (result) => result.case)].map(([name, results]) => ({
    name,
    results,
    worst: worstOf(results),
    used: results.reduce((most, result) => Math.max(most, result.used ?? 0), 0),
    seconds: sum(results, (result) => result.seconds),
  }));
  rows.sort(ORDERS[filters.elements.order.value]);
  document.getElementById("matrix").replaceChildren(
      rows.length ? paged(rows, "case", matrixTable, 50)
                  : el("p.card", {role: "status"}, "No case matches."));
}

function filterByStatus(status) {
  filters.reset();
  filters.elements.status.value = status;
  filters.dispatchEvent(new Event("input"));
  filters.elements.status.focus({preventScroll: true});
  document.getElementById("cases").scrollIntoView();
}

function showMatrix(run) {
  const offer = (name, values) => filters.elements[name].append(...values.map((value) => el("option", {value}, value)));
  offer("status", distinct([...run.results].sort(worstFirst), (result) => result.status));
  offer("status", [...TRAITS.keys()].filter((trait) => run.results.some(TRAITS.get(trait))));
  offer("backend", distinct(run.results, (result) => result.label));
  offer("dtype", distinct(run.results, (result) => result.dtype));
  filters.addEventListener("input", () => drawMatrix(run));
  filters.addEventListener("submit", (event) => event.preventDefault());
  drawMatrix(run);
}
