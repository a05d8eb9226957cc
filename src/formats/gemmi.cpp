// The C face of gemmi.
#include <gemmi/cif.hpp>
#include <gemmi/elem.hpp>
#include <gemmi/smcif.hpp>
#include <gemmi/symmetry.hpp>

#include "crystal/elements.h"
#include "formats/gemmi.h"

int vs_element_number(const char *symbol) {
    return std::strlen(symbol) > 2 ? 0 : gemmi::Element(symbol).atomic_number();
}
const char *vs_element_symbol(int number) { return gemmi::Element(number).name(); }
double vs_element_mass(int number) { return gemmi::Element(number).weight(); }

bool vs_gemmi_read_cif(const char *text, size_t length, double cell[6], vs_orbit_fn take,
                       void *user, char *message, size_t size) try {
    gemmi::cif::Document document = gemmi::cif::read_memory(text, length, "");
    gemmi::cif::Block &block = document.blocks.at(0);
    gemmi::SmallStructure small = gemmi::make_small_structure_from_block(block);
    const gemmi::UnitCell &c = small.cell;
    const double parameters[] = {c.a, c.b, c.c, c.alpha, c.beta, c.gamma};
    std::copy_n(parameters, 6, cell);
    std::vector<gemmi::Op> operators;
    for (const char *tag : {"_symmetry_equiv_pos_as_xyz", "_space_group_symop_operation_xyz"})
        for (const std::string &text : block.find_values(tag))
            operators.push_back(gemmi::parse_triplet(gemmi::cif::as_string(text)));
    if (operators.empty())
        for (gemmi::Op op : gemmi::get_spacegroup_by_name(small.spacegroup_hm).operations())
            operators.push_back(op);
    for (const auto &site : small.sites) {
        if (site.element == gemmi::El::X) gemmi::fail("unknown element at " + site.label);
        std::vector<double> orbit;
        for (const gemmi::Op &op : operators)
            for (double x : op.apply_to_xyz({{site.fract.x, site.fract.y, site.fract.z}}))
                orbit.push_back(x);
        if (!take(user, site.element.atomic_number(), orbit.data(), operators.size())) return false;
    }
    return true;
} catch (const std::exception &failure) {
    std::snprintf(message, size, "%s", failure.what());
    return false;
}
