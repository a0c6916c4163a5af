// NegativeLogLikelihoodLoss, and SoftmaxCrossEntropyLoss, which takes a LogSoftmax first.
// Sample i loses -weight[label i] * x[label i]; the mean divides by the sum of those weights.
#include "cpu/real/real.h"

enum { MEAN, SUM, NONE };
enum { CLASS_AXIS = 1U << 1, IGNORED = -1 };

typedef struct {
    const gg_cpu_array *labels;
    int64_t *places; // of each sample's class in x, or IGNORED
    number *weights; // of each sample
    number divisor;
} samples;

static int reduction(const gg_backend_node *node) {
    return gg_cpu_choice(node, "reduction", "mean sum none");
}

static bool knows_reduction(const gg_backend_node *node) {
    return reduction(node) >= 0;
}

static samples read_samples(gg_cpu_call *call) {
    gg_cpu_shape shape = gg_cpu_input_shape(call, 0);
    int64_t classes = shape.size[gg_cpu_axis(call, 1, shape.rank)],
            inner = gg_cpu_span(&shape, 2, shape.rank);
    const gg_cpu_array *labels = gg_cpu_input_as(call, 1, GG_TYPE_INT64),
                       *weights = gg_cpu_optional(call, 2);
    gg_cpu_require(
        call, labels->count == shape.size[0] * inner && (!weights || weights->count == classes),
        "there must be a label for each sample and a weight for each class");
    bool ignores = gg_backend_find(call->node, "ignore_index");
    int64_t ignored = gg_backend_int(call->node, "ignore_index", 0);
    samples s = {labels, gg_cpu_scratch(call, labels->count, sizeof *s.places),
                 gg_cpu_scratch(call, labels->count, sizeof *s.weights)};
    for (int64_t i = 0; i < labels->count; i++) {
        int64_t label = ((int64_t *)labels->data)[i];
        bool counts = !ignores || label != ignored;
        gg_cpu_require(call, !counts || (label >= 0 && label < classes),
                       "label %" PRId64 " is outside %" PRId64 " classes", label, classes);
        s.places[i] = counts ? (i / inner * classes + label) * inner + i % inner : IGNORED;
        s.weights[i] = !counts ? 0 : weights ? ((number *)weights->data)[label] : 1;
    }
    s.divisor = reduction(call->node) == MEAN ? gg_cpu_sum(s.weights, labels->count) : 1;
    return s;
}

static void likelihood(gg_cpu_call *call, const number *x) {
    samples s = read_samples(call);
    bool reduces = reduction(call->node) != NONE;
    number *y = gg_cpu_result(call, 0, reduces ? (gg_cpu_shape){0} : s.labels->shape)->data;
    number *losses = reduces ? gg_cpu_scratch(call, s.labels->count, sizeof *losses) : y;
    for (int64_t i = 0; i < s.labels->count; i++)
        losses[i] = s.places[i] == IGNORED ? 0 : -s.weights[i] * x[s.places[i]];
    if (reduces)
        *y = gg_cpu_sum(losses, s.labels->count) / s.divisor;
}

static void likelihood_gradient(gg_cpu_call *call, gg_cpu_array *dx) {
    gg_cpu_zero(dx);
    if (!gg_cpu_has_cotangent(call, 0))
        return;
    samples s = read_samples(call);
    const number *dy = gg_cpu_cotangent(call, 0)->data;
    bool reduces = reduction(call->node) != NONE;
    for (int64_t i = 0; i < s.labels->count; i++)
        if (s.places[i] != IGNORED)
            ((number *)dx->data)[s.places[i]] = -s.weights[i] * dy[reduces ? 0 : i] / s.divisor;
}

static bool has_fixed_weights(const gg_backend_node *node) {
    return !gg_cpu_wants_gradient(node, 2);
}

static void nll_forward(gg_cpu_call *call) {
    likelihood(call, gg_cpu_input(call, 0)->data);
}

static void nll_backward(gg_cpu_call *call) {
    gg_cpu_array *dx = gg_cpu_gradient(call, 0);
    if (dx)
        likelihood_gradient(call, dx);
}

static void cross_entropy_forward(gg_cpu_call *call) {
    const gg_cpu_array *x = gg_cpu_input(call, 0), *log_prob = gg_cpu_result(call, 1, x->shape);
    gg_cpu_softmax(call, log_prob, x, 1U << gg_cpu_axis(call, 1, x->shape.rank), true);
    likelihood(call, log_prob->data);
}

static void cross_entropy_backward(gg_cpu_call *call) {
    gg_cpu_array *dx = gg_cpu_gradient(call, 0);
    if (!dx)
        return;
    const gg_cpu_array *log_prob = gg_cpu_like(call, dx);
    gg_cpu_softmax(call, log_prob, gg_cpu_input(call, 0), CLASS_AXIS, true);
    likelihood_gradient(call, dx);
    if (gg_cpu_has_cotangent(call, 1))
        gg_cpu_map(call, dx, gg_cpu_plus, dx, gg_cpu_cotangent_view(call, 1));
    gg_cpu_softmax_gradient(call, dx, log_prob, dx, CLASS_AXIS, true);
}

const gg_cpu_op GG_TYPED(gg_cpu_nll_ops)[] = {
    {"NegativeLogLikelihoodLoss", 12, nll_forward, nll_backward,
     .attributes = "reduction ignore_index", .accepts = knows_reduction,
     .differentiates = has_fixed_weights},
    {"SoftmaxCrossEntropyLoss", 12, cross_entropy_forward, cross_entropy_backward,
     .attributes = "reduction ignore_index", .accepts = knows_reduction,
     .differentiates = has_fixed_weights},
    {0},
};
