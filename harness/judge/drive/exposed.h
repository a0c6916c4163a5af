// The nodes of a graph-level backend, as far as it shows them.
#pragma once

#include "harness/judge/drive/passes.h"

typedef struct gg_exposure {
    gg_passes *passes;

    // By value: what the exposed model gave, and what its node gives for that of its inputs.
    gg_tensor **exposed, **checked;
    const char **faults;

    gg_operations stretch; // of the current pass, which is exposed a part at a time
    gg_operations visited; // of that stretch
    int nodes_alone;
    bool has_hung; // so no more nodes are run alone
} gg_exposure;

gg_exposure gg_exposure_start(gg_passes *passes);

// Moves on to the stretch that starts at this operation of the pass.
void gg_choose_stretch(gg_exposure *e, const gg_model_pass *pass, gg_operation **first);

// Runs the stretch as a model with every value as an output.
gg_status gg_expose(gg_exposure *e, gg_model_pass *pass);

// A gg_driver's `run` and `reconsider`, with the exposure as their context.
gg_status gg_look_up(void *context, gg_arena *arena, const gg_operation *operation,
                     gg_tensor *const *inputs, gg_node_outputs *attempts);
gg_status gg_reconsider(void *context, gg_arena *arena, const gg_operation *operation,
                        gg_tensor *const *inputs, gg_node_outputs *attempts);
