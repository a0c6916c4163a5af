// What a node check expects of an operation, and how far from that the backend may be.
#pragma once

#include "harness/judge/node/check.h"
#include "harness/judge/noise/measure.h"
#include "reference/program/execute.h"

typedef struct gg_node_check {
    gg_device_run *run;
    gg_pass_context context;
    gg_arena *arena;
    const gg_operation *operation;
    gg_tensor **inputs; // they stay packed unless the check has to look closer
    gg_pass pass;       // over the body
    gg_call call;       // of a kernel
    gg_tensor **exact;
    gg_tensor **expected;   // the same, but with the backend's choices where it has any
    gg_allowance *bounds;   // what passes with no more ado
    gg_noisy_tensor *noisy; // of a body, once its noise is needed
    int most_passes;
    bool after_overflow;
} gg_node_check;

// These fill `exact` and `expected`, and then `bounds`.
gg_status gg_node_expect(gg_node_check *c);
gg_status gg_node_bound(gg_node_check *c);

// The rest cost more, and are for results that are over their bounds.

// Moves `expected` to the backend's, where that is another valid subgradient or special value.
gg_status gg_node_allow_subgradients(gg_node_check *c, gg_tensor *const *actual);
gg_status gg_node_allow_special_values(gg_node_check *c, gg_tensor *const *actual);

// Puts each result to the tests of its arithmetic or its noise. One that has neither keeps its
// scores.
gg_status gg_node_score(gg_node_check *c, const gg_tensor *const *expected,
                        gg_tensor *const *actual, gg_scores *scores);
