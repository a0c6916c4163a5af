// One kernel: shape rule, allocation, arithmetic.
#include "reference/program/execute.h"

#include "reference/program/axes.h"

#include <sys/param.h>

static int output_slots(const gg_call *call) {
    return MAX(call->output_count, call->op->outputs);
}

void gg_call_allocate(gg_call *call, gg_arena *arena) {
    call->arena = arena;
    call->in = GG_NEW(arena, const gg_tensor *, MAX(call->input_count, GG_MAX_FORMALS));
    call->out = GG_NEW(arena, gg_tensor *, output_slots(call));
}

gg_status gg_call_shape(gg_call *call) {
    GG_TRY(call->op->shape(call));
    for (int i = 0; i < output_slots(call); i++) {
        gg_tensor *output = call->out[i];
        GG_REQUIRE(output || !gg_wants_output(call, i), "it has no output %d", i);
        if (!output)
            continue;
        GG_TRY(gg_shape_check(&output->shape));
        output->count = gg_shape_count(&output->shape);
    }
    return GG_OK;
}

// Kernels compute integers in 64 bits; a narrower type keeps the low ones.
static void wrap_integers(gg_tensor *tensor) {
    if (gg_is_floating(tensor->type) || gg_dtype_describe(tensor->type)->bits == 64)
        return;
    gg_wrap_each(tensor->type, tensor->integer, tensor->count);
}

static gg_status forward(gg_call *call, gg_tensor **outputs) {
    GG_TRY(call->op->forward(call));
    for (int i = 0; i < output_slots(call); i++)
        if (outputs[i])
            wrap_integers(outputs[i]);
    return GG_OK;
}

static gg_status run(gg_call *call) {
    GG_TRY(gg_call_shape(call));
    if (call->op->flags & GG_OP_RELABEL) {
        GG_TRY(gg_tensor_view(call->in[0], call->out[0]->type, &call->out[0]->shape, call->out));
        gg_tensor_keep(call->arena, call->out[0]);
        return GG_OK;
    }
    bool any_elements = false;
    for (int i = 0; i < output_slots(call); i++)
        if (call->out[i]) {
            any_elements |= call->out[i]->count > 0;
            GG_TRY(gg_tensor_allocate(call->out[i]->type, &call->out[i]->shape, &call->out[i]));
            gg_tensor_keep(call->arena, call->out[i]);
        }
    return any_elements ? gg_call_in_parts(call, call->out, forward) : GG_OK;
}

static gg_status run_like(gg_arena *arena, const gg_call *model, const gg_tensor *const *inputs,
                          gg_call *call) {
    *call = *model;
    gg_call_allocate(call, arena);
    for (int i = 0; i < call->input_count; i++)
        call->in[i] = inputs[i];
    GG_TRY(gg_tensors_widen(arena, (gg_tensor **)call->in, call->input_count));
    return run(call);
}

gg_status gg_reevaluate(const gg_call *call, const gg_tensor *const *inputs, gg_call *again) {
    return run_like(call->arena, call, inputs, again);
}

gg_status gg_evaluate(gg_arena *arena, const gg_operation *kernel, gg_tensor *const *inputs,
                      gg_call *call) {
    gg_status status = run_like(arena, &kernel->call, (const gg_tensor *const *)inputs, call);
    if (status != GG_OK)
        gg_error_at_node(kernel->call.node);
    return status;
}
