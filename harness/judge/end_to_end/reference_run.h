// What a verdict measures against: the reference's run along the backend's branches.
#pragma once

#include "harness/judge/end_to_end/verdict.h"
#include "harness/judge/noise/pass.h"

typedef struct gg_reference_run {
    gg_device_run *run;
    gg_verdict *verdict;
    gg_pass_context context;
    gg_exact_pass exact;
    gg_tensor **results; // by target

    // Optional, and only if every node passed: is shown each target as soon as `results` and
    // `expected` have it, and says whether those still need it afterwards.
    gg_status (*preview)(const struct gg_reference_run *ref, int target, bool *is_needed);
} gg_reference_run;

// Runs the reference until it follows only branches that rounding explains, and fills the verdict's
// `expected`.
gg_status gg_reference_settle(gg_reference_run *ref);

// The passes that measure the noise of the targets.
gg_noise_plan gg_reference_plan(const gg_reference_run *ref);

// A noise with no passes yet, for the exact elements of a value.
gg_noise gg_reference_noise(const gg_reference_run *ref, const gg_tensor *exact);
