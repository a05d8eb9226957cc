// What the 3-D view shows of a block of `cells` along a, b and c. Lengths are in Å.

// What lies this near a face is shown on the opposite one too.
const ATOM_ON_FACE = 0.02, POCKET_ON_FACE = 1;
const LINING = "#7db8e8"; // a channel's surface from within
const HOP_RADII = [0.22, 0.14, 0.08, 0.04]; // for each tenfold fall in flux
const BOND_SLACK = 0.4, BOND_RADIUS = 0.11;
const ELEMENT_COLOURS = {
    H: "#e9e9e9", B: "#f0b0b0", C: "#606770", N: "#3f5fd6", O: "#d8453c", F: "#9ad860", Al: "#b49cb4",
    Si: "#d9c08c", P: "#b070c8", S: "#e6d23c", Cl: "#3cc43c", Fe: "#b8562c", Co: "#e08aa4",
    Ni: "#58b858", Cu: "#1fa8a0", Zn: "#8486b8", Br: "#962c2c", Zr: "#7ccccc",
};
const colourOf = (element) => ELEMENT_COLOURS[element] ?? "#a684a0";

const vector = (at) => new THREE.Vector3(...at);
const paintOf = (color, more = {}) =>
    new THREE.MeshPhongMaterial({ color, specular: "#303030", shininess: 40, ...more });
const shiftsInto = ({ widths }, cells, at, rim) =>
    shiftsBetween(at.map((x, k) => -x - rim / widths[k]), at.map((x, k) => cells[k] - x + rim / widths[k]));
const groupOf = (objects) => objects.reduce((group, object) => group.add(object), new THREE.Group());

function copies(geometry, material, matrices) {
    const mesh = new THREE.InstancedMesh(geometry, material, matrices.length);
    matrices.forEach((matrix, i) => mesh.setMatrixAt(i, matrix));
    return Object.assign(mesh, { frustumCulled: false });
}

// Balls are [centre, radius], and rods [from, to].
function balls(list, material, detail) {
    return copies(new THREE.SphereBufferGeometry(1, 2 * detail, detail), material, list.map(([at, radius]) =>
        new THREE.Matrix4().makeScale(radius, radius, radius).setPosition(vector(at))));
}

function rods(list, material, radius) {
    const rod = new THREE.CylinderBufferGeometry(radius, radius, 1, 10, 1, true).translate(0, 0.5, 0);
    return copies(rod, material, list.map(([from, to]) => {
        const along = vector(plus(to, from, -1)), stretch = vector([1, along.length(), 1]);
        const turn = new THREE.Quaternion().setFromUnitVectors(vector([0, 1, 0]), along.normalize());
        return new THREE.Matrix4().compose(vector(from), turn, stretch);
    }));
}

// Gives each atom the `halves` of its bonds.
function findBonds(atoms) {
    const reach = 2 * largest(atoms.map((atom) => atom.radius)) + BOND_SLACK;
    const binOf = (at) => at.map((x) => Math.floor(x / reach)), keyOf = ([i, j, k]) => (i * 65536 + j) * 65536 + k;
    const bins = new Map(grouped(atoms, (atom) => keyOf(binOf(atom.at))).map((bin) => [keyOf(binOf(bin[0].at)), bin]));
    const steps = shiftsBetween([-1, -1, -1], [1, 1, 1]).map(keyOf);
    for (const atom of atoms) {
        const key = keyOf(binOf(atom.at));
        atom.halves = steps.flatMap((step) => bins.get(key + step) ?? [])
            .filter((other) => other !== atom &&
                norm(plus(other.at, atom.at, -1)) < atom.radius + other.radius + BOND_SLACK)
            .map((other) => [atom.at, plus(atom.at, plus(other.at, atom.at, -1), 0.5)]);
    }
}

function frameworkModel(field, cells) {
    const atoms = field.elements.flatMap(({ symbol, covalent_radius, positions }) =>
        positions.flatMap((at) => shiftsInto(field, cells, at, ATOM_ON_FACE).map((shift) =>
            ({ symbol, radius: covalent_radius, at: cartesian(plus(at, shift), field.vectors) }))));
    findBonds(atoms);
    return groupOf(grouped(atoms, (atom) => atom.symbol).flatMap((alike) => {
        const material = paintOf(colourOf(alike[0].symbol)), size = 0.1 + 0.2 * alike[0].radius;
        return [balls(alike.map((atom) => [atom.at, size]), material, atoms.length > 5000 ? 6 : 10),
            rods(alike.flatMap((atom) => atom.halves), material, BOND_RADIUS)];
    }));
}

// A mesh in the grid's steps, moved by whole cells.
function onGrid(field, geometry, material, shift) {
    const mesh = new THREE.Mesh(geometry, material);
    mesh.matrixAutoUpdate = false;
    mesh.matrix.makeBasis(...field.vectors.map((row, k) => vector(row).divideScalar(field.shape[k])))
        .setPosition(vector(cartesian(shift, field.vectors)));
    return mesh;
}

// A first pass lays down depths alone, so that only the nearest sheet tints what is behind it.
function channelModel(field, surface, cells, opacity) {
    const both = { side: THREE.DoubleSide, transparent: true };
    const skin = paintOf(COLOURS.channel, { ...both, opacity });
    skin.onBeforeCompile = (shader) => {
        shader.uniforms.lining = { value: new THREE.Color(LINING) };
        shader.fragmentShader = `uniform vec3 lining;\n${shader.fragmentShader}`
            .replace("#include <color_fragment>", "if (!gl_FrontFacing) diffuseColor.rgb = lining;");
    };
    const passes = [new THREE.MeshBasicMaterial({ ...both, colorWrite: false }), skin];
    return Object.assign(groupOf(shiftsBetween([0, 0, 0], cells.map((n) => n - 1)).flatMap((shift) => passes.map((pass, i) =>
        Object.assign(onGrid(field, surface, pass, shift), { renderOrder: i + 1 })))), { skin });
}

// The grid can miss a small pocket, which is then marked by a ball at its centre.
function pocketModel(field, pockets, surfaces, cells) {
    const skin = paintOf(COLOURS.pocket), meshes = [], missed = [];
    pockets.forEach(({ centre }, i) => {
        for (const shift of shiftsInto(field, cells, centre, POCKET_ON_FACE)) {
            meshes.push(...surfaces[i].map((piece) => onGrid(field, piece, skin, shift)));
            if (!surfaces[i].length) missed.push([cartesian(plus(centre, shift), field.vectors), 0.15]);
        }
    });
    return groupOf([...meshes, balls(missed, paintOf(COLOURS.pocket), 8)]);
}

function blockingBalls(field, result, cells) {
    return result.blocking_spheres.flatMap(({ centre, radius, pocket }) => {
        const home = result.pockets[pocket].centre, at = nearestImage(centre, home);
        return shiftsInto(field, cells, home, POCKET_ON_FACE)
            .map((shift) => [cartesian(plus(at, shift), field.vectors), radius]);
    });
}

// Clear in the middle and dense at the rim, so that what is inside keeps its colour.
function sphereModel(list) {
    const glass = paintOf(COLOURS.sphere, { transparent: true, depthWrite: false });
    glass.onBeforeCompile = (shader) => {
        shader.fragmentShader = shader.fragmentShader.replace("#include <fog_fragment>",
            "gl_FragColor = vec4(diffuse, 0.07 + 0.8 * pow(1.001 - abs(normal.z), 2.5));\n$&");
    };
    return balls(list, glass, list.length > 500 ? 10 : 24);
}

// A site's ball grows with its population, and a hop's rod with the logarithm of its flux.
function hopModel(field, { sites, hops }, cells) {
    const paint = paintOf(COLOURS.hop), place = (at, shift) => cartesian(plus(at, shift), field.vectors);
    const fullest = largest(sites.map(({ population }) => population)), fastest = largest(hops.map(({ flux }) => flux));
    const weightOf = ({ flux }) => Math.min(Math.floor(Math.log10(fastest / flux)), HOP_RADII.length - 1);
    return groupOf([
        balls(sites.flatMap(({ position, population }) => shiftsInto(field, cells, position, ATOM_ON_FACE)
            .map((shift) => [place(position, shift), 0.25 + 0.55 * Math.cbrt(population / fullest)])), paint, 12),
        ...grouped(hops, weightOf).map((alike) => rods(alike.flatMap(({ sites: [from], vector: along }) => {
            const start = sites[from].position;
            return shiftsInto(field, cells, plus(start, along, 0.5), ATOM_ON_FACE)
                .map((shift) => [place(start, shift), place(plus(start, along), shift)]);
        }), paint, HOP_RADII[weightOf(alike[0])]))]);
}

// The edges of the first cell.
function cellModel(field, thickness) {
    const edges = range(3).flatMap((k) => CUBE_CORNERS.filter((corner) => !corner[k]).map((corner) => {
        const from = cartesian(corner, field.vectors);
        return [from, plus(from, field.vectors[k])];
    }));
    return rods(edges, new THREE.MeshBasicMaterial({ color: COLOURS.ink }), thickness);
}
