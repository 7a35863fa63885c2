// Draws the page that write_html.c describes. Text goes in only as text nodes, never as markup.
"use strict";

const [blocks, detailTexts, footnotes] = JSON.parse(document.getElementById("page").textContent);
const search = document.getElementById("search");
const ROWS_AT_ONCE = 100;
const FACTS_AT_ONCE = 40;
const CHARTS_AT_ONCE = 12;
const COLOURS = ["#2f74d8", "#e0731d", "#23995a", "#d0435c", "#8d62d0",
                 "#169aa8", "#a5822a", "#cf5bb0", "#738091", "#78a020"];
const naturally = new Intl.Collator("en", {numeric: true}).compare;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) node.append(child);
  return node;
}

const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// Search

const filters = [];

function matches(text, words) {
  const lowered = text.toLowerCase();
  return words.every(word => lowered.includes(word));
}

function applySearch() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const found = filters.map(filter => filter(words));
  document.getElementById("no-match").hidden = !words.length || found.some(Boolean);
}

// The address keeps the search, so that a link can point at some rows.
function searchFromAddress() {
  search.value = new URLSearchParams(location.hash.slice(1)).get("q") ?? "";
  applySearch();
}

// Shows a long list of items in BODY, a part at a time.
function pager(body, count, size, draw) {
  const more = html("button", {class: "more"});
  let items = [], shown = 0;
  function extend() {
    body.append(...items.slice(shown, shown + size).flatMap(draw));
    shown = Math.min(items.length, shown + size);
    more.hidden = shown === items.length;
    more.textContent = `Show more (${items.length - shown} left)`;
  }
  function show(chosen, total) {
    [items, shown] = [chosen, 0];
    count.textContent = chosen.length === total ? total : `${chosen.length} of ${total}`;
    body.replaceChildren();
    extend();
  }
  more.onclick = extend;
  return {more, show, extend};
}

// Tables

const textOf = cell => typeof cell === "string" ? cell : cell[0];
const hasBar = cell => typeof cell !== "string" && cell.length > 3;
const detailsOf = cell => typeof cell === "string" ? "" : detailTexts[cell[2]];

function sortKey(cell, type) {
  if (type !== "number") return textOf(cell) || null;
  const number = hasBar(cell) ? cell[3] : parseFloat(textOf(cell).replace("≤", ""));
  const scale = {k: 1e3, M: 1e6, G: 1e9}[textOf(cell).match(/ ([kMG])$/)?.[1]] ?? 1;
  return Number.isFinite(number) ? number * scale : null;
}

// Rows with nothing in the column come last in either direction.
function sorted(rows, column, type, direction) {
  const compare = type === "number" ? (a, b) => a - b : naturally;
  return rows.map(row => [sortKey(row[column], type), row])
    .sort(([a], [b]) => a === null || b === null ? (a === null) - (b === null)
                                                 : direction * compare(a, b))
    .map(([, row]) => row);
}

function drawNumber(text) {
  return text.split(/( ±[\d.]+| ?\[\d+\])/).map((part, index) => {
    if (index % 2 === 0) return part;
    const number = part.match(/\[(\d+)\]/)?.[1];
    return number ? html("sup", {title: footnotes[number - 1]}, `[${number}]`)
                  : html("small", {}, part);
  });
}

function drawBar([, , , value, low, high], longest) {
  const percent = cycles => Math.min(100, Math.max(0, 100 * cycles / longest));
  return html("span", {class: "track", title: `${value} (${low} to ${high})`},
    html("span", {class: value > longest ? "bar cut" : "bar", style: `width:${percent(value)}%`}),
    low > longest ? [] : html("span",
      {class: "interval", style: `left:${percent(low)}%;width:${percent(high) - percent(low)}%`}));
}

function drawCell(cell, type, longest) {
  const content = type === "number" ? drawNumber(textOf(cell)) : textOf(cell);
  return html("td", {class: `${type} ${typeof cell === "string" ? "" : cell[1]}`},
    hasBar(cell) ? html("div", {class: "figure"}, html("span", {}, content), drawBar(cell, longest))
                 : content);
}

const drawFact = ([label, text]) => [html("dt", {}, textOf(label)), html("dd", {}, textOf(text))];

function drawFacts([, title, , facts]) {
  const list = html("dl"), pages = pager(list, html("small"), FACTS_AT_ONCE, drawFact);
  pages.show(facts, facts.length);
  return html("section", {}, html("h2", {}, title), list, pages.more);
}

function drawDetails(row, columns, sideBySide) {
  const cards = row.flatMap((cell, column) => !detailsOf(cell) ? [] : html("div", {},
    sideBySide ? html("b", {}, columns[column][0]) : [],
    html("dl", {}, detailsOf(cell).trimEnd().split("\n").flatMap(line => drawFact(line.split("\t"))))));
  return html("tr", {class: "details"},
    html("td", {colspan: columns.length}, html("div", {class: sideBySide ? "cards" : ""}, cards)));
}

// The cycles that fill a track. A few giants are cut short, rather than flatten all the others.
function longestBar(rows) {
  const ends = Float64Array.from(rows.flatMap(row => row.filter(hasBar).map(cell => cell[5]))).sort();
  return Math.min(ends.at(-1), 2.5 * ends[Math.floor(0.9 * ends.length)]) || 1;
}

function drawRow(row, columns, longest, sideBySide) {
  const line = html("tr", {}, row.map((cell, column) => drawCell(cell, columns[column][1], longest)));
  if (!row.some(detailsOf)) return line;
  line.tabIndex = 0;
  line.onclick = () => line.nextSibling?.className === "details"
    ? line.nextSibling.remove() : line.after(drawDetails(row, columns, sideBySide));
  line.onkeydown = event => event.key === "Enter" && line.click();
  return line;
}

function drawHeader(columns, sortBy) {
  const headers = columns.map(([title, type], column) => {
    const button = html("button", {}, title);
    button.onclick = () => {
      const descending = headers[column].getAttribute("aria-sort") === "ascending";
      for (const header of headers) header.removeAttribute("aria-sort");
      headers[column].setAttribute("aria-sort", descending ? "descending" : "ascending");
      sortBy(column, type, descending ? -1 : 1);
    };
    return html("th", {class: type, scope: "col"}, button);
  });
  return html("thead", {}, html("tr", {}, headers));
}

function drawTable([, title, columns, allRows, sideBySide]) {
  const body = html("tbody"), count = html("small");
  let rows = allRows, words = [], longest = 0;
  // Side by side, a row's bars compare its sources; otherwise all bars share one scale.
  const pages = pager(body, count, ROWS_AT_ONCE,
    row => drawRow(row, columns, sideBySide ? longestBar([row]) : longest, sideBySide));
  const searched = row =>
    row.filter((cell, column) => !hasBar(cell) && columns[column][1] !== "number").map(textOf).join(" ");

  function refresh() {
    const chosen = words.length ? rows.filter(row => matches(searched(row), words)) : rows;
    longest = longestBar(chosen);
    pages.show(chosen, rows.length);
    scroller.scrollTop = 0;
    section.hidden = !chosen.length;
    return chosen.length;
  }
  const header = drawHeader(columns, (...order) => {
    rows = sorted(allRows, ...order);
    refresh();
  });
  const hint = html("small", {}, sideBySide ? "Bars compare within a row. " : "",
    allRows.some(row => row.some(detailsOf)) ? "Select a row to see how it was measured." : "");
  const scroller = html("div", {class: "scroller"},
    html("table", {class: sideBySide && columns.length > 6 ? "dense" : ""}, header, body));
  const section = html("section", {}, html("h2", {}, title, count, hint), scroller, pages.more);
  scroller.onscroll = () => {
    if (scroller.scrollTop + 2 * scroller.clientHeight > scroller.scrollHeight) pages.extend();
  };
  filters.push(chosen => {
    words = chosen;
    return refresh();
  });
  return section;
}

// Charts

const PLOT = {left: 50, right: 420, top: 14, bottom: 200};

// Round numbers, the first and last of which enclose the data.
function cycleTicks(logarithmic, bottom, top) {
  if (logarithmic) {
    const first = Math.floor(Math.log10(bottom));
    return Array.from({length: Math.ceil(Math.log10(top)) - first + 1}, (_, i) => 10 ** (first + i));
  }
  const power = 10 ** Math.floor(Math.log10(top / 5));
  const step = power * [1, 2, 5, 10].find(factor => factor * power >= top / 5.001);
  return Array.from({length: Math.ceil(top / step) + 1}, (_, i) => i * step);
}

function drawAxes(points, parameter, ticks, x, y) {
  const parts = ticks.flatMap(tick => [
    svg("line", {class: "rule", x1: PLOT.left, x2: PLOT.right, y1: y(tick), y2: y(tick)}),
    svg("text", {x: PLOT.left - 8, y: y(tick) + 4, "text-anchor": "end"}, +tick.toPrecision(3))]);
  let free = -Infinity;
  for (const [label, position] of points) {
    if (x(position) - 3.5 * label.length < free) continue;
    free = x(position) + 3.5 * label.length + 12;
    parts.push(svg("text", {x: x(position), y: PLOT.bottom + 16, "text-anchor": "middle"}, label));
  }
  return [...parts, svg("text", {x: x(0.5), y: PLOT.bottom + 32, "text-anchor": "middle"}, parameter)];
}

function drawCurve([name, ...points], colour, parameter, x, y) {
  const trace = (list, field) => list.map(point => `${x(point[1])},${y(point[field])}`).join(" ");
  return svg("g", {fill: colour},
    svg("polygon", {points: `${trace(points, 4)} ${trace([...points].reverse(), 3)}`, opacity: 0.2}),
    svg("polyline", {points: trace(points, 2), fill: "none", stroke: colour, "stroke-width": 1.6}),
    points.map(([label, position, cycles, low, high]) =>
      svg("circle", {cx: x(position), cy: y(cycles), r: 2.5, stroke: "transparent", "stroke-width": 8},
        svg("title", {}, `${name}, ${parameter}=${label}: ${cycles} cycles (${low} to ${high})`))));
}

function drawChart([, title, parameter, logarithmic, bottom, top, curves]) {
  const ticks = cycleTicks(logarithmic, bottom, top);
  const scale = cycles => logarithmic ? Math.log(Math.max(cycles, ticks[0]) / ticks[0]) : cycles;
  const x = position => PLOT.left + position * (PLOT.right - PLOT.left);
  const y = cycles => PLOT.bottom - scale(cycles) / scale(ticks.at(-1)) * (PLOT.bottom - PLOT.top);
  const colourOf = index => COLOURS[index % COLOURS.length];
  const points = curves.flatMap(curve => curve.slice(1)).sort((a, b) => a[1] - b[1]);
  return html("figure", {}, html("figcaption", {}, title),
    svg("svg", {viewBox: "0 0 440 238", role: "img", "aria-label": title},
      drawAxes(points, parameter, ticks, x, y),
      curves.map((curve, index) => drawCurve(curve, colourOf(index), parameter, x, y))),
    html("div", {class: "legend"},
      curves.map(([name], index) => html("span", {style: `color:${colourOf(index)}`}, `● ${name}`)),
      html("span", {class: "quiet"}, logarithmic ? "cycles, log scale" : "cycles")));
}

function drawCharts(charts) {
  const cards = html("div", {class: "cards"}), count = html("small");
  const pages = pager(cards, count, CHARTS_AT_ONCE, drawChart);
  const section = html("section", {}, html("h2", {}, "Sweeps", count), cards, pages.more);
  filters.push(words => {
    const chosen = charts.filter(chart =>
      matches([chart[1], ...chart[6].map(([name]) => name)].join(" "), words));
    pages.show(chosen, charts.length);
    section.hidden = !chosen.length;
    return chosen.length;
  });
  return section;
}

// The page

function drawBlock(block, charts) {
  const [type, text] = block;
  if (type === "paragraph") return html("p", {class: block[2]}, text);
  if (type === "table") return drawTable(block);
  if (type === "facts") return drawFacts(block);
  if (type === "listing") return html("section", {}, html("h2", {}, text), html("pre", {tabindex: 0}, block[2]));
  return block === charts[0] ? drawCharts(charts) : [];
}

// One link for each kind of section.
function drawContents() {
  const seen = new Set();
  for (const heading of document.querySelectorAll("h2")) {
    const title = heading.firstChild.textContent.split(/[,(]|(?<=settings):/)[0].trim();
    if (!title || seen.has(title)) continue;
    seen.add(title);
    heading.parentNode.id = title.toLowerCase().replace(/\W+/g, "-");
    document.querySelector("nav").append(html("a", {href: `#${heading.parentNode.id}`}, title));
  }
}

const charts = blocks.filter(([type]) => type === "chart");
fill(document.querySelector("main"), {}, [
  html("p", {id: "no-match", class: "warning", role: "status"}, "Nothing matches the search."),
  blocks.flatMap(block => drawBlock(block, charts))]);
drawContents();
searchFromAddress();
addEventListener("hashchange", () => location.hash.startsWith("#q=") && searchFromAddress());
search.oninput = () => {
  applySearch();
  history.replaceState(null, "", `#${new URLSearchParams({q: search.value})}`);
};
