// MaxPool and AveragePool. A thread takes one output element, or in a gradient one input element.
#include "launch.cuh"
#include "operators.h"
#include "window.cuh"

namespace gg_cuda {
namespace {

Window pool_window(const Call &call) {
    return Window(call, call.input(0).shape, call.list("kernel_shape"));
}

Shape pooled_shape(const Call &call, const Window &w) {
    return w.output_shape(call.input(0).shape[0], call.input(0).shape[1]);
}

// The index in x of the first largest element under output element i, or of a NaN; -1 if the window
// covers only pads.
__device__ int64_t winner_of(const Window &w, const View &x, int64_t i) {
    int64_t best = -1;
    for (int64_t tap = 0; tap < w.taps; tap++) {
        int64_t cell = w.cell(i % w.places, tap), at = i / w.places * w.cells + cell;
        if (cell >= 0 && (best < 0 || x[at] > x[best] || x[at] != x[at]))
            best = at;
    }
    return best;
}

__device__ float divisor_of(const Window &w, int64_t place, bool counts_pads) {
    int64_t count = 0;
    for (int64_t tap = 0; tap < w.taps; tap++)
        count += w.cell(place, tap) >= (counts_pads ? Window::PADDING : 0);
    return static_cast<float>(count);
}

// The sum of share(j) over the output elements j whose windows cover input element i.
template <class Share> __device__ float collect(const Window &w, int64_t i, Share share) {
    float sum = 0;
    for (int64_t tap = 0; tap < w.taps; tap++) {
        int64_t place = w.place(i % w.cells, tap);
        if (place != Window::NOWHERE)
            sum += share(i / w.cells * w.places + place);
    }
    return sum;
}

// Fills those of the two results that are wanted.
void max_pool(const Call &call, const Window &w, const Tensor &values, const Tensor &winners) {
    View x = call.input(0), y = values, indices = winners;
    for_each(call, product(pooled_shape(call, w)), [=] __device__(int64_t i) {
        int64_t best = winner_of(w, x, i);
        if (y)
            y.store(i, best < 0 ? -INFINITY : x[best]);
        if (indices)
            indices.store(i, best);
    });
}

void max_pool_forward(Call &call) {
    Window w = pool_window(call);
    max_pool(call, w, call.output(0, pooled_shape(call, w)), call.output(1, pooled_shape(call, w)));
}

void max_pool_backward(Call &call) {
    Window w = pool_window(call);
    Tensor indices = call.scratch(GG_TYPE_INT64, pooled_shape(call, w));
    max_pool(call, w, Tensor(), indices);
    View winners = indices, dy = call.cotangent(0), dx = call.gradient(0);
    for_each(call, call.input(0).count(), [=] __device__(int64_t i) {
        dx.store(i, collect(w, i, [&](int64_t j) { return winners.integer(j) == i ? dy[j] : 0; }));
    });
}

bool has_row_major_indices(const Node &node) {
    return has_image(node) && (has_one_output(node) || !gg_backend_int(&node, "storage_order", 0));
}

void average_pool_forward(Call &call) {
    Window w = pool_window(call);
    Shape shape = pooled_shape(call, w);
    View x = call.input(0), y = call.output(0, shape);
    bool counts_pads = call.integer("count_include_pad", 0);
    for_each(call, product(shape), [=] __device__(int64_t i) {
        float sum = 0;
        for (int64_t tap = 0; tap < w.taps; tap++) {
            int64_t cell = w.cell(i % w.places, tap);
            sum += cell < 0 ? 0 : x[i / w.places * w.cells + cell];
        }
        y.store(i, sum / divisor_of(w, i % w.places, counts_pads));
    });
}

void average_pool_backward(Call &call) {
    Window w = pool_window(call);
    Tensor divided = call.scratch(GG_TYPE_FLOAT32, pooled_shape(call, w));
    View dy = call.cotangent(0), shares = divided, dx = call.gradient(0);
    bool counts_pads = call.integer("count_include_pad", 0);
    for_each(call, divided.count(), [=] __device__(int64_t i) {
        shares.store(i, dy[i] / divisor_of(w, i % w.places, counts_pads));
    });
    for_each(call, call.input(0).count(), [=] __device__(int64_t i) {
        dx.store(i, collect(w, i, [&](int64_t j) { return shares[j]; }));
    });
}

} // namespace

Family pool_operators() {
    return {{"MaxPool", 1, FLOATS, max_pool_forward, max_pool_backward, has_row_major_indices},
            {"AveragePool", 1, FLOATS, average_pool_forward, average_pool_backward, has_image}};
}

} // namespace gg_cuda
