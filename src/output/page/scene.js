// The 3-D view: its camera, its switches and its picture.

const SCENE_ASPECT = 5 / 4, SAVED_WIDTH = 2400;
const PLEASING_LENGTH = 17, MOST_CELLS = 4, MOST_ATOMS_REPEATED = 4000;
const WIDE_CHANNELS = 0.18; // of the cell

const cellCount = (wanted) => Math.min(Math.max(Math.round(wanted), 1), MOST_CELLS);

function defaultCells(result) {
    const { cell, atoms } = result.structure;
    // The first view is nearly along a, so b and c fill the picture.
    const across = Math.max(PLEASING_LENGTH, 0.6 * Math.max(cell[1], cell[2]));
    const cells = [PLEASING_LENGTH, across, across].map((length, k) => cellCount(length / cell[k]));
    return atoms * cells[0] * cells[1] * cells[2] > MOST_ATOMS_REPEATED ? [1, 1, 1] : cells;
}

// Wide channels would hide the framework, and any would hide the hops.
function defaultOpacity({ diffusion }, { labels }) {
    if (diffusion) return 0.3;
    return labels.reduce((open, region) => open + (region > 0), 0) > WIDE_CHANNELS * labels.length ? 0.6 : 1;
}

// The direction to look from, and the one that is up. The more atoms lie behind each other, the less
// it strays from a. A block that is long in c lies on its side.
function obliqueView({ vectors }, cells, atoms) {
    const [, b, c] = vectors.map((row, k) => norm(row) * cells[k]), tilt = Math.min(0.26, 2 / Math.sqrt(atoms));
    return [[1, tilt, 0.8 * tilt], c > 1.3 * b ? [0, -1, 0] : [0, 0, 1]];
}

class Stage {
    constructor(field, renderer) {
        this.field = field;
        this.renderer = renderer;
        this.canvas = html("canvas", { role: "img", "aria-label": "The crystal and its pores" });
        this.scene = Object.assign(new THREE.Scene(), { background: new THREE.Color("#fff"), fog: new THREE.Fog("#fff") });
        this.camera = new THREE.OrthographicCamera();
        const lamp = new THREE.DirectionalLight("#fff", 0.68);
        lamp.position.set(-0.5, 0.7, 1);
        this.scene.add(new THREE.AmbientLight("#fff", 0.48), this.camera.add(lamp, lamp.target));
        byId("scene").append(this.canvas);

        this.controls = new THREE.TrackballControls(this.camera, this.canvas);
        Object.assign(this.controls, { staticMoving: true, rotateSpeed: 3, keys: [] });
        this.controls.addEventListener("change", () => this.drawSoon());
        this.controls.addEventListener("end", () => this.controls.update());
        for (const move of ["mousemove", "touchmove"]) addEventListener(move, () => this.controls.update());
        // The controls depend on the canvas's place and size, which change with the page's layout.
        this.canvas.addEventListener("pointerdown", () => {
            this.controls.handleResize();
            this.controls.panSpeed = this.canvas.clientWidth / this.camera.position.distanceTo(this.controls.target);
        });
        addEventListener("resize", () => this.drawSoon());
    }

    // Looks from `direction`, and fits the balls, each [centre, radius], into the picture.
    aim(direction, up, extent) {
        const { camera, controls } = this;
        const toward = vector(direction).normalize(), right = vector(up).cross(toward).normalize();
        const axes = [right, toward.clone().cross(right), toward].map((axis) => axis.toArray());
        const spans = axes.map((axis) => [smallest(extent.map(([at, radius]) => dot(at, axis) - radius)),
            largest(extent.map(([at, radius]) => dot(at, axis) + radius))]);
        const halves = spans.map(([low, high]) => (high - low) / 2), reach = norm(halves);
        const half = 1.04 * Math.max(halves[0] / SCENE_ASPECT, halves[1]);
        controls.target.set(...cartesian(spans.map(([low, high]) => (low + high) / 2), axes));
        camera.position.copy(controls.target).addScaledVector(toward, 3 * reach);
        camera.up.set(...axes[1]);
        camera.lookAt(controls.target);
        Object.assign(camera, { left: -half * SCENE_ASPECT, right: half * SCENE_ASPECT, top: half,
            bottom: -half, near: reach, far: 5 * reach, zoom: 1 }).updateProjectionMatrix();
        Object.assign(this.scene.fog, { near: 2.8 * reach, far: 4.3 * reach });
        this.draw();
    }

    drawSoon() {
        cancelAnimationFrame(this.frame);
        this.frame = requestAnimationFrame(() => this.draw());
    }

    draw(width = Math.round(this.canvas.clientWidth * Math.max(devicePixelRatio, 1.5))) {
        if (!width) return; // hidden
        const height = Math.round(width / SCENE_ASPECT), { canvas, renderer } = this;
        if (canvas.width !== width) renderer.setSize(width, height, false);
        renderer.render(this.scene, this.camera);
        const pen = Object.assign(canvas, { width, height }).getContext("2d");
        pen.drawImage(renderer.domElement, 0, 0);
        this.drawAxes(pen, width / 26, [width / 18, height - width / 18]);
    }

    drawAxes(pen, size, origin) {
        Object.assign(pen, { strokeStyle: COLOURS.ink, fillStyle: COLOURS.ink, lineWidth: size / 28,
            font: `italic ${size / 2.4}px ${FONT}`, textAlign: "center", textBaseline: "middle" });
        this.field.vectors.forEach((row, k) => {
            const { x, y } = vector(row).transformDirection(this.camera.matrixWorldInverse), long = Math.hypot(x, y);
            if (long < 0.1) return;
            pen.stroke(new Path2D(`M${origin}l${[size * x, -size * y]}`));
            pen.fillText("abc"[k], ...plus(origin, [x, -y], size * (1 + 0.28 / long)));
        });
    }

    savePicture() {
        this.draw(SAVED_WIDTH);
        this.canvas.toBlob((blob) => save(blob, "pores.png"));
        this.draw();
    }
}

// Each has a switch, and makes its model for a block of cells.
function layersOf(result, field, opacity) {
    const channels = channelSurface(field), pockets = pocketSurfaces(field, result.pockets);
    return [
        ["framework", "Framework", null, field.elements.length, (cells) => frameworkModel(field, cells)],
        ["channels", "Channels", COLOURS.channel, result.channels.length,
            (cells) => channelModel(field, channels, cells, opacity.valueAsNumber)],
        ["pockets", "Pockets", COLOURS.pocket, result.pockets.length,
            (cells) => pocketModel(field, result.pockets, pockets, cells)],
        ["spheres", "Blocking spheres", COLOURS.sphere, result.blocking_spheres.length,
            (cells) => sphereModel(blockingBalls(field, result, cells))],
        ...(result.diffusion ? [["hops", "Sites and hops", COLOURS.hop, result.diffusion.sites.length,
            (cells) => hopModel(field, result.diffusion, cells)]] : []),
        ["cell", "Cell", null, 1, (cells) => cellModel(field, norm(cartesian(cells, field.vectors)) / 900)],
    ].map(([id, name, colour, present, make]) => {
        const toggle = Object.assign(html("input", { type: "checkbox", id: `show-${id}` }),
            { checked: present > 0, disabled: !present });
        return { toggle, make, control: html("label", {}, toggle, colour ? swatch(colour) : [], name) };
    });
}

function sceneCaption(result, field) {
    const what = field.quantity === "energy" ? `where the least energy is under ${significant(field.threshold, 3)} kJ/mol`
        : result.settings.molecule ? "where the molecule's centre can be in some pose" : "where the probe's centre can be";
    return `Surfaces enclose ${what}, and are paler from within. A window narrower than the drawing's grid may look closed. ` +
        (field.elements.length ? "" : "There are too many atoms to draw. ") +
        "Drag to turn, scroll to zoom, and drag with the right button to move.";
}

function showScene(result, field) {
    let renderer;
    try {
        renderer = new THREE.WebGLRenderer({ antialias: true });
    } catch {
        byId("scene").append(notice("There is no 3-D view, since this browser has no WebGL."));
        return;
    }
    const opacity = html("input", { type: "range", id: "opacity", min: 0.1, max: 1, step: 0.05, value: defaultOpacity(result, field) });
    const layers = layersOf(result, field, opacity), [a, b, c] = field.vectors;
    byId("scene").append(html("div", { class: "controls" }, layers.map((layer) => layer.control),
        result.channels.length ? html("label", {}, "Opacity", opacity) : []));
    const stage = new Stage(field, renderer), oblique = obliqueView(field, defaultCells(result), result.structure.atoms);
    const counts = defaultCells(result).map((value, k) =>
        html("input", { type: "number", min: 1, max: MOST_CELLS, value, "aria-label": `Cells along ${"abc"[k]}` }));
    let extent;
    function build() {
        const cells = counts.map((input) => (input.value = cellCount(input.value)));
        for (const layer of layers) {
            layer.model?.traverse((part) => part.geometry?.dispose());
            stage.scene.remove(layer.model).add(layer.model = layer.make(cells));
            layer.model.visible = layer.toggle.checked;
        }
        extent = [...blockingBalls(field, result, cells),
            ...CUBE_CORNERS.map((corner) => [cartesian(corner.map((x, k) => x * cells[k]), field.vectors), 0.5])];
        stage.aim(...oblique, extent);
    }
    for (const input of counts) input.onchange = build;
    for (const layer of layers) {
        layer.toggle.onchange = () => {
            layer.model.visible = layer.toggle.checked;
            stage.draw();
        };
    }
    opacity.oninput = () => {
        layers.find((layer) => layer.model.skin).model.skin.opacity = opacity.valueAsNumber;
        stage.drawSoon();
    };
    const views = Object.entries({ a: [a, c], b: [b, c], c: [c, b], oblique });
    byId("scene").append(
        html("div", { class: "controls" },
            html("span", {}, field.elements.flatMap(({ symbol }) => [swatch(colourOf(symbol)), `${symbol}\u2002`])),
            html("span", {}, "Cells", counts),
            html("span", {}, "View", views.map(([name, view]) => button(name, () => stage.aim(...view, extent)))),
            button("Save PNG", () => stage.savePicture())),
        note(sceneCaption(result, field)));
    build();
}
