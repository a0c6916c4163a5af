// Calls that an op-level backend gets before a judged one, so that state which it keeps from call
// to call is put to the test within one case. Their results are not judged.
#pragma once

#include "harness/judge/device_run.h"

typedef struct gg_earlier_calls {
    bool is_chosen;      // the node gets them
    gg_node_call *empty; // on an empty batch; NULL if there is none that the backend takes
} gg_earlier_calls;

// Chooses the first node of each operator that may keep a plan or packed weights, and calls it on
// an empty batch before it has seen a full one. A backend may refuse that in any way, even by a
// crash, so this comes before the program begins. The result is by operation.
gg_earlier_calls *gg_begin_earlier_calls(gg_device_run *run, gg_device *device);

// Calls the node on other values, in the buffers that its next call will get.
gg_status gg_call_on_other_values(gg_arena *arena, gg_device_values *values,
                                  const gg_operation *node, gg_tensor *const *inputs);

gg_status gg_call_on_empty_batch(gg_arena *arena, gg_device_values *values,
                                 const gg_earlier_calls *calls);
