// Conv as one matrix product for each group: [filters, channels x taps] times the unfolded input,
// [channels x taps, batch x places].
#include "blas.h"
#include "copy.h"
#include "launch.cuh"
#include "operators.h"
#include "window.cuh"

namespace gg_cuda {
namespace {

struct Convolution {
    Tensor x, w;
    Window window;
    int64_t batch, filters;
    Shape weights, columns, products; // the three matrices, each with the groups in front

    explicit Convolution(const Call &call)
        : x(call.input(0)), w(call.input(1)), window(call, x.shape, part(w.shape, 2, w.rank())),
          batch(x.shape[0]), filters(w.shape[0]) {
        int64_t groups = call.integer("group", 1), depth = w.shape[1] * window.taps;
        if (groups < 1 || filters % groups || x.shape[1] != w.shape[1] * groups)
            throw Failure("the channels do not divide into " + std::to_string(groups) + " groups");
        weights = {groups, filters / groups, depth};
        columns = {groups, depth, batch * window.places};
        products = {groups, filters / groups, batch * window.places};
    }

    // The output, or its cotangent, in the order of the products.
    Tensor by_filter(const Tensor &y) const {
        return y.reshaped({batch, filters, window.places}).permuted({1, 0, 2});
    }
};

Tensor unfold(Call &call, const Convolution &c) {
    Tensor result = call.scratch(c.x.type, c.columns);
    View x = c.x, columns = result;
    Window w = c.window;
    int64_t batch = c.batch, channels = c.x.shape[1];
    for_each(call, result.count(), [=] __device__(int64_t i) {
        int64_t sample = i / w.places % batch, row = i / w.places / batch;
        int64_t cell = w.cell(i % w.places, row % w.taps);
        columns.store(i, cell < 0 ? 0 : x[(sample * channels + row / w.taps) * w.cells + cell]);
    });
    return result;
}

// The transpose of `unfold`: each cell sums the entries that it was copied to.
void fold_back(const Call &call, const Convolution &c, const Tensor &image,
               const Tensor &unfolded) {
    View dx = image, columns = unfolded;
    Window w = c.window;
    int64_t batch = c.batch, channels = c.x.shape[1];
    for_each(call, image.count(), [=] __device__(int64_t i) {
        int64_t channel = i / w.cells % channels, sample = i / w.cells / channels;
        float sum = 0;
        for (int64_t tap = 0; tap < w.taps; tap++) {
            int64_t place = w.place(i % w.cells, tap);
            if (place != Window::NOWHERE)
                sum += columns[((channel * w.taps + tap) * batch + sample) * w.places + place];
        }
        dx.store(i, sum);
    });
}

void conv_forward(Call &call) {
    Convolution c(call);
    Tensor output = c.by_filter(call.output(0, c.window.output_shape(c.batch, c.filters)));
    View sums = multiply(call, c.w.reshaped(c.weights), unfold(call, c)), y = output;
    View bias = call.input(2).reshaped({c.filters, 1, 1}).broadcast(output.shape);
    for_each(call, output.count(),
             [=] __device__(int64_t i) { y.store(i, sums[i] + (bias ? bias[i] : 0)); });
}

void conv_backward(Call &call) {
    Convolution c(call);
    Tensor by_filter = packed(call, c.by_filter(call.cotangent(0)), c.x.type);
    Tensor dy = by_filter.reshaped(c.products);
    if (Tensor dx = call.gradient(0))
        fold_back(call, c, dx, multiply(call, c.w.reshaped(c.weights).transposed(), dy));
    if (Tensor dw = call.gradient(1))
        copy(call, dw, multiply(call, dy, unfold(call, c).transposed()));
    sum_to(call, call.gradient(2).reshaped({c.filters, 1, 1}), by_filter);
}

} // namespace

Family convolution_operators() {
    return {{"Conv", 1, FLOATS, conv_forward, conv_backward, has_image}};
}

} // namespace gg_cuda
