// Diffusion, as a table, the mean squared displacement, and the free energy along each channel.

const METHOD_NAMES = { md: "molecular dynamics", tst: "transition-state theory", none: "no channel" };
const MOST_PROFILES = 8;

// The line has the slope of the coefficient, and goes through the last point.
function displacementFigure({ displacement: { interval, mean_square: squares }, coefficient, method, probe }) {
    const { left, right, top, bottom } = FRAME, end = interval * squares.length, last = squares.at(-1);
    // A slow guest's displacements are tiny, so they are given in a power of ten.
    const power = last > 0 && last < 0.1 ? Math.floor(Math.log10(last)) : 0, unit = 10 ** power;
    const x = linearAxis(0, end, left, right), y = linearAxis(0, 1.05 * largest(squares) / unit, bottom, top);
    const place = (time, square) => [x.at(time), y.at(square / unit)];
    const plot = fill(framedPlot(x, y, "Time (ps)", `Mean squared displacement (${power ? `1e${power} ` : ""}Å²)`), {}, [
        curve([place(end / 2, last - 3e8 * coefficient * end), place(end, last)], COLOURS.pocket),
        squares.map((square, i) => place((i + 1) * interval, square))
            .map(([cx, cy]) => svg("circle", { cx, cy, r: 2.5, fill: COLOURS.channel }))]);
    const what = method === "tst" ? "between sites, from the paths shot at the windows" : "along the channels";
    return plotFigure(plot, `Of ${probe}, ${what}. The line is the slope that was taken.`, "displacement.svg");
}

// A window that the grid has closed leaves a gap.
function profileFigure(profiles) {
    const { left, right, top, bottom } = FRAME, shown = profiles.slice(0, MOST_PROFILES);
    const x = linearAxis(0, largest(shown.map(({ length }) => length)), left, right);
    const room = (bottom - top) / (bottom - top - 16 * (shown.length + 1)); // for the legend
    const y = linearAxis(0, room * largest(shown.flatMap(({ free_energy }) => free_energy)), bottom, top);
    const plot = fill(framedPlot(x, y, "Distance along the channel (Å)", "Free energy (kJ/mol)"), {},
        shown.map(({ channel, direction, length, free_energy: energies }, n) => [
            ...energies.flatMap((energy, i) => {
                const next = energies[(i + 1) % energies.length], at = (k) => x.at(length * k / energies.length);
                return energy === null || next === null ? [] : [stroke(at(i), y.at(energy), at(i + 1), y.at(next), GAS_COLOURS[n])];
            }),
            label(left + 12, top + 16 * (n + 1), `channel ${channel} [${direction.join(" ")}]`, "start", { fill: GAS_COLOURS[n] })]));
    const more = profiles.length > shown.length ? ` These are the first ${shown.length} of ${profiles.length}.` : "";
    return plotFigure(plot, `Over one period, from all of the channel in each plane across it.${more}`, "free_energy.svg");
}

function showDiffusion({ diffusion }) {
    if (!diffusion) return;
    const { runs = [diffusion], activation = [], profiles } = diffusion, several = runs.at(-1).probe !== runs[0].probe;
    const rows = runs.map((run) => [run.probe, run.temperature, withError(run.coefficient, run.error),
        run.principal.map(({ value }) => significant(value, 2)).join(", "), withError(run.permeability, run.permeability_error),
        ...(several ? [withError(run.diffusion_selectivity, run.diffusion_selectivity_error),
            withError(run.membrane_selectivity, run.membrane_selectivity_error)] : []),
        `${METHOD_NAMES[run.method]}${run.converged ? "" : ", not converged"}`]);
    const headings = ["Gas", "K", "Coefficient (m²/s)", "Principal values", "Permeability (Barrer)",
        ...(several ? [`${runs[0].probe} over it: by diffusion`, "as a membrane"] : []), "Method"];
    byId("diffusion").hidden = false;
    fill(byId("diffusion"), {}, [
        html("div", { class: "scroll" }, table(headings, rows)),
        activation.map(({ probe, energy, error, converged }) =>
            note(`Activation energy of ${probe}: ${withError(energy, error)} kJ/mol${converged ? "" : ", not converged"}.`)),
        note(`At infinite dilution in a rigid framework, with new velocities every ${diffusion.thermostat_time} ps in the mean.`),
        profiles.length ? html("div", { class: "row" }, displacementFigure(diffusion), profileFigure(profiles)) : []]);
}
