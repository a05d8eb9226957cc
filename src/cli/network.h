/* Zeo++'s command line: what it asks for, and the files that answer. */
#ifndef VS_CLI_NETWORK_H
#define VS_CLI_NETWORK_H

#include "cli.h"

#define NETWORK_BINS 1000     /* in a histogram */
#define NETWORK_BIN_WIDTH 0.1 /* Å, as in a result's pore size distribution */

typedef struct network_job network_job;

/* What a flag needs beyond the analysis. */
typedef struct {
    uint64_t ray_counts[NETWORK_BINS];
    vs_voronoi_node *nodes;
    size_t node_count;
} network_extras;

/* What a file is made from. */
typedef struct {
    const network_job *job;
    const vs_structure *structure;
    double density;          /* g/cm³, with the masses asked for */
    const vs_result *result; /* of the job's probe */
    bool sealed;             /* the channel radius has no channel, so the probe's are pockets */
    double void_volume; /* Å³ outside the atoms, where the flag wants the occupiable volume */
    const network_extras *extras;
} network_data;

typedef void network_printer(FILE *file, const network_data *data);
network_printer network_print_res, network_print_resex, network_print_chan, network_print_sa,
    network_print_vol, network_print_volpo, network_print_psd, network_print_cif, network_print_xyz,
    network_print_strinfo, network_print_oms, network_print_rays, network_print_axs;

typedef enum {
    NETWORK_STRUCTURE,
    NETWORK_BONDS,
    NETWORK_FIGURES,
    NETWORK_RAYS,
    NETWORK_NODES,
    NETWORK_SPHERES,
    NETWORK_GRID
} network_content;

/* A flag that asks for a file. */
typedef struct {
    const char *name, *suffix;
    const char *numbers; /* a letter for each that follows: C, P or N, as in network_job */
    const char *help;
    network_content content;
    uint64_t measures;
    network_printer *print; /* NULL if the library writes the file, */
    const char *format;     /* in this format */
} network_flag;

struct network_job {
    const network_flag *flag;
    double channel_radius, probe_radius, samples; /* C, P and N; 0 where the flag has none */
    char *path;
};

typedef struct {
    const char *input, *radii, *masses; /* the last two are files, or NULL */
    bool point_atoms;
    vs_read_options reading;
    network_job *jobs;
    size_t job_count;
} network_request;

/* Returns as cli_parse() does. Release the request whatever the outcome. */
int network_parse(const cli_command *command, int argc, char **argv, network_request *request);
void network_request_free(network_request *request);

#endif
