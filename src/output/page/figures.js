// The result's numbers, as tables and plots.

const MOST_ROWS = 500;
const fixed = (digits) => (number) => number.toFixed(digits);

// A column is [heading, key, format]; it is left out where the result lacks the key.
const REGION_COLUMNS = [
    ["Dimensions", "dimensionality", String],
    ["Largest sphere (Å)", "included", fixed(3)],
    ["Largest sphere (Å)", "diameter", fixed(3)],
    ["Free sphere (Å)", "free", fixed(3)],
    ["Escape diameter (Å)", "escape_diameter", fixed(3)],
    ["Lowest energy (kJ/mol)", "lowest", fixed(2)],
    ["Escape barrier (kJ/mol)", "escape_barrier", fixed(1)],
    ["Henry (mol/kg/Pa)", "henry", (henry) => significant(henry, 3)],
    ["Volume (Å³)", "volume", (volume) => significant(volume, 3)],
    ["Surface (Å²)", "surface", (area) => significant(area, 3)],
    ["Not blocked (%)", "unblocked", (share) => (100 * share).toFixed(1)],
];

function showHeading({ structure, settings, channels, pockets, blocking_spheres }) {
    document.title = `${structure.name}: voidscope`;
    byId("name").append(structure.name);
    const probe = typeof settings.probe === "number" ? `a sphere of radius ${settings.probe} Å` : settings.probe;
    const forces = settings.cost === "energy" ? ` at ${settings.temperature} K` : "";
    byId("summary").append(`For ${probe}${forces}: ${counted(channels.length, "channel")}, ` +
        `${counted(pockets.length, "pocket")} and ${counted(blocking_spheres.length, "blocking sphere")}.`);
}

function splitRows(name, split, units) {
    return units.filter(() => split).map(([unit, suffix], i) =>
        [`${i ? "\u2003" : `${name}, `}${unit}`, ...["accessible", "inaccessible"].map((side) => significant(split[side + suffix]))]);
}

function showFigures(result) {
    const { structure, diameters } = result, short = (numbers) => numbers.map((x) => +x.toFixed(3)).join(", ");
    const section = (title, headings, rows) => rows.length &&
        byId("figures").append(html("h3", {}, title), table(headings, rows));
    section("Structure", null, [
        ["Atoms", Object.entries(structure.elements).map(([symbol, count]) => symbol + count).join(" ")],
        ["a, b, c (Å)", short(structure.cell.slice(0, 3))],
        ["α, β, γ (°)", short(structure.cell.slice(3))],
        ["Volume (Å³)", structure.volume.toFixed(1)],
        ["Density (g/cm³)", significant(structure.density)],
    ]);
    section("Diameters (Å)", null, !diameters ? [] : [
        ["Largest included sphere", diameters.included.toFixed(3)],
        ["Largest free sphere", diameters.free.toFixed(3)],
        ["Included along its way", diameters.included_along_free.toFixed(3)],
        ["Free along a, b, c", diameters.free_along.map(fixed(3)).join(", ")],
    ]);
    const named = (figures, names) => Object.entries(names).filter(([key]) => typeof figures?.[key] === "number")
        .map(([key, name]) => [name, significant(figures[key])]);
    section("Adsorption", null, named(result.adsorption, { henry: "Henry coefficient (mol/kg/Pa)",
        henry_unblocked: "\u2003with pockets unblocked", heat: "Heat of adsorption (kJ/mol)",
        void_fraction_accessible: "Helium void fraction", void_fraction: "\u2003with sealed pockets" }));
    section("Model", null, !result.energy ? [] : [
        ["Force field", result.settings.forcefield],
        ["Guest", result.settings.probe_model + (result.settings.quantum === "feynman-hibbs" ? ", with Feynman-Hibbs terms" : "")],
        ["Framework's charges", { structure: "from the file", forcefield: "from the force field", predicted: "predicted", none: "none" }[result.settings.charges]],
    ]);
    section("Energies (kJ/mol)", null, named(result.energy, { lowest: "Lowest", percolation: "Percolation",
        activation: "Activation", threshold: "Edge of the regions" }));
    const volumes = [["Å³", ""], ["cm³/g", "_cm3_per_g"], ["fraction", "_fraction"]];
    section("Pore space", ["", "Channels", "Pockets"], [
        ...splitRows("Surface", result.surface, [["Å²", ""], ["m²/g", "_m2_per_g"], ["m²/cm³", "_m2_per_cm3"]]),
        ...splitRows("Volume", result.volume, volumes),
        ...splitRows("Occupiable", result.occupiable, volumes),
    ]);
}

// Neighbours whose figures read alike share a row. Numbers are those of --regions.
function regionTable(kind, regions) {
    const columns = REGION_COLUMNS.filter(([, key]) => regions.some((region) => key in region)), rows = [];
    regions.forEach((region, i) => {
        const cells = columns.map(([, key, format]) => (typeof region[key] === "number" ? format(region[key]) : "–"));
        if (String(rows.at(-1)?.cells) !== String(cells)) rows.push({ first: i + 1, cells, centre: region.centre });
        rows.at(-1).last = i + 1;
    });
    const shown = rows.slice(0, MOST_ROWS).map(({ first, last, cells, centre }) =>
        [first === last ? first : `${first}–${last}`, ...cells, centre.map(fixed(3)).join(", ")]);
    return html("div", { class: "scroll" },
        table([kind, ...columns.map(([heading]) => heading), "Centre of the first"], shown),
        rows.length > MOST_ROWS ? note("The JSON result lists the rest.") : []);
}

function showRegions({ channels, pockets }) {
    if (channels.length) byId("regions").append(regionTable("Channel", channels));
    if (pockets.length) byId("regions").append(html("br", {}), regionTable("Pocket", pockets));
    if (!channels.length && !pockets.length) byId("regions").append(note("The probe fits nowhere."));
}

function poreSizeFigure({ diameter, dv_dd: density }) {
    const bars = range(diameter.length - 1).map((i) => ({ from: diameter[i], to: diameter[i + 1], colour: COLOURS.channel,
        height: density[i] }));
    const beyond = diameter.map(() => 0);
    for (let i = beyond.length - 1; i >= 0; i--) beyond[i] = (density[i] ?? 0) + (beyond[i + 1] ?? 0);
    const cumulative = beyond.map((sum) => sum / beyond[0]);
    const { plot, x } = barPlot(bars, "Pore diameter (Å)", "dV/dD (cm³/g/Å)");
    const { right, top, bottom, width } = FRAME, y = (share) => bottom + (top - bottom) * share / 1.05;
    fill(plot, {}, [
        curve(diameter.map((size, i) => [x.at(size), y(cumulative[i])]), COLOURS.ink,
            { "stroke-width": 1, "stroke-dasharray": "4 3" }),
        [0, 0.25, 0.5, 0.75, 1].flatMap((share) =>
            [stroke(right, y(share), right + 5, y(share)), label(right + 8, y(share), share, "start")]),
        upright(width - 10, (top + bottom) / 2, "Share in wider pores"),
    ]);
    return plotFigure(plot, "The channels' occupiable volume by the largest empty sphere that holds each point (bars), " +
        "and its running total (dashed).", "pore-sizes.svg");
}

const POCKET_PLOTS = [
    ["escape_barrier", "Escape barrier (kJ/mol)", "the barrier to a channel"],
    ["diameter", "Pocket diameter (Å)", "the largest sphere inside"],
    ["volume", "Pocket volume (Å³)", "volume"],
];

// None where the pockets are all alike.
function pocketFigure(pockets) {
    const [key, title, words] = POCKET_PLOTS.find(([each]) => pockets.every((pocket) => pocket[each] >= 0)) ?? [];
    if (!key) return [];
    const step = roundStep(largest(pockets.map((pocket) => pocket[key])) || 1, 60);
    const binOf = (pocket) => Math.floor(pocket[key] / step);
    const bars = grouped(pockets, binOf).map((alike) =>
        ({ from: binOf(alike[0]) * step, to: (binOf(alike[0]) + 1) * step, height: alike.length, colour: COLOURS.pocket }));
    return bars.length < 2 ? [] : plotFigure(barPlot(bars, title, "Pockets per cell", 1).plot, `Pockets by ${words}.`, "pockets.svg");
}

function showPlots(result) {
    const { psd, pockets, channels, settings } = result;
    if (psd?.diameter.length > 1) byId("plots").append(poreSizeFigure(psd));
    else byId("plots").before(note("There is no pore size distribution, since " + (
        settings.molecule ? "it is defined for a hard sphere."
        : !channels.length ? "it is that of the channels, and there is none."
        : psd ? "the channels are too small to sample." : "psd was not among the measures.")));
    fill(byId("plots"), {}, [pocketFigure(pockets)]);
}

function showSettings({ structure, settings, grid, devices, timings }) {
    const plain = (value) => (typeof value !== "object" || !value ? String(value)
        : Array.isArray(value) ? value.map((item) => (typeof item === "object" ? `(${plain(item)})` : item)).join(", ")
        : Object.entries(value).map(([key, item]) => `${key.replaceAll("_", " ")} ${plain(item) || "none"}`).join("; "));
    const rows = Object.entries({
        file: structure.path, ...(structure.frame ? { frame: structure.frame } : {}), ...settings,
        grid: grid.shape.join(" × "),
        computed_on: devices.map(({ id, name }) => `${id} (${name})`),
        analysis_time: `${significant(timings.analysis, 3)} s`,
    });
    byId("settings").append(table(null, rows.map(([key, value]) => [key.replaceAll("_", " "), plain(value)]), "words"));
}

function showReport() {
    const result = readData("result"), field = readField(result);
    showHeading(result);
    showWarnings(result.warnings);
    showIsotherm(result);
    showDiffusion(result);
    showFigures(result);
    showRegions(result);
    showSettings(result);
    showPlots(result);
    showSlices(result, field);
    showScene(result, field);
    byId("version").append(result.settings.version);
}
