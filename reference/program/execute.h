// The float64 executor.
#pragma once

#include "reference/program/program.h"

// Runs one kernel on these inputs, which may be packed. The call and its outputs live in `arena`.
gg_status gg_evaluate(gg_arena *arena, const gg_operation *kernel, gg_tensor *const *inputs,
                      gg_call *call);

// Runs a call's operator again on other inputs.
gg_status gg_reevaluate(const gg_call *call, const gg_tensor *const *inputs, gg_call *again);

// Runs the shape rule of a call whose inputs are set, and checks what it gave.
gg_status gg_call_shape(gg_call *call);

// Gives a call empty slots for its inputs and outputs.
void gg_call_allocate(gg_call *call, gg_arena *arena);

// The lists may hold NULL.
typedef struct gg_pass {
    // Values that are supplied, not computed.
    gg_value *const *bound;
    gg_tensor *const *bound_tensors;
    int bound_count;

    gg_value *const *wanted;
    int wanted_count;

    // Optional. `prepare` comes before each kernel, and may put others, held by the arena, in place
    // of its inputs. `adjust` follows each kernel, and may change the outputs of one that is not a
    // relabelling. `load` gives a new reference to what stands for a given value.
    gg_status (*prepare)(void *context, gg_arena *arena, const gg_operation *kernel,
                         gg_tensor **inputs);
    gg_status (*adjust)(void *context, const gg_operation *kernel, gg_call *call);
    gg_status (*load)(void *context, const gg_value *value, gg_tensor **tensor);
    void *context;

    // Optional: is shown each wanted value as soon as it is there. The pass then keeps none, and
    // gives no results.
    gg_status (*deliver)(void *recipient, int index, gg_tensor *result);
    void *recipient;

    bool reuse_known; // take all that tracing computed, not just what decides shapes
} gg_pass;

// Runs the kernels that the wanted values need, releasing each tensor after its last use. The
// caller holds a reference to each result, and none is packed. One program runs one pass at a time.
gg_status gg_execute(const gg_pass *pass, gg_tensor **results);

// The elements of a value while its program is traced. Arithmetic on shapes and constants is
// rounded to its declared type, since it may decide a size.
gg_status gg_value_known(gg_program *program, gg_value *value, const gg_tensor **tensor);

// A tensor with the type and shape of a value, and no elements.
gg_tensor *gg_value_describe(gg_arena *arena, const gg_value *value);
