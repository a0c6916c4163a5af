// The end-to-end verdict on one trial: the reference's run, its noise, and each tensor's status.
#pragma once

#include "harness/judge/observe.h"

typedef enum { GG_TENSOR_PASS, GG_TENSOR_UNJUDGED, GG_TENSOR_FAIL } gg_tensor_status;

typedef struct gg_tensor_verdict {
    const char *name, *type;
    gg_tensor_status status;
    bool compared; // false where the reference ran with nothing to compare it to
    gg_tolerance tolerance;
    double rtol, atol;  // with `auto` worked out
    double peak, noise; // the noise is NAN unless it was measured
    double auto_atol;   // what `auto` allows; NAN unless it was measured
    gg_worst worst;
    const char *message, *warning;
} gg_tensor_verdict;

typedef struct gg_verdict {
    gg_tensor_verdict *tensors; // by target; the name is NULL for a gradient that rightly is absent
    gg_tensor **expected;
    int64_t branches_followed;
} gg_verdict;

// With `thorough`, every tensor gets the second measurement of its noise.
gg_status gg_reach_verdict(gg_observation *o, bool thorough, gg_verdict *verdict);

// Stands in for a backend's run under -b reference.
gg_status gg_observe_reference(gg_observation *o);
