#include "pores/sampled_measures.h"

#include "pores/pore_samples.h"

#define SPLIT_SAMPLES 0x1p20
#define SAMPLES_PER_VOLUME 32.0 /* of the shells, per Å³ */
#define MIN_SHELL_SAMPLES 0x1p18
#define MAX_SHELL_SAMPLES 0x1p20
#define OPEN_SIZES 0x1p14 /* samples that fall in a channel */
#define SHELL_SIZES 0x1p13
#define MAX_SIZE_SAMPLES 0x1p25
#define OPERATIONS_FOR_SIZES 6e9
#define PEAK_REACH 3    /* bins on either side */
#define PEAK_SHARE 0.02 /* of the volume, that those must hold */

static size_t count_unbounded(const vs_regions *regions) {
    size_t count = 0;
    for (size_t i = 0; i < regions->channel_count; i++)
        count += regions->list.at[i].cycles.count == 3;
    return count;
}

static double shell_samples(const vs_regions *regions) {
    double volume = regions->framework->reduced.volume;
    return floor(fmax(MIN_SHELL_SAMPLES, fmin(SAMPLES_PER_VOLUME * volume, MAX_SHELL_SAMPLES)));
}

static bool has_sizes(const vs_sampled_measures *wanted) {
    return wanted->pore_sizes && wanted->boundary->regions->channel_count;
}

double vs_sampling_operations(const vs_sampled_measures *wanted) {
    const vs_regions *regions = wanted->boundary->regions;
    double points = (count_unbounded(regions) > 1) * SPLIT_SAMPLES +
                    2 * (wanted->occupiable || has_sizes(wanted)) * shell_samples(regions);
    return VS_OPERATIONS_PER_CLEARANCE * points + has_sizes(wanted) * OPERATIONS_FOR_SIZES;
}

/* Each channel counts one more sample, so that none is left without volume. */
static vs_status divide_channels(const vs_pore_sampler *sampler, const vs_regions *regions,
                                 vs_region_size *sizes, vs_error *err) {
    double *shares = vs_new_array(double, regions->channel_count), volume = 0, total = 0;
    vs_status status = shares ? vs_count_samples(sampler, COUNT_REGIONS, SPLIT_SAMPLES, shares, err)
                              : vs_no_memory(err);
    for (size_t i = 0; i < regions->channel_count && !status; i++) {
        if (regions->list.at[i].cycles.count < 3) continue;
        volume += sizes[i].volume;
        total += shares[i] += 1 / SPLIT_SAMPLES;
    }
    for (size_t i = 0; i < regions->channel_count && !status; i++)
        if (regions->list.at[i].cycles.count == 3) sizes[i].volume = volume * shares[i] / total;
    free(shares);
    return status;
}

/* The probe-occupiable volume (Ongari et al., Langmuir 33, 14529, 2017): the points within the
 * probe's radius of a region. The region's volume is known, so only the shell around it is sampled.
 * What the probe reaches from both a channel and a pocket counts for the channel. */
static vs_status measure_occupiable(const vs_pore_sampler *sampler, const vs_regions *regions,
                                    vs_pore_measures *measures, vs_error *err) {
    double volume = regions->framework->reduced.volume, shares[SHELL_KINDS];
    VS_TRY(vs_count_samples(sampler, COUNT_SHELLS, shell_samples(regions), shares, err));
    double taken = volume * shares[IN_POCKET_AND_CHANNEL_SHELL];
    double in_channels = measures->volume.accessible + volume * shares[IN_CHANNEL_SHELL] + taken;
    double in_pockets =
        fmax(0, measures->volume.inaccessible - taken) + volume * shares[IN_POCKET_SHELL];
    /* Around tiny atoms the sampling error could carry the sum past the whole cell. */
    measures->occupiable.accessible = fmin(in_channels, volume);
    measures->occupiable.inaccessible = fmin(in_pockets, volume - measures->occupiable.accessible);
    return VS_OK;
}

/* Sets each bin's share of a part of the cell, from about so many samples in that part. They are
 * all 0 if none falls in it. */
static vs_status count_sizes(const vs_pore_sampler *sampler, int count, double samples,
                             double share_of_cell, double *shares, vs_error *err) {
    double points = share_of_cell > samples / MAX_SIZE_SAMPLES ? samples / share_of_cell
                                                               : MAX_SIZE_SAMPLES,
           total = 0;
    if (!(share_of_cell > 0)) return VS_OK;
    VS_TRY(vs_count_samples(sampler, count, points, shares, err));
    for (size_t i = 0; i < sampler->layout.bins; i++) total += shares[i];
    for (size_t i = 0; i < sampler->layout.bins && total > 0; i++) shares[i] /= total;
    return VS_OK;
}

/* A peak is a bin that is the fullest within reach, where that stretch holds a notable share. */
static void find_peaks(vs_pore_sizes *sizes, double whole) {
    const double *density = sizes->per_diameter;
    for (size_t i = 0; i < sizes->count; i++) {
        bool is_fullest = true;
        double near = 0;
        for (size_t k = i - VS_MIN(i, PEAK_REACH); k < VS_MIN(i + PEAK_REACH + 1, sizes->count);
             k++) {
            is_fullest &= k < i ? density[k] < density[i] : density[k] <= density[i];
            near += density[k] / PORE_BINS_IN_ANGSTROM;
        }
        bool stands_out = density[i] / PORE_BINS_IN_ANGSTROM > 2 * near / (2 * PEAK_REACH + 1);
        if (is_fullest && stands_out && near >= PEAK_SHARE * whole)
            sizes->peaks[sizes->peak_count++] = sizes->diameter[i] + 0.5 / PORE_BINS_IN_ANGSTROM;
    }
}

/* The pore size distributions (Gelb and Gubbins, Langmuir 15, 305, 1999), over the volume that is
 * open to the probe's centre, and over that with its shell. */
static vs_status measure_pore_sizes(const vs_pore_sampler *sampler, const vs_regions *regions,
                                    vs_pore_measures *measures, vs_error *err) {
    vs_pore_sizes *sizes = &measures->pore_sizes;
    size_t count = sampler->layout.bins + 1;
    free(sizes->diameter);
    *sizes = (vs_pore_sizes){.diameter = vs_new_array(double, 4 * count)};
    if (!sizes->diameter) return vs_no_memory(err);
    double *of_open = sizes->cumulative = sizes->diameter + count,
           *of_shell = sizes->per_diameter = of_open + count;
    sizes->peaks = of_shell + count;
    const double cell = regions->framework->reduced.volume, open = measures->volume.accessible;
    const double shell = measures->occupiable.accessible - open;
    VS_TRY(count_sizes(sampler, COUNT_OPEN_SIZES, OPEN_SIZES, open / cell, of_open, err));
    VS_TRY(count_sizes(sampler, COUNT_SHELL_SIZES, SHELL_SIZES, shell / cell, of_shell, err));
    while (count > 1 && of_open[count - 2] == 0 && of_shell[count - 2] == 0) count--;
    for (size_t i = count; i-- > 0;) {
        sizes->diameter[i] = (double)i / PORE_BINS_IN_ANGSTROM;
        sizes->per_diameter[i] = (open * of_open[i] + shell * of_shell[i]) * PORE_BINS_IN_ANGSTROM;
        if (i + 1 < count) of_open[i] += of_open[i + 1];
    }
    for (size_t i = count; of_open[0] > 0 && i-- > 0;) of_open[i] /= of_open[0];
    sizes->count = of_open[0] > 0 ? count : 0;
    find_peaks(sizes, open + shell);
    return VS_OK;
}

vs_status vs_sample_measures(const vs_sampled_measures *wanted, vs_queue *queue, vs_error *err) {
    const vs_regions *regions = wanted->boundary->regions;
    const bool sizes = has_sizes(wanted), shells = wanted->occupiable || sizes;
    vs_pore_sampler sampler;
    VS_TRY(vs_pore_sampler_init(&sampler, wanted->boundary, shells,
                                sizes ? wanted->percolation : NULL, queue, err));
    if (count_unbounded(regions) > 1)
        VS_TRY(divide_channels(&sampler, regions, wanted->measures->regions, err));
    if (shells) VS_TRY(measure_occupiable(&sampler, regions, wanted->measures, err));
    VS_TRY(vs_work_advance(wanted->work, 0.3, err));
    if (sizes) VS_TRY(measure_pore_sizes(&sampler, regions, wanted->measures, err));
    return vs_work_advance(wanted->work, 0.7, err);
}
