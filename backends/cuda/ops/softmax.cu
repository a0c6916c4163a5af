// Softmax and LogSoftmax: exp(x - max x) / sum exp(x - max x).
#include "ops/softmax.h"

#include "launch.cuh"
#include "operators.h"

namespace gg_cuda {

void softmax(const Call &call, const Tensor &result, const Tensor &input, Axes axes,
             bool logarithm) {
    View x = input.moved_last(axes), y = result.moved_last(axes);
    for_rows(call, input.shape, axes, [=] __device__(Row row) {
        float peak = -INFINITY, total = 0;
        for (int64_t i : row)
            peak = Larger()(peak, x[i]);
        peak = row.reduce(peak, Larger());
        for (int64_t i : row)
            total += expf(x[i] - peak);
        total = row.sum(total);
        float log_total = logf(total);
        for (int64_t i : row)
            y.store(i, logarithm ? x[i] - peak - log_total : expf(x[i] - peak) / total);
    });
}

// Before opset 13, all the axes from `axis` on.
static Axes softmax_axes(const Call &call) {
    bool flattens = call.node.opset < 13;
    int rank = call.input(0).rank();
    int axis = resolve_axis(call.integer("axis", flattens ? 1 : -1), rank);
    return axes_between(axis, flattens ? rank : axis + 1);
}

template <bool logarithm> static void softmax_forward(Call &call) {
    Tensor x = call.input(0);
    softmax(call, call.output(0, x.shape), x, softmax_axes(call), logarithm);
}

// dx = y (dy - sum(dy y)), or for the logarithm dx = dy - exp(y) sum(dy).
template <bool logarithm> static void softmax_backward(Call &call) {
    Axes axes = softmax_axes(call);
    View y = call.saved_output(0).moved_last(axes), dy = call.cotangent(0).moved_last(axes);
    View dx = call.gradient(0).moved_last(axes);
    for_rows(call, call.input(0).shape, axes, [=] __device__(Row row) {
        float total = 0;
        for (int64_t i : row)
            total += dy[i] * (logarithm ? 1 : y[i]);
        total = row.sum(total);
        for (int64_t i : row)
            dx.store(i, logarithm ? dy[i] - expf(y[i]) * total : y[i] * (dy[i] - total));
    });
}

Family softmax_operators() {
    return {{"Softmax", 1, FLOATS, softmax_forward<false>, softmax_backward<false>},
            {"LogSoftmax", 1, FLOATS, softmax_forward<true>, softmax_backward<true>}};
}

} // namespace gg_cuda
