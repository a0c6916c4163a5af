// Losses: over classes, and means of a term for each element.
#include "functions.cuh"
#include "indices.cuh"
#include "launch.cuh"
#include "operators.h"
#include "ops/softmax.h"

namespace gg_cuda {
namespace {

constexpr Axes class_axis = 1U << 1;
constexpr int64_t ignored = -1;

// What both passes need of a loss over classes. An ignored sample has a weight of 0.
struct Samples {
    Tensor labels, weights, log_probabilities;
    Tensor divisor; // the sum of the weights, for a mean
    int64_t classes;
};

bool reduces_by(const Call &call, const char *reduction) {
    return has_text(call.node, "reduction", "mean", reduction);
}

Samples read_samples(Call &call, bool from_scores) {
    Tensor x = call.input(0);
    Shape shape = reduced_shape(x.shape, class_axis, false);
    int64_t classes = x.shape.at(1), ignore_index = call.integer("ignore_index", 0);
    bool ignores = gg_backend_find(&call.node, "ignore_index");
    Samples samples{call.scratch(GG_TYPE_INT64, shape),
                    call.scratch(GG_TYPE_FLOAT32, shape),
                    from_scores ? call.scratch(GG_TYPE_FLOAT32, x.shape) : x,
                    {},
                    classes};
    if (from_scores)
        softmax(call, samples.log_probabilities, x, class_axis, true);

    IndexCheck checked(call);
    View given = call.input(1).reshaped(shape), labels = samples.labels;
    for_each(call, product(shape), [=] __device__(int64_t i) {
        int64_t label = given.integer(i);
        labels.store(i, ignores && label == ignore_index ? ignored
                                                         : checked.within(label, 0, classes));
    });
    checked.finish(call);

    View of_class = call.input(2).reshaped({classes}), weights = samples.weights;
    for_each(call, product(shape), [=] __device__(int64_t i) {
        int64_t label = labels.integer(i);
        weights.store(i, label == ignored ? 0.0f : of_class ? of_class[label] : 1.0f);
    });
    if (reduces_by(call, "mean"))
        sum_to(call, samples.divisor = call.scratch(GG_TYPE_FLOAT32, {}), samples.weights);
    return samples;
}

template <bool from_scores> void class_loss_forward(Call &call) {
    Samples samples = read_samples(call, from_scores);
    const Shape &shape = samples.labels.shape;
    View labels = samples.labels, weights = samples.weights, divisor = samples.divisor;
    View log_p = samples.log_probabilities.moved_last(class_axis);
    int64_t classes = samples.classes;
    Tensor total = call.scratch(GG_TYPE_FLOAT32, reduces_by(call, "none") ? shape : Shape());
    sum_into(call, total, shape, [=] __device__(int64_t i) {
        int64_t label = labels.integer(i);
        return label == ignored ? 0.0f : -weights[i] * log_p[i * classes + label];
    });
    View sums = total, y = call.output(0, total.shape);
    for_each(call, total.count(),
             [=] __device__(int64_t i) { y.store(i, sums[i] / (divisor ? divisor[0] : 1)); });
    copy(call, call.output(1, samples.log_probabilities.shape), samples.log_probabilities);
}

// dx = dy weight / divisor * (softmax - [class = label]); the softmax only from scores.
template <bool from_scores> void class_loss_backward(Call &call) {
    Samples samples = read_samples(call, from_scores);
    View labels = samples.labels, weights = samples.weights, divisor = samples.divisor;
    View log_p = samples.log_probabilities.moved_last(class_axis);
    View dy = call.cotangent(0).broadcast(samples.labels.shape);
    View dx = call.gradient(0).moved_last(class_axis);
    int64_t classes = samples.classes;
    for_each(call, call.input(0).count(), [=] __device__(int64_t i) {
        int64_t sample = i / classes, label = labels.integer(sample);
        float amount =
            label == ignored ? 0 : dy[sample] * weights[sample] / (divisor ? divisor[0] : 1);
        float share = expf(log_p[i]), hit = i % classes == label;
        dx.store(i, amount * ((from_scores ? share : 0) - hit));
    });
}

bool differentiates_scores_only(const Node &node) {
    return has_one_output(node) && !wants_gradient(node, 2);
}

// Each has its term, and that term's slopes by the prediction x and by the target t.
struct Squared {
    __device__ static float term(float x, float t) {
        return (x - t) * (x - t);
    }
    __device__ static float slope(float x, float t, bool by_target) {
        return 2 * (by_target ? t - x : x - t);
    }
};

struct Absolute {
    __device__ static float term(float x, float t) {
        return fabsf(x - t);
    }
    __device__ static float slope(float x, float t, bool by_target) {
        return sign_of(by_target ? t - x : x - t);
    }
};

struct Logistic {
    __device__ static float term(float x, float t) {
        return x > 0 ? softplus(-x) + (1 - t) * x : softplus(x) - t * x;
    }
    __device__ static float slope(float x, float t, bool by_target) {
        return by_target ? -x : sigmoid(x) - t;
    }
};

template <class Loss> void mean_loss_forward(Call &call) {
    Shape shape = call.input(0).shape;
    View x = call.input(0), t = call.input(1).reshaped(shape), y = call.output(0, {});
    for_rows(call, shape, ~Axes{0}, [=] __device__(Row row) {
        float total = 0;
        for (int64_t i : row)
            total += Loss::term(x[i], t[i]);
        total = row.mean(total);
        if (row.leads())
            y.store(0, total);
    });
}

template <class Loss> void mean_loss_backward(Call &call) {
    int64_t count = call.input(0).count();
    View x = call.input(0), t = call.input(1), dy = call.cotangent(0);
    for (int k = 0; k < 2; k++) {
        if (!wants_gradient(call.node, k))
            continue;
        View gradient = call.gradient(k);
        for_each(call, count, [=] __device__(int64_t i) {
            gradient.store(i, dy[0] * Loss::slope(x[i], t[i], k == 1) / static_cast<float>(count));
        });
    }
}

template <bool from_scores> Operator class_loss(const char *name) {
    return {name,
            12,
            FLOATS,
            class_loss_forward<from_scores>,
            class_loss_backward<from_scores>,
            nullptr,
            differentiates_scores_only};
}

template <class Loss> Operator mean_loss(const char *name) {
    return {name, 1, FLOATS, mean_loss_forward<Loss>, mean_loss_backward<Loss>};
}

} // namespace

Family loss_operators() {
    return {class_loss<true>("SoftmaxCrossEntropyLoss"),
            class_loss<false>("NegativeLogLikelihoodLoss"),
            mean_loss<Logistic>("ai.gradgate.BCEWithLogitsLoss"),
            mean_loss<Squared>("ai.gradgate.MSELoss"), mean_loss<Absolute>("ai.gradgate.L1Loss")};
}

} // namespace gg_cuda
