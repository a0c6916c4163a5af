// The small parts of the page. Users' texts only ever become text nodes.
"use strict";

const PAGE_ROWS = 100;
const CONTROLS = /[\0-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

const visible = (text) =>
    String(text).replace(CONTROLS, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);

// Lists are flattened, and what is empty, false or absent is left out.
function nodesOf(children) {
  return children.flat(Infinity)
      .filter((child) => child || child === 0)
      .map((child) => child instanceof Node ? child : visible(child));
}

// el("a.big.quiet", {href: "#"}, "text", ...). The properties may be left out.
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  if (children[0]?.constructor === Object) Object.assign(element, children.shift());
  element.append(...nodesOf(children));
  return element;
}

function fill(id, ...children) {
  const section = document.getElementById(id);
  section.append(...nodesOf(children));
  section.hidden = false;
}

const spellCount = (count) => count.toLocaleString("en");
const spellAmount = (count, noun) => `${spellCount(count)} ${noun}${count === 1 ? "" : "s"}`;
const firstLine = (text) => (text ?? "").split("\n")[0];

function spellReal(x) {
  if (x === undefined) return "";
  if (Math.abs(x) >= INFINITY_IN_JSON) return "∞";
  const rounded = Number(x.toPrecision(3));
  return x === 0 || (Math.abs(x) >= 0.01 && Math.abs(x) < 1e6) ? String(rounded) : rounded.toExponential();
}

// Close to 1 there are more digits, so that a pass and a failure never read alike.
function spellShare(used) {
  if (used === undefined) return "";
  if (used >= INFINITY_IN_JSON) return "∞";
  if (used >= 100 && used < 1e9) return `${spellCount(Math.round(used))}×`;
  if (used > 1) return `${used < 1.01 ? used : spellReal(used)}×`;
  if (used > 0 && used < 0.001) return "<0.001×";
  return `${Number(used.toPrecision(used < 0.99 ? 2 : 4))}×`;
}

// A long name wraps after its dots and slashes.
const longName = (name) => el("code", name.split(/(?<=[./])/).map((part) => [part, el("wbr")]));

function badge(status, text = status) {
  const {sign, tone} = statusOf(status);
  return el(`span.badge.${tone}`, el("span", {ariaHidden: "true"}, sign), " ", text);
}

function meter(used) {
  if (used === undefined) return "";
  const bar = el(used > 1 ? "span.bad" : "span.good");
  bar.style.width = `${Math.min(100, 100 * used)}%`;
  return el("span.share", el("span.meter", {ariaHidden: "true"}, bar), spellShare(used));
}

// Where the clipboard is out of reach, the text is at least selected.
async function copyText(source, button) {
  getSelection().selectAllChildren(source);
  const copied = await (navigator.clipboard?.writeText(source.textContent) ?? Promise.reject())
      .then(() => true, () => document.execCommand("copy"));
  button.textContent = copied ? "Copied" : "Selected";
  setTimeout(() => button.textContent = "Copy", 1500);
}

function copyable(text) {
  if (!text) return "";
  const code = el("code", text);
  const button = el("button", {type: "button", ariaLive: "polite", onclick: () => copyText(code, button)}, "Copy");
  return el("div.copyable", code, button);
}

// Pairs of a label and its content; those without content are left out.
function facts(pairs) {
  return el("dl", pairs.filter(([, content]) => nodesOf([content]).length)
                      .map(([label, content]) => [el("dt", label), el("dd", content)]));
}

// The first cell of each row is its heading.
function table(headings, rows) {
  const row = ([heading, ...cells]) =>
      el("tr", el("th", {scope: "row"}, heading), cells.map((cell) => el("td", cell)));
  return el("div.scroll", {tabIndex: 0},
            el("table", el("thead", el("tr", headings.map((text) => el("th", {scope: "col"}, text)))),
               el("tbody", rows.map(row))));
}

// Only one page of a long list is ever in the document.
function paged(items, noun, render, size = PAGE_ROWS) {
  if (items.length <= size) return render(items);
  const content = el("div"), place = el("span", {ariaLive: "polite"});
  let start = 0;
  const turn = (pages) => {
    if (start + pages * size < 0 || start + pages * size >= items.length) return;
    start += pages * size;
    const end = Math.min(start + size, items.length);
    content.replaceChildren(...nodesOf([render(items.slice(start, end))]));
    place.textContent = `${spellCount(start + 1)}–${spellCount(end)} of ${spellAmount(items.length, noun)}`;
    previous.ariaDisabled = start === 0;
    next.ariaDisabled = end === items.length;
  };
  const previous = el("button", {type: "button", onclick: () => turn(-1)}, "Previous");
  const next = el("button", {type: "button", onclick: () => turn(1)}, "Next");
  turn(0);
  return el("div", el("nav.pager", previous, next, place), content);
}

// Its content is made when it is first opened.
function folded(summary, makeContent, open = false) {
  const details = el("details", {open}, el("summary", summary));
  details.addEventListener("toggle", () => details.append(el("div.content", makeContent())), {once: true});
  return details;
}

function resultCell(result, results = [result]) {
  const alike = results.filter(({status}) => status === result.status).length;
  const used = result.culprit && !(result.used > 1) ? result.culprit.used : result.used;
  const warns = results.some(({doubts}) => doubts.length);
  return el("a.cell", {href: linkTo(result)}, badge(result.status), " ",
            statusOf(result.status).tone !== "idle" && spellShare(used),
            results.length > 1 && el("span.quiet", ` ${alike}/${results.length} seeds`),
            warns && el("span.flag.warn", "warning"),
            results.some(({fallback}) => fallback.size) && el("span.flag.idle", "fallback"));
}

function resultList(results) {
  const row = (result) => [
    el("a", {href: linkTo(result)}, result.case), result.label, result.dtype, result.seed, resultCell(result),
  ];
  return paged(results, "result", (page) => table(["Case", "Backend", "Type", "Seed", "Result"], page.map(row)), 10);
}
