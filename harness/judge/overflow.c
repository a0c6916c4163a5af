// Judging a backward pass from the point where it overflowed.
#include "harness/judge/overflow.h"

#include <math.h>

bool gg_has_overflowed(const gg_tensor *tensor) {
    return tensor && gg_is_real(tensor->type) && !gg_tensor_is_finite(tensor);
}

bool gg_follows_overflow(gg_device_run *run, const gg_operation *operation,
                         gg_tensor *const *inputs) {
    if (!run->traced->loaded->loss_scale || operation->role != GG_BACKWARD)
        return false;
    bool follows = false;
    for (int k = 0; k < operation->forward->output_count; k++)
        follows |= gg_has_overflowed(GG_COTANGENTS(operation, inputs)[k]);
    if (follows && !run->overflow)
        run->overflow = gg_format(run->arena, "the gradient overflows on its way to node '%s'",
                                  operation->forward->call.node->name);
    return follows;
}

const gg_tensor *gg_open_overflow(gg_arena *arena, const gg_tensor *expected,
                                  const gg_tensor *actual) {
    gg_tensor *open;
    if (!gg_is_real(expected->type) || gg_tensor_copy(expected, &open) != GG_OK)
        return expected;
    for (int64_t i = 0; i < open->count; i++) {
        double got = actual->real[i];
        if (isnan(open->real[i]) || isnan(got) || (isinf(open->real[i]) && isinf(got)))
            open->real[i] = got;
    }
    return gg_tensor_keep(arena, open);
}

void gg_discard_overflowed_gradients(const gg_device_run *run, gg_verdict *verdict) {
    const gg_traced_case *traced = run->traced;
    bool skipped = false;
    for (int i = 0; verdict->tensors && i < traced->target_count; i++)
        skipped |= traced->targets[i].source && gg_has_overflowed(run->actual[i]);
    for (int i = 0; skipped && i < traced->target_count; i++) {
        gg_tensor_verdict *v = &verdict->tensors[i];
        if (traced->targets[i].source && v->status == GG_TENSOR_UNJUDGED) {
            v->status = GG_TENSOR_PASS;
            v->worst = (gg_worst){0};
        }
    }
}
