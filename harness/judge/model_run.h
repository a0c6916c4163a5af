// One run of one model on a graph-level backend.
#pragma once

#include "harness/judge/observe.h"
#include "reference/export.h"

typedef struct gg_model_run {
    const gg_model *model;
    bool exposed;
    gg_tensor *const *inputs; // one for each input of the model

    // For the backend's own autodiff, or none: a cotangent, or NULL, for each output.
    gg_strings differentiated;
    gg_tensor *const *cotangents;

    // What it gave: the outputs, then the gradients. `faults` has NULL where there is none.
    gg_tensor **results;
    const char **faults;
    bool has_autodiff;
} gg_model_run;

gg_status gg_run_model(gg_arena *arena, gg_worker *worker, gg_model_run *run);
