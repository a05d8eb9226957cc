/* Zeo++'s output files. Scripts read them by word and by line, so even the spaces are the same. */
#include <inttypes.h>
#include <math.h>

#include "network.h"

#define DIGITS 6
#define MAX_DECIMALS 20
#define SQUARE_METRES_PER_CM3 1e4 /* in one Å²/Å³ */

typedef struct {
    char text[48];
} decimal;

/* As %g but with no exponent, which the wrappers' patterns drop: they read 2e-05 as 2. */
static decimal plain(double number) {
    decimal d;
    int decimals = number == 0 ? 0 : DIGITS - 1 - (int)floor(log10(fabs(number)));
    snprintf(d.text, sizeof d.text, "%.*f", (int)fmax(0, fmin(decimals, MAX_DECIMALS)), number);
    if (strchr(d.text, '.')) {
        char *last = d.text + strlen(d.text) - 1;
        while (*last == '0') *last-- = '\0';
        if (*last == '.') *last = '\0';
    }
    return strcmp(d.text, "-0") == 0 ? (decimal){"0"} : d;
}
#define PLAIN(number) plain(number).text

static double cell_volume(const network_data *data) {
    return vs_structure_describe(data->structure)->volume;
}

static vs_split by_access(const network_data *data, vs_split amount) {
    return data->sealed ? (vs_split){0, amount.accessible + amount.inaccessible} : amount;
}

static void print_diameters(FILE *file, const network_data *data) {
    const vs_summary *summary = vs_result_summary(data->result);
    fprintf(file, "%12s    %.5f %.5f  %.5f", data->job->path, summary->included, summary->free,
            summary->included_along_free);
}

void network_print_res(FILE *file, const network_data *data) {
    print_diameters(file, data);
    fputc('\n', file);
}

void network_print_resex(FILE *file, const network_data *data) {
    const vs_summary *summary = vs_result_summary(data->result);
    print_diameters(file, data);
    for (int k = 0; k < 3; k++) fprintf(file, "  %.5f", summary->free_along[k]);
    for (int k = 0; k < 3; k++) fprintf(file, "  %.5f", summary->included_along[k]);
    fputs("  \n", file);
}

void network_print_chan(FILE *file, const network_data *data) {
    const network_job *job = data->job;
    size_t count = vs_result_summary(data->result)->channel_count;
    fprintf(file, "%s   %zu channels identified of dimensionality ", job->path, count);
    for (size_t i = 0; i < count; i++)
        fprintf(file, "%d ", vs_result_channel(data->result, i)->dimensionality);
    fputc('\n', file);
    vs_region max = {0};
    for (size_t i = 0; i < count; i++) {
        const vs_region *channel = vs_result_channel(data->result, i);
        fprintf(file, "Channel  %zu  %s  %s  %s\n", i, PLAIN(channel->included),
                PLAIN(channel->free), PLAIN(channel->included_along_free));
        max.included = fmax(max.included, channel->included);
        max.free = fmax(max.free, channel->free);
        max.included_along_free = fmax(max.included_along_free, channel->included_along_free);
    }
    fprintf(file, "%s summary(Max_of_columns_above)   %s %s  %s  probe_rad: %s  probe_diam: %s\n",
            job->path, PLAIN(max.included), PLAIN(max.free), PLAIN(max.included_along_free),
            PLAIN(job->probe_radius), PLAIN(2 * job->probe_radius));
}

static void print_cell(FILE *file, const network_data *data) {
    fprintf(file, "@ %s Unitcell_volume: %s   Density: %s  ", data->job->path,
            PLAIN(cell_volume(data)), PLAIN(data->density));
}

/* The lines that list the area or the volume of each channel and each pocket. */
static void print_pores(FILE *file, const network_data *data, bool areas) {
    const vs_summary *summary = vs_result_summary(data->result);
    const char *amount = areas ? "surface_area_A^2" : "volume_A^3";
    size_t pores = summary->channel_count + summary->pocket_count;
    size_t channels = data->sealed ? 0 : summary->channel_count;
    fprintf(file, "\nNumber_of_channels: %zu Channel_%s: ", channels, amount);
    for (size_t i = 0; i <= pores; i++) {
        if (i == channels)
            fprintf(file, "\nNumber_of_pockets: %zu Pocket_%s: ", pores - channels, amount);
        const vs_region *pore = i < summary->channel_count
                                    ? vs_result_channel(data->result, i)
                                    : vs_result_pocket(data->result, i - summary->channel_count);
        if (pore) fprintf(file, "%s  ", PLAIN(areas ? pore->surface : pore->volume));
    }
    fputc('\n', file);
}

static void print_area(FILE *file, const network_data *data, const char *key, double area) {
    double per_cm3 = SQUARE_METRES_PER_CM3 * area / cell_volume(data);
    fprintf(file, " %s_A^2: %s %s_m^2/cm^3: %s %s_m^2/g: %s", key, PLAIN(area), key, PLAIN(per_cm3),
            key, PLAIN(per_cm3 / data->density));
}

static void print_volume(FILE *file, const network_data *data, const char *key, double volume) {
    double fraction = volume / cell_volume(data);
    fprintf(file, " %s_A^3: %s %s_Volume_fraction: %s %s_cm^3/g: %s", key, PLAIN(volume), key,
            PLAIN(fraction), key, PLAIN(fraction / data->density));
}

void network_print_sa(FILE *file, const network_data *data) {
    vs_split area = by_access(data, vs_result_summary(data->result)->surface);
    print_cell(file, data);
    print_area(file, data, "ASA", area.accessible);
    print_area(file, data, "NASA", area.inaccessible);
    print_pores(file, data, true);
}

void network_print_vol(FILE *file, const network_data *data) {
    vs_split volume = by_access(data, vs_result_summary(data->result)->volume);
    print_cell(file, data);
    print_volume(file, data, "AV", volume.accessible);
    print_volume(file, data, "NAV", volume.inaccessible);
    print_pores(file, data, false);
}

void network_print_volpo(FILE *file, const network_data *data) {
    const network_job *job = data->job;
    const vs_summary *summary = vs_result_summary(data->result);
    vs_split centre = by_access(data, summary->volume), body = by_access(data, summary->occupiable);
    print_cell(file, data);
    print_volume(file, data, "POAV", body.accessible);
    print_volume(file, data, "PONAV", body.inaccessible);
    fprintf(file,
            "\nPROBE_OCCUPIABLE_VOL_CALC: filename| density(g/cm3)| probe rad| N points| probe ctr "
            "A fract| probe ctr NA fract| A fract| NA fract| narrow fract |ovlp fract.\n"
            "PROBE_OCCUPIABLE___RESULT: %s\t%s\t%s\t%.0f",
            job->path, PLAIN(data->density), PLAIN(job->probe_radius), job->samples);
    double narrow = fmax(0, data->void_volume - body.accessible - body.inaccessible),
           in_atoms = fmax(0, cell_volume(data) - data->void_volume);
    const double parts[] = {
        centre.accessible, centre.inaccessible, body.accessible, body.inaccessible, narrow,
        in_atoms};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        fprintf(file, "\t%s", PLAIN(parts[i] / cell_volume(data)));
    fputc('\n', file);
}

/* The last bin takes all pores that are wider still. */
static double share_from(const network_data *data, size_t bin) {
    const vs_summary *summary = vs_result_summary(data->result);
    return !data->sealed && bin < NETWORK_BINS && bin < summary->psd_count
               ? summary->psd_cumulative[bin]
               : 0;
}

/* The counts are those to expect of the samples asked for, rounded so that they add up. */
void network_print_psd(FILE *file, const network_data *data) {
    vs_split volume = by_access(data, vs_result_summary(data->result)->volume);
    double fraction = share_from(data, 0) * volume.accessible / cell_volume(data);
    double accessible = round(fraction * data->job->samples);
    fprintf(file,
            "Pore size distribution histogram\nBin size (A): %s\nNumber of bins: %d\nFrom: 0\n"
            "To: %s\nTotal samples: %.0f\nAccessible samples: %.0f\n"
            "Fraction of sample points in node spheres: %s\n"
            "Fraction of sample points outside node spheres: 0\n\n"
            "Bin Count Cumulative_dist Derivative_dist\n",
            PLAIN(NETWORK_BIN_WIDTH), NETWORK_BINS, PLAIN(NETWORK_BINS * NETWORK_BIN_WIDTH),
            data->job->samples, accessible, PLAIN(fraction));
    for (size_t bin = 0; bin < NETWORK_BINS; bin++) {
        double share = share_from(data, bin), above = share_from(data, bin + 1);
        double slope = bin && bin + 1 < NETWORK_BINS
                           ? (share_from(data, bin - 1) - above) / (2 * NETWORK_BIN_WIDTH)
                           : 0;
        fprintf(file, "%s %.0f %s %s\n", PLAIN(NETWORK_BIN_WIDTH * (double)bin),
                round(accessible * share) - round(accessible * above), PLAIN(share), PLAIN(slope));
    }
}

void network_print_rays(FILE *file, const network_data *data) {
    fprintf(file, "Ray Histogram - Bin Size = %s Number of Bins: %dFrom: 0 To: %s\n",
            PLAIN(NETWORK_BIN_WIDTH), NETWORK_BINS, PLAIN(NETWORK_BINS * NETWORK_BIN_WIDTH));
    for (size_t bin = 0; bin < NETWORK_BINS; bin++)
        fprintf(file, "%" PRIu64 "\n", data->extras->ray_counts[bin]);
}

void network_print_axs(FILE *file, const network_data *data) {
    for (size_t i = 0; i < data->extras->node_count; i++)
        fputs(data->extras->nodes[i].accessible ? "true\n" : "false\n", file);
}

void network_print_cif(FILE *file, const network_data *data) {
    static const char *const tags[] = {"length_a",    "length_b",   "length_c",
                                       "angle_alpha", "angle_beta", "angle_gamma"};
    const vs_structure_info *info = vs_structure_describe(data->structure);
    fputs("data_", file);
    for (const char *c = info->formula; *c; c++)
        if (*c != ' ') fputc(*c, file);
    fputs("\n\n", file);
    for (int k = 0; k < 6; k++) fprintf(file, "_cell_%s\t\t%.6f\n", tags[k], info->cell[k]);
    fputs("\n_symmetry_space_group_name_H-M\t\t'P1'\n_symmetry_Int_Tables_number\t\t1\n\n"
          "loop_\n_symmetry_equiv_pos_as_xyz\n'+x,+y,+z'\n\n"
          "loop_\n_atom_site_label\n_atom_site_type_symbol\n"
          "_atom_site_fract_x\n_atom_site_fract_y\n_atom_site_fract_z\n",
          file);
    const char *element;
    double at[3];
    for (size_t i = 0; (element = vs_structure_atom(data->structure, i, at)); i++)
        fprintf(file, "%zu\t%s\t%.8f\t%.8f\t%.8f\n", i, element, at[0], at[1], at[2]);
}

void network_print_xyz(FILE *file, const network_data *data) {
    double cell[3][3], at[3];
    vs_structure_vectors(data->structure, cell);
    fprintf(file, "%zu\n\n", vs_structure_describe(data->structure)->atom_count);
    const char *element;
    for (size_t i = 0; (element = vs_structure_atom(data->structure, i, at)); i++) {
        fputs(element, file);
        for (int k = 0; k < 3; k++)
            fprintf(file, " %.6f", at[0] * cell[0][k] + at[1] * cell[1][k] + at[2] * cell[2][k]);
        fputc('\n', file);
    }
}

/* The elements are in the order in which they first occur. */
static void print_formula(FILE *file, const vs_structure *structure) {
    const char *elements[128], *element;
    size_t counts[128] = {0}, kinds = 0;
    for (size_t i = 0; (element = vs_structure_atom(structure, i, NULL)); i++) {
        size_t kind = 0;
        while (kind < kinds && strcmp(elements[kind], element) != 0) kind++;
        if (kind == kinds) elements[kinds++] = element;
        counts[kind]++;
    }
    for (size_t kind = 0; kind < kinds; kind++)
        fprintf(file, "%s%zu", elements[kind], counts[kind]);
}

void network_print_strinfo(FILE *file, const network_data *data) {
    const vs_chemistry *c = vs_structure_describe(data->structure)->chemistry;
    size_t pieces[4] = {0};
    for (size_t i = 0; i < c->molecule_count; i++) pieces[0] += c->molecules[i].count;
    for (size_t i = 0; i < c->framework_count; i++) pieces[c->frameworks[i].dimensionality]++;
    fprintf(file, "%s   ", data->job->path);
    print_formula(file, data->structure);
    fprintf(file,
            "   %zu segments: %zu framework(s) (1D/2D/3D %zu %zu %zu ) and  %zu  molecule(s). "
            "Identified dimensionality of framework(s): ",
            pieces[0] + c->framework_count, c->framework_count, pieces[1], pieces[2], pieces[3],
            pieces[0]);
    for (size_t i = 0; i < c->framework_count; i++)
        fprintf(file, "%d ", c->frameworks[i].dimensionality);
    fputc('\n', file);
}

void network_print_oms(FILE *file, const network_data *data) {
    fprintf(file, "%s #OMS=  %zu\n", data->job->path,
            vs_structure_describe(data->structure)->chemistry->open_metal_site_count);
}
