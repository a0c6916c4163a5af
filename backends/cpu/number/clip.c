// Clip: y = min(max(x, low), high). The bounds are attributes before opset 11.
#include "cpu/number.h"

static const gg_cpu_array *bound(gg_cpu_call *call, int32_t input, const char *name,
                                 float fallback) {
    if (GG_CPU_REAL && call->node->opset < 11)
        return gg_cpu_scalar(call, (number)gg_backend_float(call->node, name, fallback));
    const gg_cpu_array *given = gg_cpu_optional(call, input);
    return given ? gg_cpu_reshape(call, given, (gg_cpu_shape){0}) : NULL;
}

static void clip_forward(gg_cpu_call *call) {
    const gg_cpu_array *low = bound(call, 1, "min", -FLT_MAX),
                       *high = bound(call, 2, "max", FLT_MAX);
    const gg_cpu_array *x = gg_cpu_input_view(call, 0), *y = gg_cpu_result(call, 0, x->shape);
    gg_cpu_copy(call, y, x);
    if (low)
        gg_cpu_map(call, y, gg_cpu_larger, y, low);
    if (high)
        gg_cpu_map(call, y, gg_cpu_smaller, y, high);
}

const gg_cpu_op GG_TYPED(gg_cpu_clip_ops)[] = {
    {"Clip", 6, clip_forward, .buffers = GG_BACKEND_STRIDED, .attributes = "min max"},
    {0},
};
