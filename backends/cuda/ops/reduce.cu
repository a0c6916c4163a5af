// Sums, means and extremes along axes. At a tie, the extremes share their cotangent equally.
#include "launch.cuh"
#include "operators.h"

#include <limits>

namespace gg_cuda {
namespace {

struct Reduction {
    Tensor x;
    Axes axes;
    bool keeps_axes;

    Shape result_shape() const {
        return reduced_shape(x.shape, axes, keeps_axes);
    }
    float length() const {
        return static_cast<float>(product(reduced_shape(x.shape, ~axes)));
    }
};

Reduction listed_axes(Call &call) {
    Reduction over{call.input(0), 0, call.integer("keepdims", 1) != 0};
    for (int64_t axis : call.list(1, "axes"))
        over.axes |= 1U << resolve_axis(axis, over.x.rank());
    if (!over.axes && !call.integer("noop_with_empty_axes", 0))
        over.axes = axes_between(0, over.x.rank());
    return over;
}

Reduction image_axes(Call &call) {
    Tensor x = call.input(0);
    return {x, axes_between(0, x.rank()) & ~axes_between(0, 2), true};
}

template <class T, class Combine>
void reduce(Call &call, const Reduction &over, T identity, Combine combine, T divisor = 1) {
    View x = over.x.moved_last(over.axes), y = call.output(0, over.result_shape());
    for_rows(call, over.x.shape, over.axes, [=] __device__(Row row) {
        T value = identity;
        for (int64_t i : row)
            value = combine(value, x.as<T>(i));
        value = row.reduce(value, combine);
        if (row.leads())
            y.store(row.index, value / divisor);
    });
}

void spread(Call &call, const Reduction &over, float divisor) {
    const Shape &shape = over.x.shape;
    View dy = call.cotangent(0).reshaped(reduced_shape(shape, over.axes)).broadcast(shape);
    View dx = call.gradient(0);
    for_each(call, product(shape), [=] __device__(int64_t i) { dx.store(i, dy[i] / divisor); });
}

void reduce_sum_forward(Call &call) {
    Reduction over = listed_axes(call);
    if (is_floating(over.x.type))
        reduce(call, over, 0.0f, Plus());
    else
        reduce(call, over, int64_t{0}, Plus());
}

void reduce_sum_backward(Call &call) {
    spread(call, listed_axes(call), 1);
}

template <Reduction (*plan)(Call &)> void mean_forward(Call &call) {
    Reduction over = plan(call);
    reduce(call, over, 0.0f, Plus(), over.length());
}

template <Reduction (*plan)(Call &)> void mean_backward(Call &call) {
    Reduction over = plan(call);
    spread(call, over, over.length());
}

void reduce_max_forward(Call &call) {
    reduce(call, listed_axes(call), -std::numeric_limits<float>::infinity(), Larger());
}

void reduce_min_forward(Call &call) {
    reduce(call, listed_axes(call), std::numeric_limits<float>::infinity(), Smaller());
}

void extreme_backward(Call &call) {
    Reduction over = listed_axes(call);
    View x = over.x.moved_last(over.axes), dx = call.gradient(0).moved_last(over.axes);
    View y = call.saved_output(0), dy = call.cotangent(0);
    for_rows(call, over.x.shape, over.axes, [=] __device__(Row row) {
        float extreme = y[row.index], winners = 0;
        for (int64_t i : row)
            winners += x[i] == extreme;
        float share = dy[row.index] / row.sum(winners);
        for (int64_t i : row)
            dx.store(i, (x[i] == extreme) * share);
    });
}

} // namespace

Family reduce_operators() {
    return {{"ReduceSum", 1, ANY, reduce_sum_forward, reduce_sum_backward},
            {"ReduceMean", 1, FLOATS, mean_forward<listed_axes>, mean_backward<listed_axes>},
            {"ReduceMax", 1, FLOATS, reduce_max_forward, extreme_backward},
            {"ReduceMin", 1, FLOATS, reduce_min_forward, extreme_backward},
            {"GlobalAveragePool", 1, FLOATS, mean_forward<image_axes>, mean_backward<image_axes>}};
}

} // namespace gg_cuda
