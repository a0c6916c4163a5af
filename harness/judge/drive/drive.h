// Running a traced case on a backend, node by node.
#pragma once

#include "harness/judge/node/check.h"

typedef struct gg_driver {
    gg_status (*run)(void *context, gg_arena *arena, const gg_operation *operation,
                     gg_tensor *const *inputs, gg_node_outputs *attempts);
    void *context;

    // The rest are optional. `reconsider` replaces attempts that are `provisional` and fail.
    gg_status (*reconsider)(void *context, gg_arena *arena, const gg_operation *operation,
                            gg_tensor *const *inputs, gg_node_outputs *attempts);
    gg_status (*approach)(void *context, int position); // of a top-level operation
    void (*release)(void *context, const gg_value *value);
    gg_tensor **kept;    // by value: gets all that the walk passes on
    bool quiet_fallback; // what the backend is not asked for is no fallback
} gg_driver;

// GG_MISBEHAVED, GG_CRASHED and GG_TIMED_OUT come from the backend, and leave a culprit.
gg_status gg_drive(gg_device_run *run, const gg_driver *driver);

// The drivers of the two levels.
gg_status gg_drive_op_level(gg_device_run *run, gg_device *device);
gg_status gg_drive_graph_level(gg_device_run *run, gg_device *device);

// One plain call of a node at op level, outside any walk. GG_UNSUPPORTED if the backend lacks it.
gg_status gg_call_once(gg_arena *arena, gg_device *device, const gg_program *program,
                       gg_node_call *call);

// Has the backend draw for each node that only draws, and traces the case again with those numbers
// as inputs in place of the node, whose name goes into `fed`. With `twice`, a node stays unless it
// draws the same again.
gg_status gg_feed_draws(gg_device *device, const gg_trace_options *options, bool twice,
                        gg_traced_case *traced, gg_strings *fed);

// For gg_trace_options; the context is the gg_device.
bool gg_device_claims(void *context, const gg_operation *composite);

// Stands in for a backend's run under -b reference.
gg_status gg_drive_reference(gg_device_run *run);
