// Range and CumSum: results that grow along an axis.
#include "cpu/number.h"

static number scalar_input(gg_cpu_call *call, int32_t index) {
    return *(number *)gg_cpu_reshape(call, gg_cpu_input(call, index), (gg_cpu_shape){0})->data;
}

// y[i] = start + i * delta, for i below ceil((limit - start) / delta).
static void range_forward(gg_cpu_call *call) {
    number start = scalar_input(call, 0), limit = scalar_input(call, 1),
           delta = scalar_input(call, 2);
#if GG_CPU_REAL
    long double steps = ceil((limit - start) / delta);
#else
    long double steps = ceil(((long double)limit - start) / delta);
#endif
    gg_cpu_require(call, delta != 0 && steps < 0x1p62L, "a range cannot have %Lg steps", steps);
    gg_cpu_array *y = gg_cpu_result(call, 0, (gg_cpu_shape){1, {steps > 0 ? (int64_t)steps : 0}});
    for (int64_t i = 0; i < y->count; i++)
        ((number *)y->data)[i] = start + (number)i * delta;
}

// Running totals cannot be pairwise, so they are kept in a wider type, as in PyTorch.
#if GG_CPU_REAL
typedef long double running_total;
#else
typedef number running_total;
#endif

static void cumsum_forward(gg_cpu_call *call) {
    const gg_cpu_array *x = gg_cpu_input(call, 0);
    gg_cpu_axes axes = 1U << gg_cpu_axis(call, gg_cpu_integer(call, 1), x->shape.rank);
    bool exclusive = gg_backend_int(call->node, "exclusive", 0);
    bool reverse = gg_backend_int(call->node, "reverse", 0);
    gg_cpu_lanes in = gg_cpu_read_lanes(call, x, axes);
    gg_cpu_lanes out = gg_cpu_write_lanes(call, gg_cpu_result(call, 0, x->shape), axes);
    for (int64_t lane = 0; lane < in.count; lane++) {
        running_total total = 0;
        for (int64_t i = 0; i < in.length; i++) {
            int64_t at = lane * in.length + (reverse ? in.length - 1 - i : i);
            running_total before = total;
            total += ((number *)in.data)[at];
            ((number *)out.data)[at] = (number)(exclusive ? before : total);
        }
    }
    gg_cpu_flush_lanes(call, &out);
}

const gg_cpu_op GG_TYPED(gg_cpu_sequence_ops)[] = {
    {"Range", 11, range_forward},
    {"CumSum", 11, cumsum_forward, .attributes = "exclusive reverse"},
    {0},
};
