/* A device in use: its context, programs, idle queues and idle memory, kept from one job to the
 * next. Safe from several threads. The messages of failures name the device. */
#ifndef VS_COMPUTE_DEVICE_CONTEXT_H
#define VS_COMPUTE_DEVICE_CONTEXT_H

#include "base/budget.h"
#include "base/trace.h"
#include "compute/disk_cache.h"
#include "compute/memory_cache.h"
#include "compute/submission.h"

typedef enum { VS_UNTESTED, VS_RIGHT, VS_WRONG } vs_verdict;

/* What a program is made of. Its whole text is the defines, the device's prelude and the source. */
typedef struct {
    const char *source; /* static text, which is known by its address */
    char *defines;      /* for free(); NULL where memory ran out */
    bool exact;         /* quotients and roots are to be rounded correctly */
    bool specialised;   /* for one structure, and so not kept for ever */
} vs_program_recipe;

typedef struct vs_program {
    struct vs_program *next; /* most recently used first */
    vs_program_recipe recipe;
    vs_cache_key key;
    int users;
    void *_Atomic handle; /* NULL until it is built */
    _Atomic vs_verdict verdict;
    atomic_bool launched;
} vs_program;

typedef struct {
    vs_program *program; /* of which it is a user */
    const char *name;
    bool named; /* found by its source, for a vs_named_kernel */
    vs_function function;
} vs_queue_kernel;

/* The parts of a queue that are costly to make, and so outlast it. */
typedef struct {
    void *handle;
    VS_LIST(vs_queue_kernel) kernels;
    VS_LIST(vs_submission *) stretches;
} vs_native_queue;

typedef struct {
    const vs_device *device;
    const char *cache_folder;
    vs_launch_config config;
    atomic_bool failed; /* once set, no job takes the device again */
    /* Jobs take from this before they allocate, so that together they fit on the device. It sets
     * the host no limit, since the engine's own budget does. */
    vs_budget memory;
    vs_memory_cache buffers;
    vs_submitter submitter;
    vs_trace *timeline; /* gets the kernels and transfers of all queues; may be NULL */

    /* These two are held for long, so a job whose programs are ready takes neither. */
    pthread_mutex_t compiling; /* also while the device starts */
    pthread_mutex_t testing;   /* recursive, since a self-test may launch kernels that have one */
    atomic_bool started;
    void *context;

    pthread_mutex_t lock; /* guards the rest, and the programs' links and users */
    vs_program *programs;
    VS_LIST(vs_native_queue) idle_queues;
} vs_device_context;

/* Costs nothing until the device is started. `cache_folder` must outlast it. */
vs_status vs_device_context_new(const vs_device *device, const char *cache_folder,
                                vs_device_context **out, vs_error *err);
void vs_device_context_free(vs_device_context *open);
vs_status vs_device_context_start(vs_device_context *open, vs_error *err);
/* Sets the timeline of a started device whose queues are all idle. NULL ends the recording. */
vs_status vs_record_timeline(vs_device_context *open, vs_trace *timeline, vs_error *err);

vs_program_recipe vs_named_recipe(const vs_device *device, const char *source);
vs_program_recipe vs_tiled_recipe(const vs_device *device, vs_launch_config config,
                                  const vs_tiled_kernel *task, bool specialised);
/* The whole text that the device compiles. For free(); NULL where memory ran out. */
char *vs_program_text(const vs_device *device, vs_program_recipe recipe);

/* The program of a recipe, whose defines this takes over. It need not be built yet. The host has no
 * programs. */
vs_status vs_take_program(vs_device_context *open, vs_program_recipe recipe, vs_program **out,
                          vs_error *err);
/* Adds a user to a program that the caller has taken. */
void vs_share_program(vs_device_context *open, vs_program *program);
/* Accepts NULL. */
void vs_return_program(vs_device_context *open, vs_program *program);
/* From the disk cache or by the compiler, unless it is built already. The device must be
 * started. */
vs_status vs_build_program(vs_device_context *open, vs_program *program, vs_error *err);

/* A queue is to be returned even after a failure. Unless it is `reusable`, which it can only be
 * once its commands are done, it is then waited for and closed. */
vs_status vs_take_queue(vs_device_context *open, vs_native_queue *queue, vs_error *err);
void vs_return_queue(vs_device_context *open, vs_native_queue queue, bool reusable);

#endif
