// Layer, RMS and batch normalisation: y = (x - mean) / sqrt(variance + epsilon) * scale + bias.
#include "copy.h"
#include "launch.cuh"
#include "operators.h"

namespace gg_cuda {
namespace {

// Every tensor broadcasts to x. An RMS norm has no mean.
struct Normalization {
    Tensor x;
    Axes axes;
    Tensor scale, bias, mean, variance;
    float epsilon;
};

// The same for a kernel, indexed like x with `last` moved last.
struct Normal {
    View x, scale, bias, mean, variance;
    float epsilon;

    explicit Normal(const Normalization &n, Axes last = 0)
        : x(n.x.moved_last(last)), scale(n.scale.broadcast(n.x.shape).moved_last(last)),
          bias(n.bias.broadcast(n.x.shape).moved_last(last)),
          mean(n.mean.broadcast(n.x.shape).moved_last(last)),
          variance(n.variance.broadcast(n.x.shape).moved_last(last)), epsilon(n.epsilon) {}

    __device__ float deviation(int64_t i) const {
        return sqrtf(variance[i] + epsilon);
    }
    __device__ float operator[](int64_t i) const {
        return (x[i] - (mean ? mean[i] : 0)) / deviation(i);
    }
};

// In two passes, since a mean of squares minus a squared mean would cancel.
void measure(Call &call, Normalization &n, bool centred) {
    Shape kept = reduced_shape(n.x.shape, n.axes);
    n.mean = centred ? call.scratch(GG_TYPE_FLOAT32, kept) : Tensor();
    n.variance = call.scratch(GG_TYPE_FLOAT32, kept);
    View x = n.x.moved_last(n.axes), means = n.mean, variances = n.variance;
    for_rows(call, n.x.shape, n.axes, [=] __device__(Row row) {
        float mean = 0, variance = 0;
        if (means) {
            for (int64_t i : row)
                mean += x[i];
            mean = row.mean(mean);
        }
        for (int64_t i : row)
            variance += (x[i] - mean) * (x[i] - mean);
        variance = row.mean(variance);
        if (row.leads() && means)
            means.store(row.index, mean);
        if (row.leads())
            variances.store(row.index, variance);
    });
}

void normalize(Call &call, const Normalization &n) {
    Normal normal(n);
    View y = call.output(0, n.x.shape);
    for_each(call, n.x.count(), [=] __device__(int64_t i) {
        y.store(i, normal[i] * normal.scale[i] + (normal.bias ? normal.bias[i] : 0));
    });
}

void affine_backward(Call &call, const Normalization &n) {
    Normal normal(n);
    View dy = call.cotangent(0);
    sum_into(call, call.gradient(1).reshaped(n.scale.shape), n.x.shape,
             [=] __device__(int64_t i) { return dy[i] * normal[i]; });
    sum_to(call, call.gradient(2).reshaped(n.bias.shape), call.cotangent(0));
}

// With d = dy scale: dx = (d - mean(d) - normal mean(d normal)) / deviation.
void measured_backward(Call &call, const Normalization &n) {
    if (!wants_gradient(call.node, 0))
        return;
    Normal normal(n, n.axes);
    View dy = call.cotangent(0).moved_last(n.axes), dx = call.gradient(0).moved_last(n.axes);
    for_rows(call, n.x.shape, n.axes, [=] __device__(Row row) {
        float level = 0, along = 0;
        for (int64_t i : row) {
            level += dy[i] * normal.scale[i];
            along += dy[i] * normal.scale[i] * normal[i];
        }
        level = normal.mean ? row.mean(level) : 0;
        along = row.mean(along);
        for (int64_t i : row)
            dx.store(i,
                     (dy[i] * normal.scale[i] - level - normal[i] * along) / normal.deviation(i));
    });
}

// With d = dy scale / deviation: dx = d, dmean = -sum(d), dvariance = -sum(d normal / deviation)
// / 2.
void given_backward(Call &call, const Normalization &n) {
    Normal normal(n);
    Tensor through = call.scratch(GG_TYPE_FLOAT32, n.x.shape);
    View dy = call.cotangent(0), d = through;
    for_each(call, n.x.count(), [=] __device__(int64_t i) {
        d.store(i, dy[i] * normal.scale[i] / normal.deviation(i));
    });
    copy(call, call.gradient(0), through);
    sum_to(call, call.gradient(3).reshaped(n.mean.shape), through, -1);
    sum_into(call, call.gradient(4).reshaped(n.variance.shape), n.x.shape,
             [=] __device__(int64_t i) { return -d[i] * normal[i] / (2 * normal.deviation(i)); });
}

Normalization over_layer(Call &call, bool centred) {
    Tensor x = call.input(0);
    Axes axes = axes_between(resolve_axis(call.integer("axis", -1), x.rank()), x.rank());
    Normalization n{x, axes, call.input(1), call.input(2), {}, {}, call.real("epsilon", 1e-5f)};
    measure(call, n, centred);
    return n;
}

void layer_forward(Call &call) {
    Normalization n = over_layer(call, true);
    normalize(call, n);
    copy(call, call.output(1, n.mean.shape), n.mean);
    if (!wants_output(call.node, 2))
        return;
    View variance = n.variance, inverse = call.output(2, n.variance.shape);
    float epsilon = n.epsilon;
    for_each(call, n.variance.count(),
             [=] __device__(int64_t i) { inverse.store(i, 1 / sqrtf(variance[i] + epsilon)); });
}

void rms_forward(Call &call) {
    normalize(call, over_layer(call, false));
}

template <bool centred> void layer_backward(Call &call) {
    Normalization n = over_layer(call, centred);
    affine_backward(call, n);
    measured_backward(call, n);
}

bool is_training(const Node &node) {
    return gg_backend_int(&node, "training_mode", 0) != 0;
}

Normalization over_batch(Call &call) {
    Tensor x = call.input(0);
    Axes axes = axes_between(0, x.rank()) & ~(1U << 1);
    auto channels = [&](int k) { return call.input(k).reshaped(reduced_shape(x.shape, axes)); };
    Normalization n{
        x, axes, channels(1), channels(2), channels(3), channels(4), call.real("epsilon", 1e-5f)};
    if (is_training(call.node))
        measure(call, n, true);
    return n;
}

void batch_forward(Call &call) {
    Normalization n = over_batch(call);
    normalize(call, n);
    float momentum = call.real("momentum", 0.9f);
    for (int k = 1; k <= 2; k++) {
        if (!wants_output(call.node, k))
            continue;
        Tensor given = call.input(2 + k);
        View before = given, batch = k == 1 ? n.mean : n.variance;
        View after = call.output(k, given.shape);
        for_each(call, given.count(), [=] __device__(int64_t i) {
            after.store(i, before[i] * momentum + batch[i] * (1 - momentum));
        });
    }
}

void batch_backward(Call &call) {
    Normalization n = over_batch(call);
    affine_backward(call, n);
    (is_training(call.node) ? measured_backward : given_backward)(call, n);
}

// Before opset 14, further outputs ask for training with other results.
bool has_modern_outputs(const Node &node) {
    return node.opset >= 14 || has_one_output(node);
}

} // namespace

Family normalization_operators() {
    return {{"LayerNormalization", 17, FLOATS, layer_forward, layer_backward<true>, nullptr,
             has_one_output},
            {"RMSNormalization", 23, FLOATS, rms_forward, layer_backward<false>},
            {"BatchNormalization", 9, FLOATS, batch_forward, batch_backward, has_modern_outputs,
             has_one_output}};
}

} // namespace gg_cuda
