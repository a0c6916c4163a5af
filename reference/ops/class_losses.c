// NegativeLogLikelihoodLoss: -weight[label] * log_probability[label] for each sample, then reduced.
// SoftmaxCrossEntropyLoss: the same of the LogSoftmax of scores. Classes lie along axis 1. A sample
// whose label is `ignore_index` counts for nothing, and the mean divides by the sum of the weights.
#include "reference/kernels/indexing.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/softmax.h"

static gg_status loss_shape(gg_call *call) {
    const gg_tensor *x = call->in[0];
    GG_REQUIRE(x->shape.rank >= 2, "the input has shape %s, but needs axes of samples and classes",
               GG_SHAPE_TEXT(&x->shape));
    gg_axis_plan *plan = GG_PLAN(call, gg_axis_plan);
    GG_TRY(gg_plan_axis(&x->shape, 1, false, plan));
    gg_reduction over = gg_reduction_over(&x->shape, plan->axes);
    gg_shape samples = gg_reduced_shape(&over, false);
    GG_TRY(gg_require_shape(call, 1, &samples));
    GG_TRY(gg_require_shape(call, 2, &GG_SHAPE(over.length)));
    gg_set_output(call, 0, x->type, gg_is(call, "reduction", "none") ? &samples : &GG_SCALAR_SHAPE);
    return GG_OK;
}

typedef struct {
    double terms, weights;
} totals;

// Sums weight[label] * x[label] over the samples, or its magnitude. `each` may be NULL.
static gg_status pick(const gg_call *call, const double *x, bool magnitudes, double *each,
                      totals *sum) {
    gg_lanes lanes = gg_along(call)->lanes;
    bool ignores = gg_has(call, "ignore_index");
    int64_t ignored = gg_int(call, "ignore_index");
    *sum = (totals){0};
    for (int64_t i = 0; i < lanes.count; i++) {
        int64_t label = call->in[1]->integer[i];
        if (ignores && label == ignored)
            continue;
        GG_REQUIRE(label >= 0 && label < lanes.length,
                   "label %" PRId64 " is out of range for %" PRId64 " classes", label,
                   lanes.length);
        double weight = call->in[2] ? call->in[2]->real[label] : 1;
        double term = -weight * x[gg_lane_start(lanes, i) + label * lanes.step];
        term = magnitudes ? fabs(term) : term;
        sum->terms += term;
        sum->weights += magnitudes ? fabs(weight) : weight;
        if (each)
            each[i] = term;
    }
    return GG_OK;
}

static gg_status loss_from(const gg_call *call, const double *log_probabilities) {
    bool reduces = !gg_is(call, "reduction", "none");
    double *y = call->out[0]->real;
    totals sum;
    GG_TRY(pick(call, log_probabilities, false, reduces ? NULL : y, &sum));
    if (reduces)
        y[0] = gg_is(call, "reduction", "mean") ? sum.terms / sum.weights : sum.terms;
    return GG_OK;
}

// A sum of terms that have errors of their own, at least their size; the mean's divisor is a sum
// too.
static gg_status loss_error(const gg_call *call, const double *errors, gg_tensor *scale) {
    bool reduces = !gg_is(call, "reduction", "none");
    totals size, sum;
    GG_TRY(pick(call, errors, true, reduces ? NULL : scale->real, &size));
    GG_TRY(pick(call, errors, false, NULL, &sum));
    if (reduces) {
        int64_t count = gg_along(call)->lanes.count;
        double y = fabs(call->out[0]->real[0]), root = gg_sum_growth(call, count);
        bool mean = gg_is(call, "reduction", "mean");
        // The weights of one class are equal, so all roundings of their sum can go one way: u K
        // / 2.
        if (mean && call->in[2] && !call->exact_sums)
            root = fmax(root, (double)count / 2 / GG_BOUND_FACTOR);
        scale->real[0] =
            root * y + (mean ? (size.terms + y * size.weights) / fabs(sum.weights) : size.terms);
    }
    for (int64_t i = 0; i < scale->count; i++)
        scale->real[i] = gg_finite_magnitude(scale->real[i]);
    return GG_OK;
}

// What both gradients are made of, in shapes that broadcast to the input's.
typedef struct {
    gg_value *hit;    // at the class of each label that counts
    gg_value *slope;  // the cotangent of each weighted term
    gg_value *amount; // slope * weight, and 0 for an ignored sample
} loss_values;

static loss_values emit_samples(gg_builder *b, const gg_backward *g) {
    const gg_call *call = g->call;
    gg_reduction over = gg_reduction_over(&g->x[0]->shape, 1U << 1);
    gg_value *labels = gg_reshape(b, gg_cast(b, g->x[1], GG_INT64), &over.kept), *ignored = NULL;
    if (gg_has(call, "ignore_index")) {
        ignored = gg_binary(b, "Equal", labels, GG_INT64S(b, gg_int(call, "ignore_index")));
        labels = gg_where(b, ignored, GG_INT64S(b, -1), labels);
    }
    gg_value *classes = gg_progression(b, 0, 1, over.length, over.shape.rank - 2);
    loss_values v = {.hit = gg_binary(b, "Equal", labels, classes), .slope = gg_widen(b, g->dy[0])};

    gg_value *zero = gg_like(b, v.slope, 0);
    gg_value *weights = g->x[2] ? gg_binary(b, "Gather", gg_widen(b, g->x[2]), labels)
                                : gg_filled(b, zero->type, &over.kept, 1);
    weights = ignored ? gg_where(b, ignored, zero, weights) : weights;
    if (gg_is(call, "reduction", "none"))
        v.slope = gg_reshape(b, v.slope, &over.kept);
    else if (gg_is(call, "reduction", "mean"))
        v.slope = gg_div(b, v.slope, gg_sum_to(b, weights, &GG_SCALAR_SHAPE));
    v.amount = gg_mul(b, v.slope, weights);
    v.amount = ignored ? gg_where(b, ignored, zero, v.amount) : v.amount;
    return v;
}

// dweight[c] = -sum over the samples of class c of slope * (log_probability + the loss, if a mean)
static void weight_gradient(gg_builder *b, gg_backward *g, const loss_values *v,
                            gg_value *log_probabilities) {
    gg_value *terms = log_probabilities;
    if (gg_is(g->call, "reduction", "mean"))
        terms = gg_add(b, terms, gg_widen(b, g->y[0]));
    terms = gg_where(b, v->hit, gg_mul(b, terms, v->slope), gg_like(b, terms, 0));
    gg_set_gradient(b, g, 2, gg_unary(b, "Neg", gg_reduce(b, "ReduceSum", terms, ~(1U << 1))));
}

static gg_value *log_probability_gradient(gg_builder *b, const loss_values *v) {
    return gg_where(b, v->hit, gg_unary(b, "Neg", v->amount), gg_like(b, v->amount, 0));
}

static void pick_ignored(gg_fuzz *f, gg_fuzz_tensor *labels, int64_t classes) {
    int64_t any = gg_fuzz_random(f, "class", 0, 0, classes - 1);
    const int64_t ignored[] = {0, 0, classes - 1, -100, -1, classes};
    int form = gg_pick_index(f, "ignore_index",
                             "none|the first class|the last class|-100|-1|past the classes");
    if (form)
        gg_fuzz_int(f, "ignore_index", ignored[form]);
    if (form && gg_pick_flag(f, "many ignored labels"))
        labels->fill = gg_format(f->arena, "{choice: [%" PRId64 ", %" PRId64 ", %" PRId64 "]}",
                                 ignored[form], any, classes / 2);
}

static void loss_fuzz(gg_fuzz *f) {
    const gg_formal *inputs = f->op->inputs;
    bool is_mean = gg_fuzz_attribute_is(f, "reduction", "mean");
    gg_shape shape = is_mean ? gg_pick_filled_shape(f, 2, 5) : gg_pick_shape(f, 2, 5);
    if (!shape.dim[1])
        gg_fuzz_refuse(f, "there is no class");
    gg_reduction over = gg_reduction_over(&shape, 1U << 1);
    gg_fuzz_input(f, inputs[0].name, shape, &gg_logit_values);
    gg_fuzz_tensor *labels =
        gg_fuzz_indices(f, inputs[1].name, gg_reduced_shape(&over, false), over.length, false);
    pick_ignored(f, labels, over.length);
    if (gg_fuzz_wants(f, inputs[2].name))
        gg_fuzz_input(f, inputs[2].name, GG_SHAPE(over.length), &gg_positive_values);
    gg_fuzz_spend(f, 192 * (double)gg_shape_count(&shape));
}

#define LOSS_FAMILY                                                                                \
    .types = GG_FLOATS, .fuzz = loss_fuzz,                                                         \
    .attributes = {{"ignore_index", GG_INT, .no_default = true},                                   \
                   {"reduction", GG_TEXT, .choices = "mean|none|sum"}}

static gg_status likelihood_forward(gg_call *call) {
    return loss_from(call, call->in[0]->real);
}

static gg_status likelihood_bound(const gg_call *call, gg_tensor **scale) {
    return loss_error(call, call->in[0]->real, scale[0]);
}

static void likelihood_gradient(gg_builder *b, gg_backward *g) {
    loss_values v = emit_samples(b, g);
    if (g->wants[0])
        gg_set_gradient(b, g, 0, log_probability_gradient(b, &v));
    if (g->wants[2])
        weight_gradient(b, g, &v, gg_widen(b, g->x[0]));
}

const gg_op gg_op_negative_log_likelihood_loss = {
    .name = "NegativeLogLikelihoodLoss",
    .versions = {12, 13, 22},
    .inputs = {{"input", GG_T}, {"target", GG_INDEX}, {"weight", GG_T | GG_OPTIONAL}},
    .shape = loss_shape,
    .forward = likelihood_forward,
    .gradient = likelihood_gradient,
    .is_formula = true,
    .bound = likelihood_bound,
    LOSS_FAMILY,
};

static gg_status entropy_shape(gg_call *call) {
    gg_set_output(call, 1, call->in[0]->type, &call->in[0]->shape);
    return loss_shape(call);
}

static gg_status entropy_forward(gg_call *call) {
    gg_softmax(gg_along(call)->lanes, true, call->in[0]->real, call->out[1]->real);
    return loss_from(call, call->out[1]->real);
}

// The loss may be taken from log-probabilities that are already rounded to their type.
static gg_status entropy_bound(const gg_call *call, gg_tensor **scale) {
    gg_softmax_error(call, true, call->out[1]->real, scale[1]->real);
    gg_tensor *errors;
    GG_TRY(gg_tensor_create_in(call->arena, GG_FLOAT64, &scale[1]->shape, &errors));
    double stored = gg_half_rounding(call, call->out[1]->type);
    for (int64_t i = 0; i < errors->count; i++)
        errors->real[i] = scale[1]->real[i] + stored * fabs(call->out[1]->real[i]);
    return loss_error(call, errors->real, scale[0]);
}

// With d the cotangent of the log-probabilities, from both outputs: dx = d - softmax(x) sum(d).
static void entropy_gradient(gg_builder *b, gg_backward *g) {
    gg_value *x = gg_widen(b, g->x[0]), *d = gg_widen(b, g->dy[1]);
    gg_attributes classes = GG_WITH(GG_AN_INT("axis", 1));
    loss_values v = g->dy[0] ? emit_samples(b, g) : (loss_values){0};
    if (g->dy[0] && g->wants[2])
        weight_gradient(b, g, &v, gg_emit(b, "LogSoftmax", GG_IN(x), classes));
    if (!g->wants[0])
        return;
    gg_value *minus_sum = d ? gg_unary(b, "Neg", gg_reduce(b, "ReduceSum", d, 1U << 1)) : NULL;
    if (g->dy[0])
        d = gg_add(b, d, log_probability_gradient(b, &v));
    gg_value *softmax = gg_emit(b, "Softmax", GG_IN(x), classes);
    gg_set_gradient(b, g, 0, gg_add(b, d, gg_mul(b, softmax, gg_add(b, minus_sum, v.amount))));
}

// A kernel may skip an ignored sample, or weigh it by 0, which keeps a NaN.
static void entropy_subgradients(const gg_call *call, const gg_tensor *const *dy, gg_kinks *kinks) {
    gg_lanes lanes = gg_along(call)->lanes;
    for (int64_t lane = 0; !dy[1] && gg_has(call, "ignore_index") && lane < lanes.count; lane++)
        for (int64_t i = 0, at = gg_lane_start(lanes, lane); i < lanes.length;
             i++, at += lanes.step)
            if (isnan(call->out[1]->real[at]) &&
                call->in[1]->integer[lane] == gg_int(call, "ignore_index"))
                gg_nan_kink(kinks, (gg_place){0, at});
}

const gg_op gg_op_softmax_cross_entropy_loss = {
    .name = "SoftmaxCrossEntropyLoss",
    .versions = {12, 13},
    .inputs = {{"scores", GG_T}, {"labels", GG_INDEX}, {"weights", GG_T | GG_OPTIONAL}},
    .outputs = 2,
    .shape = entropy_shape,
    .forward = entropy_forward,
    .gradient = entropy_gradient,
    .is_formula = true,
    .bound = entropy_bound,
    .subgradients = entropy_subgradients,
    LOSS_FAMILY,
};
