// Building the page. Strings only ever become text nodes or attributes' values, never markup.
"use strict";

const COLOURS = { channel: "#2f7fc1", pocket: "#ee8a2a", sphere: "#3aa876", hop: "#c2417a", ink: "#1d2530" };
const GAS_COLOURS = ["#2f7fc1", "#ee8a2a", "#3aa876", "#c2417a", "#7a5cc2", "#8a6d3b", "#1d9fb0", "#1d2530"];
const FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif";

const byId = (id) => document.getElementById(id);
const readData = (name) => JSON.parse(byId(`${name}-data`).textContent);
const range = (count) => Array.from({ length: count }, (_, i) => i);
const largest = (numbers) => numbers.reduce((a, b) => Math.max(a, b), -Infinity);
const smallest = (numbers) => numbers.reduce((a, b) => Math.min(a, b), Infinity);
const counted = (count, noun) => `${count || "no"} ${noun}${count === 1 ? "" : "s"}`;

function fill(node, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    for (const child of children.flat()) node.append(child);
    return node;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
    fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const note = (text) => html("p", { class: "note" }, text);
const notice = (text) => html("p", { class: "notice" }, text);
const swatch = (colour) => html("span", { class: "swatch", style: `background: ${colour}` });

function button(label, onclick) {
    return Object.assign(html("button", {}, label), { onclick });
}

function table(headings, rows, kind = "numbers") {
    const line = (tag, cells) => html("tr", {}, cells.map((cell) => html(tag, {}, cell)));
    return html("table", { class: kind }, headings ? line("th", headings) : [],
        rows.map((cells) => line("td", cells)));
}

function significant(number, digits = 4) {
    if (number === 0) return "0";
    const size = Math.abs(number);
    if (size < 1e-3 || size >= 1e7) return number.toExponential(digits - 1);
    return size >= 10 ** (digits - 1) ? number.toFixed(0) : number.toPrecision(digits);
}

const withError = (value, error) =>
    (value === null || error === null ? "–" : `${significant(value)} ± ${significant(error, 2)}`);

// Items with the same key, in the order in which keys first appear.
function grouped(items, keyOf) {
    const groups = new Map();
    for (const item of items) {
        const key = keyOf(item);
        if (!groups.has(key)) groups.set(key, []);
        groups.get(key).push(item);
    }
    return [...groups.values()];
}

function save(blob, name) {
    html("a", { href: URL.createObjectURL(blob), download: name }).click();
}

function showWarnings(warnings) {
    fill(byId("warnings"), {}, warnings.map((text) => html("li", {}, text))).hidden = !warnings.length;
}

addEventListener("error", (event) =>
    document.body.prepend(notice(`This page is incomplete: ${event.message}`)));
