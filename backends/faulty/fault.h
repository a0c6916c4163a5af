// What a fault is, and what it can do to one call of the clean cpu backend.
//
// To add a fault, write a function of a site in faults/, and give it a row in that file's table.
#pragma once

#include "cpu/number.h"
#include "cpu/training.h"

typedef struct gg_site gg_site;
typedef void gg_sgemm(const gg_cpu_product *product, void *site);

enum { GG_FORWARD = 1, GG_BACKWARD = 2, GG_BOTH_PHASES = 3 };

typedef struct gg_fault {
    const char *name, *description;
    const char *ops; // between spaces; NULL for any
    uint32_t phases;

    // Stands in for the call. It may change the site, call gg_site_run and change the results,
    // or compute them as a cpu kernel would, through `site->call`.
    void (*plant)(gg_site *site);
    gg_sgemm *sgemm; // stands in for each float32 matrix product of the call

    const char *node;  // a glob, unless the option `node` gives another
    bool aimable;      // the option `op` may name an operator that is not in `ops`
    bool own_backward; // `plant` is a backward kernel even where the cpu backend has none

    void (*own_forward)(gg_site *site);           // a forward kernel that the cpu backend lacks
    bool (*applies)(const gg_backend_node *node); // limits by type, shape or attribute, if any
    const char *needs;                            // the input that shows it, unless any does

    // A fault of training has no phases: `slot` stands in for the cpu backend's slot `replaces`.
    gg_cpu_slot *replaces, *slot;
    const char *blamed; // the culprit's phase, where it is optimizer or training_loop
} gg_fault;

// The catalogue (catalogue.c): the fault at an index, or NULL past the last.
const gg_fault *gg_fault_at(int32_t index);

// Correct variants (sums.c, kinks.c).
#define GG_SUM_ORDERS "plain reversed split_k fma"
extern gg_sgemm *const gg_sum_orders[];
extern const gg_fault gg_other_kinks;

// Plain loops in which each row of C starts its sum at a term of its own, drawn from `seed`.
void gg_rotated_sgemm(const gg_cpu_product *product, gg_site *site, uint64_t seed);

// A buffer with elements that the host gave out, and a copy of what it held then.
typedef struct gg_site_result {
    gg_backend_tensor *tensor;
    void *poison;
} gg_site_result;

// What a fault keeps in the instance from call to call. It starts as zeros.
typedef struct gg_fault_state {
    gg_cpu_shape shape; // of the weights that it was made for
    int32_t type;
    const void *address;
    void *copy; // freed with the instance
    bool is_complete;
} gg_fault_state;

// One call. The node and the lists of tensors are copies, which a fault may change.
struct gg_site {
    gg_cpu_call call; // computes in float64
    gg_backend_call *host;
    gg_backend_call proxy; // what the clean kernel is given
    gg_backend_node node;
    const gg_backend_tensor **inputs, **outputs, **cotangents; // the last two are NULL in forward
    gg_site_result *results; // outputs or gradients, by index; the tensor is NULL if there is none
    int32_t result_count;
    const gg_fault *fault;
    gg_fault_state *state;
    gg_cpu *cpu;
    const struct gg_hardware *hardware;
    gg_sgemm *sgemm; // the correct product
    double factor;   // the option
    bool is_backward;
    int32_t mode; // that the host last set
};

// Does the call with the site's fault planted (site.c).
gg_backend_status gg_site_serve(gg_site *site);

// Runs the clean kernel on the site as it now is, with its hardware. It may be run again.
void gg_site_run(gg_site *site);

// The part of that which is the cpu backend's own.
gg_backend_status gg_site_run_cpu(gg_site *site);

// Gives the node an attribute, in place of any of that name.
void gg_site_set(gg_site *site, gg_backend_attribute attribute);

// A packed float64 copy of a tensor.
gg_cpu_array *gg_site_read(gg_site *site, const gg_backend_tensor *tensor);

// The same, with each value rounded to another type.
gg_cpu_array *gg_site_read_through(gg_site *site, const gg_backend_tensor *tensor, int32_t type);

// Rounds values into a result.
void gg_site_write(const gg_backend_tensor *result, const gg_cpu_array *values);

// Points a slot of `inputs`, `outputs` or `cotangents` at a copy of its tensor with other values.
void gg_site_replace(gg_site *site, const gg_backend_tensor **slot, const gg_cpu_array *values);

// Passes each floating result that has elements through `edit`.
void gg_site_edit_results(gg_site *site,
                          void (*edit)(gg_site *site, double *values, int64_t count));

// Runs the clean kernel, and multiplies its floating results by the site's factor.
void gg_site_scale(gg_site *site);

// Room for floats, until the call ends.
float *gg_site_floats(gg_site *site, int rows, int columns);
