// Judging one operation on the inputs that the backend itself gave it.
#pragma once

#include "harness/judge/device_run.h"

// One call of a backend for an operation.
typedef struct gg_attempt {
    const char *how; // "" for the plain call, whose outputs are passed on
    gg_tensor **outputs;
    const char *fault; // of memory, or NULL
} gg_attempt;

typedef struct gg_node_outputs {
    gg_attempt *items;
    int count;             // 0: the backend does not take this operation whole
    gg_tensor **passed_on; // if later nodes were given these, and not the first attempt's outputs
    bool provisional;      // the backend may have computed them from other inputs than it showed
} gg_node_outputs;

// Computes an operation on the backend's own inputs and notes its branches. It
// then judges the attempts; with none, it gives the results in `outputs`, held by `arena`. Any
// tensor may be packed, and those of the attempts may be widened in place.
gg_status gg_check_node(gg_device_run *run, gg_arena *arena, const gg_operation *operation,
                        gg_tensor *const *inputs, const gg_node_outputs *attempts,
                        gg_tensor **outputs);
