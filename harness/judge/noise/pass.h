// A noise pass: the reference in float64, perturbed wherever a backend may round.
#pragma once

#include "harness/judge/exact_pass.h"
#include "harness/judge/noise/measure.h"

// Which kernels may take another branch than the one that the backend showed.
typedef enum {
    GG_NOTHING_HIDDEN,
    GG_HIDDEN_IN_BODIES,  // those with an input computed in the same body, if that ran whole
    GG_HIDDEN_IN_FORWARD, // and all but those of the backward pass that read the forward one
    GG_HIDDEN_EVERYWHERE,
} gg_hiding;

typedef struct gg_noise_plan {
    const gg_pass_context *context;
    gg_pass pass;
    const gg_operation *node; // that whose body it is, or NULL for a whole program
    gg_branch *const *follow; // those of the exact pass
    gg_hiding hiding;
} gg_noise_plan;

// Its tensors are the plan's wanted values. Integers are those of the other hidden branches.
gg_noise_source gg_source_of(const gg_noise_plan *plan);
