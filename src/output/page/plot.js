// Plots as SVG that stands alone when saved.

// 1, 2 or 5 times a power of ten, so that the span takes about `count` steps.
function roundStep(span, count) {
    const power = 10 ** Math.floor(Math.log10(span / count));
    return power * [1, 2, 5, 10].find((factor) => span / (factor * power) <= count * 1.2);
}

// `at` places a value between the pixels `from` and `to`.
function linearAxis(low, high, from, to, leastStep = 0) {
    const step = Math.max(roundStep(high - low || 1, 6), leastStep);
    const first = Math.floor(low / step), last = Math.max(Math.ceil(high / step), first + 1);
    return {
        ticks: range(last - first + 1).map((i) => +((first + i) * step).toPrecision(10)),
        at: (value) => from + (value / step - first) / (last - first) * (to - from),
    };
}

function logAxis(low, high, from, to) {
    const powers = linearAxis(Math.log10(low) - 0.1, Math.log10(high), from, to, 1);
    return {
        ticks: powers.ticks.map((power) => Number(`1e${power}`)),
        at: (value) => powers.at(Math.log10(value)),
    };
}

function sheet(width, height, name) {
    return svg("svg", { viewBox: `0 0 ${width} ${height}`, "font-family": FONT, "font-size": 13,
        fill: COLOURS.ink, role: "img", "aria-label": name });
}

const label = (x, y, text, anchor = "middle", more = {}) =>
    svg("text", { x, y, dy: "0.35em", "text-anchor": anchor, ...more }, String(text));
const stroke = (x1, y1, x2, y2, colour = COLOURS.ink) => svg("line", { x1, y1, x2, y2, stroke: colour });
const box = (x, y, width, height, colour) => svg("rect", { x, y, width, height, fill: colour });
const upright = (x, y, text) => label(0, 0, text, "middle", { transform: `translate(${x} ${y}) rotate(-90)` });
const curve = (points, colour, more = {}) =>
    svg("polyline", { points: points.join(" "), fill: "none", stroke: colour, "stroke-width": 1.6, ...more });

const tickText = (tick) => (tick && (Math.abs(tick) < 1e-3 || Math.abs(tick) >= 1e5) ? tick.toExponential().replace("+", "") : tick);

const FRAME = { width: 560, height: 330, left: 62, right: 500, top: 26, bottom: 280 };

// Both axes are made for FRAME.
function framedPlot(x, y, xTitle, yTitle) {
    const { width, height, left, right, top, bottom } = FRAME;
    return fill(sheet(width, height, `${yTitle} against ${xTitle}`), {}, [
        x.ticks.flatMap((tick) =>
            [stroke(x.at(tick), bottom, x.at(tick), bottom + 5), label(x.at(tick), bottom + 16, tickText(tick))]),
        y.ticks.flatMap((tick) =>
            [stroke(left - 5, y.at(tick), left, y.at(tick)), label(left - 8, y.at(tick), tickText(tick), "end")]),
        curve([[left, top], [left, bottom], [right, bottom], [right, top], [left, top]], COLOURS.ink,
            { "stroke-width": 1 }),
        label((left + right) / 2, bottom + 38, xTitle),
        upright(12, (top + bottom) / 2, yTitle),
    ]);
}

// Bars are {from, to, height, colour}, and may stand on a `base`.
function barPlot(bars, xTitle, yTitle, leastStep = 0) {
    const low = smallest(bars.map((bar) => bar.from)), high = largest(bars.map((bar) => bar.to));
    const x = linearAxis(low > 0 ? 0 : low, high + 0.01 * Math.abs(high), FRAME.left, FRAME.right);
    const peak = (bar) => (bar.base ?? 0) + bar.height;
    const y = linearAxis(0, 1.05 * largest(bars.map(peak)), FRAME.bottom, FRAME.top, leastStep);
    const plot = framedPlot(x, y, xTitle, yTitle);
    for (const bar of bars.filter((each) => each.height > 0))
        plot.prepend(box(x.at(bar.from), y.at(peak(bar)), x.at(bar.to) - x.at(bar.from),
            y.at(0) - y.at(bar.height), bar.colour));
    return { plot, x };
}

function plotFigure(plot, caption, fileName) {
    const saveIt = () =>
        save(new Blob([new XMLSerializer().serializeToString(plot)], { type: "image/svg+xml" }), fileName);
    return html("figure", {}, plot,
        html("figcaption", { class: "note" }, `${caption} `, button("Save SVG", saveIt)));
}
