/* The "chemistry" of a JSON document, which docs/preparing.md describes, and the document of
 * `info`. */
#include "model/structure.h"
#include "output/json.h"

/* "C6 H4" becomes {"C": 6, "H": 4}. */
static json_t *elements_json(const char *formula) {
    json_t *elements = json_object();
    for (char *rest; *formula; formula = rest + (*rest == ' ')) {
        char symbol[4] = {0};
        const size_t letters = strcspn(formula, "0123456789");
        memcpy(symbol, formula, VS_MIN(letters, sizeof symbol - 1));
        vs_json_put(&elements, symbol, json_integer(strtoll(formula + letters, &rest, 10)));
    }
    return elements;
}

static json_t *molecules_json(const vs_molecule *molecules, size_t count) {
    static const char *const kinds[] = {
        [VS_MOLECULE_SOLVENT] = "solvent", [VS_MOLECULE_ION] = "ion", [VS_MOLECULE_HOST] = "host"};
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        vs_json_append(
            &list, json_pack("{so sI ss}", "elements", elements_json(molecules[i].formula), "count",
                             (json_int_t)molecules[i].count, "kind", kinds[molecules[i].kind]));
    return list;
}

json_t *vs_json_of_chemistry(const vs_chemistry *c) {
    json_t *frameworks = json_array(), *metals = json_array();
    for (size_t i = 0; i < c->framework_count; i++) {
        const vs_net *net = &c->frameworks[i];
        vs_json_append(&frameworks,
                       json_pack("{si sI so}", "dimensionality", net->dimensionality, "nets",
                                 (json_int_t)net->nets, "elements", elements_json(net->formula)));
    }
    for (size_t i = 0; i < c->open_metal_site_count; i++) {
        const vs_metal_site *site = &c->open_metal_sites[i];
        vs_json_append(&metals,
                       json_pack("{ss so sI sI}", "element", site->element, "position",
                                 vs_json_reals(site->position, 3), "index", (json_int_t)site->index,
                                 "coordination", (json_int_t)site->coordination));
    }
    return json_pack("{so sI so so so so so}", "frameworks", frameworks, "interpenetration",
                     (json_int_t)c->interpenetration, "molecules",
                     molecules_json(c->molecules, c->molecule_count), "bound_solvent",
                     molecules_json(c->bound_solvent, c->bound_solvent_count), "open_metal_sites",
                     metals, "dropped", elements_json(c->dropped), "removed",
                     elements_json(c->removed));
}

vs_status vs_structure_json(const vs_structure *structure, int indent, char **out, vs_error *err) {
    json_t *document = json_pack("{si so so}", "schema", VS_JSON_SCHEMA, "structure",
                                 vs_json_of_structure(structure), "chemistry",
                                 vs_json_of_chemistry(structure->info.chemistry));
    vs_json_put_warnings(&document, &structure->warnings);
    return vs_json_dump(document, indent, out, err);
}
