// Softmax and LogSoftmax: y = exp(x - max x) / sum exp(x - max x), along one axis.
// Before opset 13, along that axis and all after it.
#include "cpu/real/real.h"

void gg_cpu_softmax(gg_cpu_call *call, const gg_cpu_array *y, const gg_cpu_array *x,
                    gg_cpu_axes axes, bool logarithm) {
    gg_cpu_lanes in = gg_cpu_read_lanes(call, x, axes), out = gg_cpu_write_lanes(call, y, axes);
    int64_t length = in.length;
    number *terms = gg_cpu_scratch(call, length, sizeof *terms);
    for (int64_t start = 0; start < x->count; start += length) {
        const number *from = (number *)in.data + start;
        number *to = (number *)out.data + start, peak = gg_cpu_peak(from, length);
        for (int64_t i = 0; i < length; i++)
            terms[i] = exp(from[i] - peak);
        number total = gg_cpu_sum(terms, length), log_total = log(total);
        for (int64_t i = 0; i < length; i++)
            to[i] = logarithm ? from[i] - peak - log_total : terms[i] / total;
    }
    gg_cpu_flush_lanes(call, &out);
}

// dx = y (dy - sum(dy y)); for the logarithm, dx = dy - exp(y) sum(dy).
void gg_cpu_softmax_gradient(gg_cpu_call *call, const gg_cpu_array *dx, const gg_cpu_array *y,
                             const gg_cpu_array *dy, gg_cpu_axes axes, bool logarithm) {
    const number *values = gg_cpu_read_lanes(call, y, axes).data;
    const number *cotangents = gg_cpu_read_lanes(call, dy, axes).data;
    gg_cpu_lanes out = gg_cpu_write_lanes(call, dx, axes);
    for (int64_t start = 0; start < y->count; start += out.length) {
        const number *v = values + start, *dv = cotangents + start;
        number total = logarithm ? gg_cpu_sum(dv, out.length) : gg_cpu_dot(dv, v, out.length);
        for (int64_t i = 0; i < out.length; i++)
            ((number *)out.data)[start + i] =
                logarithm ? dv[i] - exp(v[i]) * total : v[i] * (dv[i] - total);
    }
    gg_cpu_flush_lanes(call, &out);
}

static gg_cpu_axes softmax_axes(gg_cpu_call *call) {
    bool flattens = call->node->opset < 13;
    int32_t rank = gg_cpu_input_shape(call, 0).rank;
    int32_t axis = gg_cpu_axis(call, gg_backend_int(call->node, "axis", flattens ? 1 : -1), rank);
    return gg_cpu_axis_range(axis, flattens ? rank : axis + 1);
}

static void softmax_forward(gg_cpu_call *call) {
    const bool *logarithm = call->op->detail;
    const gg_cpu_array *x = gg_cpu_input_view(call, 0);
    gg_cpu_softmax(call, gg_cpu_result(call, 0, x->shape), x, softmax_axes(call), *logarithm);
}

static void softmax_backward(gg_cpu_call *call) {
    const bool *logarithm = call->op->detail;
    const gg_cpu_array *dx = gg_cpu_gradient(call, 0);
    if (dx)
        gg_cpu_softmax_gradient(call, dx, gg_cpu_output_view(call, 0),
                                gg_cpu_cotangent_view(call, 0), softmax_axes(call), *logarithm);
}

const gg_cpu_op GG_TYPED(gg_cpu_softmax_ops)[] = {
    {"Softmax", 1, softmax_forward, softmax_backward, &(bool){false}, GG_CPU_ELEMENTWISE_BOTH_WAYS,
     "axis"},
    {"LogSoftmax", 1, softmax_forward, softmax_backward, &(bool){true},
     GG_CPU_ELEMENTWISE_BOTH_WAYS, "axis"},
    {0},
};
