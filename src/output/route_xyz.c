/* A route as the frames of an extended XYZ file. Nothing in it comes from the user's text. */
#include "analysis/route.h"

static void add_atom(vs_text *text, const char *symbol, vec3 at, double radius) {
    vs_text_add(text, "%-2s %.7f %.7f %.7f %g\n", symbol, at.x, at.y, at.z, radius);
}

static void add_frame(const vs_route *route, size_t index, double travelled,
                      const vs_structure *framework, vs_text *text) {
    const mat3 *lattice = &route->analysis->structure->cell.vectors;
    size_t others = framework ? framework->atoms.count : 0;
    vs_text_add(text, "%zu\nLattice=\"", route->atoms.count + others);
    for (int i = 0; i < 9; i++)
        vs_text_add(text, "%s%.8f", i ? " " : "", lattice->row[i / 3].at[i % 3]);
    vs_text_add(text, "\" Properties=species:S:1:pos:R:3:radius:R:1 pbc=\"T T T\" travelled=%.4f",
                travelled);
    if (route->profile) vs_text_add(text, " energy_kj_per_mol=%.4f", route->profile[index]);
    vs_text_add(text, "\n");
    vec3 centre = route->centres.at[index],
         move = framework ? vec_sub(vec_wrap(centre), centre) : vec(0, 0, 0);
    for (size_t i = 0; i < route->atoms.count; i++) {
        vec3 at = vec_add(route->positions.at[index * route->atoms.count + i], move);
        add_atom(text, route->atoms.at[i].symbol, vec_times(at, lattice),
                 route->atoms.at[i].radius);
    }
    for (size_t i = 0; i < others; i++) {
        const vs_atom *atom = &framework->atoms.at[i];
        add_atom(text, vs_element_symbol(atom->element), vec_times(atom->position, lattice),
                 route->analysis->radii.of[atom->element]);
    }
}

vs_status vs_route_write_xyz(const vs_route *route, const vs_structure *framework, const char *path,
                             vs_error *err) {
    if (route->summary.outcome != VS_ROUTE_FOUND)
        return vs_fail(err, VS_ERR_ARGUMENT, "%s: there is no route to write", path);
    const vec3 *centres = route->centres.at;
    vs_text text = {0};
    double travelled = 0;
    for (size_t i = 0; i < route->centres.count; i++) {
        vec3 move = vec_sub(centres[i], centres[i ? i - 1 : 0]);
        travelled += vec_length(vec_times(move, &route->analysis->structure->cell.vectors));
        add_frame(route, i, travelled, framework, &text);
    }
    return vs_result_save(route->analysis, path, &text, err);
}
