// An isotherm, as a plot with error bars and a table.

// A point that has not converged is a cross, and no line leads to it.
function isothermMarks(points, gas, x, y) {
    const colour = GAS_COLOURS[gas];
    return points.flatMap(({ pressure, converged, components }, i) => {
        const { loading, error } = components[gas], u = x.at(pressure), v = y.at(loading), next = points[i + 1];
        const bar = [loading - error, loading + error].map(y.at);
        return [
            stroke(u, bar[0], u, bar[1], colour), ...bar.map((end) => stroke(u - 3, end, u + 3, end, colour)),
            ...(converged ? [svg("circle", { cx: u, cy: v, r: 2.5, fill: colour })]
                : [-5, 5].map((side) => curve([[u - 5, v - side], [u + 5, v + side]], colour, { class: "unconverged" }))),
            ...(converged && next?.converged
                ? [stroke(u, v, x.at(next.pressure), y.at(next.components[gas].loading), colour)] : []),
        ];
    });
}

function isothermFigure({ gases, points: listed, temperature }) {
    const points = [...listed].sort((a, b) => a.pressure - b.pressure), { left, right, top, bottom } = FRAME;
    const x = logAxis(points[0].pressure / 1e5, points.at(-1).pressure / 1e5, left, right);
    const tops = points.flatMap(({ components }) => components.map(({ loading, error }) => loading + error));
    const y = linearAxis(0, 1.05 * largest(tops), bottom, top);
    const inPascals = { at: (pressure) => x.at(pressure / 1e5) };
    const plot = fill(framedPlot(x, y, "Pressure (bar)", "Absolute loading (mol/kg)"), {}, gases.map(({ probe }, gas) => [
        ...isothermMarks(points, gas, inPascals, y),
        label(left + 12, top + 16 * (gas + 1), probe, "start", { fill: GAS_COLOURS[gas] })]));
    const crosses = points.every(({ converged }) => converged) ? "" : " Crosses have not converged.";
    return plotFigure(plot, `At ${temperature} K, with one standard error.${crosses}`, "isotherm.svg");
}

function showIsotherm({ isotherm }) {
    if (!isotherm) return;
    const { gases, points, bet, working_capacity: capacity } = isotherm;
    const state = (converged) => (converged ? "" : "not converged");
    const rows = points.flatMap(({ pressure, converged, condensed, components }) => components.map((gas) => [
        pressure, gas.probe, withError(gas.loading, gas.error), significant(gas.excess), significant(gas.volumetric),
        withError(gas.heat, gas.heat_error), ...(gases.length > 1 ? [withError(gas.selectivity, gas.selectivity_error)] : []),
        `${state(converged)}${condensed ? " liquid" : ""}`]));
    const headings = ["Pressure (Pa)", "Gas", "Loading (mol/kg)", "Excess", "cm³(STP)/cm³", "Heat (kJ/mol)",
        ...(gases.length > 1 ? ["Selectivity"] : []), ""];
    byId("isotherm").hidden = false;
    fill(byId("isotherm"), {}, [
        html("div", { class: "row" }, isothermFigure(isotherm), html("div", { class: "scroll" }, table(headings, rows))),
        (capacity?.components ?? []).map((gas) => note(`Working capacity for ${gas.probe}, from ${capacity.pressure} Pa to ` +
            `${capacity.release_pressure} Pa at ${capacity.release_temperature} K: ${withError(gas.capacity, gas.error)} mol/kg ` +
            state(capacity.converged))),
        bet ? note(`BET area: ${withError(bet.area, bet.error)} m²/g, fitted from ${bet.lowest_pressure} to ${bet.highest_pressure} Pa.`) : [],
    ]);
}
