// A backend at work, as the judge sees it. Behind this is the reference, a table in this process,
// or a plug-in in a worker process, where a crash or a hang costs one case and a stray write cannot
// reach the expected values.
//
// GG_MISBEHAVED, GG_CRASHED and GG_TIMED_OUT from these functions are the backend's.
#pragma once

#include "harness/device/backend.h"
#include "reference/program/program.h"

// The floating results of one node in one phase, multiplied by a factor as they leave the backend.
typedef struct gg_planted {
    const char *node; // NULL if nothing is planted
    gg_phase phase;
    double factor;
} gg_planted;

// What a graph-level backend does with a type, whatever the operator.
typedef enum { GG_TYPE_UNTRIED, GG_TYPE_SOUND, GG_TYPE_NARROWED, GG_TYPE_BROKEN } gg_type_support;

// Starts as {.backend = ...}. The backend's instance is made at the first call, and again after a
// crash or a stop. The thread that used it must stop it.
typedef struct gg_device {
    const gg_backend_spec *backend;
    double seconds_left; // of the backend's time; the caller sets it for each case
    double seconds_busy; // so far, in its kernels and sessions; calls in other layouts do not count
    gg_planted planted;  // likewise; at op level only

    struct gg_link *link; // NULL while there is no instance
    int starts;           // how many there have been
    bool is_rank;         // so there can be only one
    char bad_end[256];    // how the last one that died while it was destroyed did so, or ""

    gg_type_support types[GG_DTYPE_COUNT]; // what the judge has found out

    // Operators whose call on an empty batch cost the instance, so that they get no other.
    const gg_op *fragile[32];
    int fragile_count;
} gg_device;

// Starts a device, and fills in what its backend says of itself.
void gg_device_probe(gg_arena *arena, gg_backend_spec *backend, double seconds, gg_device *device);
void gg_device_stop(gg_device *device);

// The reference takes no calls: the judge runs it itself.
static inline bool gg_is_reference(const gg_device *device) {
    return device->backend->level == GG_LEVEL_REFERENCE;
}

static inline bool gg_is_graph_level(const gg_device *device) {
    return device->backend->level == GG_LEVEL_GRAPH;
}

// What the backend declares for a node, or for the node of a backward step. Without that slot
// nothing is asked: an op-level plug-in is `strict`, and all else has the default.
gg_status gg_device_arithmetic(gg_device *device, const gg_operation *node,
                               gg_arithmetic *arithmetic);

// Op level

// `answer` is that of the backend's `supports`, and 0 unless it has GG_BACKEND_FORWARD.
gg_status gg_device_supports(gg_device *device, const gg_operation *node, uint32_t *answer);

// The values of one program that the device holds between calls, so that most cross only once.
typedef struct gg_device_values gg_device_values;

gg_device_values *gg_device_begin_program(gg_arena *arena, gg_device *device,
                                          const gg_program *program);
void gg_device_release(gg_device_values *values, const gg_value *value);

// The node's next call sends its inputs again, into the same buffers if their shapes still fit.
void gg_device_forget_inputs(gg_device_values *values, const gg_operation *node);

gg_status gg_device_end_program(gg_device_values *values);

// After an error, which it leaves as it is. Unless the backend recovers, the device is stopped.
void gg_device_abandon_program(gg_arena *arena, gg_device_values *values);

// How the buffers of a call are laid out. In the last, input `layout - GG_LAYOUT_ALIASED` shares
// its buffer with result 0.
enum {
    GG_LAYOUT_PLAIN,
    GG_LAYOUT_MISALIGNED,
    GG_LAYOUT_TRANSPOSED,
    GG_LAYOUT_PADDED,
    GG_LAYOUT_AGAIN, // as the first, but its results and saved state do not replace those of that
    GG_LAYOUT_ALIASED
};

typedef struct gg_node_call {
    const gg_operation *operation; // a node, or its backward step
    gg_tensor *const *inputs;
    int layout;

    // What it gave, perhaps packed, and what it did to the memory of each tensor; NULL where there
    // is nothing.
    gg_tensor **outputs;
    const char **input_faults, **output_faults;
} gg_node_call;

gg_status gg_device_call(gg_arena *arena, gg_device_values *values, gg_node_call *call);

// Graph level

typedef struct gg_model_call {
    const gg_model *model;
    bool exposed;
    bool may_pack;            // its results
    gg_tensor *const *inputs; // one for each input of the model

    // A session is prepared for one call, unless the call before kept its own for this one.
    bool keeps_session, reuses_session;

    // For the backend's own autodiff, if it has one: a cotangent, or NULL, for each output.
    gg_strings differentiated;
    gg_tensor *const *cotangents;

    // What it gave: the outputs, then the gradients. `faults` has NULL where there is none.
    gg_tensor **results;
    const char **faults;
    bool has_autodiff;
} gg_model_call;

gg_status gg_device_run_model(gg_arena *arena, gg_device *device, gg_model_call *call);
