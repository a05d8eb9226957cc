// A whole study: a scatter plot, a table, and its failures and warnings. Lines are known by their
// indices. The points are drawn on a canvas and the table shows one page, so many lines stay quick.

const LINES_IN_PAGE = 50, CANVAS_SCALE = 3, NEAR_POINTER = 8;

class Study {
    constructor({ columns }) {
        this.numeric = columns.filter(({ values }) => values.some((value) => typeof value === "number")).map(({ name }) => name);
        this.columns = new Map(columns.map(({ name, values }) =>
            [name, this.numeric.includes(name) ? values.map((value) => (value === "inf" ? Infinity : value)) : values]));
        this.all = range(columns[0]?.values.length ?? 0);
        this.shown = this.all;
        this.views = [];
    }

    column(name) { return this.columns.get(name) ?? []; }

    codesOf(line) { return this.column("warning_codes")[line]?.split(" ") ?? []; }

    // Failures of one kind differ only in their files, names and numbers.
    failureOf(line) {
        const words = this.column("error")[line]?.replace(this.column("path")[line], "").replace(/ '[^']*'/g, "").match(/\b[a-z]{3,}\b/g);
        return words && `${this.column("cause")[line]} ${words.join(" ")}`;
    }

    show(lines, why = "") {
        this.shown = lines;
        byId("shown").textContent = lines === this.all ? "" : `Showing ${counted(lines.length, "structure")} ${why}.`;
        for (const view of this.views) view.draw();
    }
}

function chooser(id, names, chosen, onchange) {
    return Object.assign(html("select", { id }, names.map((name) => html("option", { value: name }, name))), { value: chosen, onchange });
}

class Scatter {
    constructor(study, onPick) {
        this.study = study;
        const plain = study.numeric.filter((name) => !/^(rank|score|frame)$|_error/.test(name));
        const wanted = { y: plain[0], x: study.columns.has("score") || !study.columns.has("free") ? plain[1] : "free" };
        this.axes = Object.fromEntries(["x", "y"].map((axis) => {
            const log = html("input", { type: "checkbox", id: `log-${axis}` });
            log.onchange = () => this.draw();
            const name = chooser(`column-${axis}`, study.numeric, wanted[axis] ?? study.numeric[0], () => this.choose(axis));
            return [axis, { name, log }];
        }));
        this.canvas = html("canvas", { width: CANVAS_SCALE * FRAME.width, height: CANVAS_SCALE * FRAME.height });
        this.frame = html("div", { id: "scatter" });
        this.caption = html("p", { class: "note", id: "pointed" });
        this.canvas.onmousemove = (event) => this.describe(this.lineAt(event));
        this.canvas.onclick = (event) => this.lineAt(event) !== undefined && onPick(this.lineAt(event));
        fill(byId("plot"), {}, [
            html("div", { class: "controls" }, Object.entries(this.axes).flatMap(([axis, { name, log }]) =>
                [html("label", {}, axis, name), html("label", {}, log, "logarithmic")])), this.frame, this.caption]);
        for (const axis of ["x", "y"]) this.guessScale(axis);
    }

    // Logarithmic where a few large values would squeeze all the others against the axis.
    guessScale(axis) {
        const values = this.study.column(this.axes[axis].name.value).filter(Number.isFinite).sort((a, b) => a - b);
        const positive = values.filter((value) => value > 0);
        this.axes[axis].log.checked = positive.length > 0.5 * values.length && positive.at(-1) > 30 * positive[positive.length >> 1];
    }

    choose(axis) {
        this.guessScale(axis);
        this.draw();
    }

    draw() {
        const [x, y] = ["x", "y"].map((axis) => ({ name: this.axes[axis].name.value, isLog: this.axes[axis].log.checked,
            values: this.study.column(this.axes[axis].name.value) }));
        const has = ({ values, isLog }, line) => Number.isFinite(values[line]) && (!isLog || values[line] > 0);
        const lines = this.study.shown.filter((line) => has(x, line) && has(y, line));
        const scaleOf = ({ values, isLog }, from, to) => {
            const shown = lines.length ? lines.map((line) => values[line]) : [1];
            return (isLog ? logAxis : linearAxis)(smallest(shown), largest(shown), from, to);
        };
        const across = scaleOf(x, FRAME.left, FRAME.right), up = scaleOf(y, FRAME.bottom, FRAME.top);
        this.points = lines.map((line) => [across.at(x.values[line]), up.at(y.values[line]), line]);
        this.frame.replaceChildren(framedPlot(across, up, x.name, y.name), this.canvas);
        const pen = this.canvas.getContext("2d"), radius = lines.length > 2000 ? 1.2 : 2.2;
        pen.setTransform(CANVAS_SCALE, 0, 0, CANVAS_SCALE, 0, 0);
        pen.clearRect(0, 0, FRAME.width, FRAME.height);
        Object.assign(pen, { fillStyle: COLOURS.channel, globalAlpha: lines.length > 2000 ? 0.35 : 0.7 });
        for (const [u, v] of this.points) {
            pen.beginPath();
            pen.arc(u, v, radius, 0, 2 * Math.PI);
            pen.fill();
        }
        this.describe();
    }

    lineAt({ clientX, clientY }) {
        const { left, top, width } = this.canvas.getBoundingClientRect(), scale = FRAME.width / width;
        let nearest, least = NEAR_POINTER;
        for (const [u, v, line] of this.points) {
            const distance = Math.hypot(u - scale * (clientX - left), v - scale * (clientY - top));
            if (distance < least) [nearest, least] = [line, distance];
        }
        return nearest;
    }

    describe(line) {
        const valueOf = ({ name }) => `${name.value} ${significant(this.study.column(name.value)[line])}`;
        this.caption.textContent = line === undefined
            ? `${counted(this.points.length, "point")}, of ${counted(this.study.shown.length, "structure")}. Point at one for its name, and click to find it in the table.`
            : `${this.study.column("name")[line]}: ${valueOf(this.axes.x)}, ${valueOf(this.axes.y)}`;
    }
}

class Lines {
    constructor(study) {
        Object.assign(this, { study, first: 0, holder: html("div", { class: "scroll" }), place: html("span", { class: "note" }) });
        fill(byId("lines"), {}, [this.holder, html("div", { class: "controls" },
            button("Previous", () => this.turn(this.first - LINES_IN_PAGE)), button("Next", () => this.turn(this.first + LINES_IN_PAGE)), this.place)]);
    }

    // Empty cells come last either way.
    draw() {
        const values = this.study.column(this.sortedBy), sign = this.rising ? 1 : -1;
        this.lines = !this.sortedBy ? this.study.shown : [...this.study.shown].sort((a, b) =>
            (values[a] === null) - (values[b] === null) || sign * ((values[a] > values[b]) - (values[a] < values[b])));
        this.turn(0);
    }

    sortBy(name) {
        this.rising = name === this.sortedBy ? !this.rising : name === "rank" || !this.study.numeric.includes(name);
        this.sortedBy = name;
        this.draw();
    }

    find(line) { this.turn(this.lines.indexOf(line)); }

    turn(first) {
        if (first && first >= this.lines.length) return;
        this.first = Math.max(first, 0);
        const names = [...this.study.columns.keys()], page = this.lines.slice(this.first, this.first + LINES_IN_PAGE);
        const shown = (value) => (typeof value !== "number" || Number.isInteger(value) && Math.abs(value) < 1e7 ? value ?? "" : significant(value));
        const made = table(names.map((name) => name + (name !== this.sortedBy ? "" : this.rising ? " ▲" : " ▼")),
            page.map((line) => names.map((name) => shown(this.study.column(name)[line]))), "");
        made.querySelectorAll("th").forEach((heading, k) => (heading.onclick = () => this.sortBy(names[k])));
        const { scrollLeft } = this.holder;
        this.holder.replaceChildren(made);
        this.holder.scrollTo(scrollLeft, 0);
        this.place.textContent = `${this.first + (page.length > 0)} to ${this.first + page.length} of ${this.lines.length}. Click a heading to sort by it.`;
    }
}

// The commonest first, each with a button that shows only its structures.
function showKinds(study, id, headings, pairs, cellsOf) {
    const kinds = grouped(pairs, ([kind]) => kind).sort((a, b) => b.length - a.length);
    byId(id).append(kinds.length ? table(["Structures", ...headings], kinds.map((alike) => {
        const [kind, line] = alike[0], cells = cellsOf(kind, line);
        return [button(String(alike.length), () => study.show(alike.map(([, each]) => each), `with ${cells[0]}`)), ...cells];
    }), "words") : note("None."));
}

function showReport() {
    const data = readData("study"), study = new Study(data), statuses = grouped(study.all, (line) => study.column("status")[line]);
    document.title = byId("name").textContent = data.results;
    byId("summary").textContent = `${counted(study.all.length, "structure")}: ` +
        statuses.map((lines) => `${lines.length} ${study.column("status")[lines[0]].replace("_", " ")}`).join(", ");
    const search = html("input", { type: "search", id: "search", placeholder: "Name or path" });
    search.oninput = () => study.show(!search.value ? study.all : study.all.filter((line) =>
        ["name", "path"].some((name) => study.column(name)[line].toLowerCase().includes(search.value.toLowerCase()))), "by name");
    fill(byId("filters"), {}, [search, button("Show all", () => search.oninput(search.value = "")), html("span", { id: "shown" })]);
    const lines = new Lines(study);
    study.views.push(lines, new Scatter(study, (line) => lines.find(line)));
    showKinds(study, "failures", ["Cause", "One of them"], study.all.filter((line) => study.column("error")[line]).map((line) => [study.failureOf(line), line]),
        (_, line) => [study.column("cause")[line], study.column("error")[line]]);
    showKinds(study, "codes", ["Code"], study.all.flatMap((line) => study.codesOf(line).map((code) => [code, line])), (code) => [code]);
    fill(byId("settings"), {}, [html("p", {}, data.settings), data.where ? html("p", {}, `Past the geometry only where ${data.where}.`) : []]);
    byId("version").append(data.version);
    study.show(study.all);
}
