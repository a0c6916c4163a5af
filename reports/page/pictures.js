// A failure's pictures: where in the tensor the error lies, how large it is, and at which node.
"use strict";

// Where each level of error over allowance ends. Those from FIRST_WRONG_LEVEL on fail.
const LEVELS = ["exact", "1%", "10%", "100%", "10×", "100×", "1e3×", "1e4×", "more", "∞"];
const FIRST_WRONG_LEVEL = 4;

const levelClass = (level) => `level-${level}`;

function picture(title, caption, description, ...shapes) {
  return el("figure", el("figcaption", el("b", title), el("span.quiet", caption)),
            drawn("svg", {viewBox: `0 0 ${CHART.width} ${CHART.height}`, role: "img", "aria-label": description},
                  shapes));
}

const chartText = (x, y, anchor, text) => drawn("text", {x, y, "text-anchor": anchor}, text);

function heatMap({name, shape, cells}) {
  const {width, height, left, right, top, bottom} = CHART;
  const across = shape.at(-1) ?? 1, down = shape.slice(0, -1).reduce((a, b) => a * b, 1);
  const columns = cells[0].length, rows = cells.length;
  const w = (width - left - right) / columns, h = Math.min((height - top - bottom) / rows, 48);
  const span = (cell, count, size) => {
    const first = Math.ceil(cell * size / count), last = Math.ceil((cell + 1) * size / count) - 1;
    return first === last ? first : `${first}–${last}`;
  };
  // A wrong cell has a dot, so that colour is not the only signal.
  const cell = (level, row, column) => [
    drawn("rect", {class: `${levelClass(level)} tile`, x: left + column * w, y: top + row * h, width: w, height: h},
          drawn("title", {}, `row ${span(row, rows, down)}, column ${span(column, columns, across)}: ${LEVELS[level]}`)),
    level >= FIRST_WRONG_LEVEL && drawn("circle", {
      class: "dot", cx: left + (column + .5) * w, cy: top + (row + .5) * h, r: Math.min(w / 5, h / 5, 3)}),
  ];
  const end = top + rows * h;
  return picture(
      "Error over the tensor", `${name} [${shape}]; a dot marks what is wrong`, `Heat map of the error of ${name}`,
      cells.map((line, row) => [...line].map((digit, column) => cell(Number(digit), row, column))),
      chartText(left - 6, top + 10, "end", "0"), down > 1 && chartText(left - 6, end, "end", spellCount(down - 1)),
      chartText(left, end + 16, "start", "0"), chartText((left + width - right) / 2, end + 16, "middle", "last axis"),
      across > 1 && chartText(width - right, end + 16, "end", spellCount(across - 1)));
}

// Its bars are the heat map's key too.
function histogram({histogram: counts}) {
  const {width, height, right, top, bottom} = CHART, floor = height - bottom;
  const w = (width - 2 * right) / counts.length, limit = right + FIRST_WRONG_LEVEL * w;
  const tallest = Math.log(2 * Math.max(...counts));
  const bar = (count, level) => {
    const x = right + level * w, h = count ? (floor - top - 18) * Math.log(2 * count) / tallest : 0;
    return [
      drawn("rect", {class: `${levelClass(level)} bar`, x: x + 4, y: floor - h - 3, width: w - 8, height: h + 3}),
      count > 0 && chartText(x + w / 2, floor - h - 7, "middle", count < 1e6 ? spellCount(count) : spellReal(count)),
      chartText(x + w / 2, height - 8, "middle", LEVELS[level]),
    ];
  };
  return picture("Elements by error", "up to this share of their allowance; right of the line fails",
                 counts.map((count, level) => `${LEVELS[level]}: ${count}`).join(", "), counts.map(bar),
                 drawn("path", {class: "curve limit", d: `M${limit} ${top}V${floor}`}));
}

function nodeChart({node_errors: nodes}) {
  const {width, height, left, right, top, bottom} = CHART, floor = height - bottom;
  const lowest = -3, highest = Math.min(6, Math.ceil(Math.log10(Math.max(2, ...nodes.map(({used}) => used)))));
  const y = (used) => floor - (floor - top) * (Math.min(Math.max(Math.log10(used), lowest), highest) - lowest) /
                                  (highest - lowest);
  const w = Math.min((width - left - right) / nodes.length, 60);
  const tick = (share) => [
    drawn("path", {class: share === 1 ? "curve limit" : "grid", d: `M${left} ${y(share)}H${width - right}`}),
    chartText(left - 6, y(share) + 4, "end", spellPower(share)),
  ];
  const bar = ({node, op, phase, used}, i) => [
    drawn("rect", {class: levelClass(used > 1 ? 6 : 3), x: left + i * w + 1, y: y(used) - 2, width: w - 2,
                   height: floor - y(used) + 2},
          drawn("title", {}, `${node} (${op}, ${phase}): ${spellShare(used)}`)),
    used > 1 && (i * w > 200 ? chartText(left + (i + .5) * w + 5, height - 8, "end", `${op} ${phase} ▲`)
                             : chartText(left + (i + .5) * w - 5, height - 8, "start", `▲ ${op} ${phase}`)),
  ];
  return picture("Error along the graph", "each node over its own bound, up to the culprit",
                 "The error of each node, in the order of the run",
                 Array.from({length: highest - lowest + 1}, (_, i) => tick(Number(`1e${lowest + i}`))), nodes.map(bar));
}

function failurePictures(result) {
  return result.error_map && el("div.charts.pictures", heatMap(result.error_map), histogram(result.error_map),
                                result.node_errors && nodeChart(result));
}
