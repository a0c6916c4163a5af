// Faults of the normalisations.
#include "faulty/fault.h"

typedef struct {
    double mean, variance;
} moments;

// The clean kernel runs first, for the other outputs and for the state that backward needs.
static void normalize_with(gg_site *site, moments (*measure)(const double *x, int64_t length)) {
    gg_cpu_call *call = &site->call;
    gg_site_run(site);
    gg_cpu_array *y = gg_site_read(site, site->inputs[0]);
    int32_t axis = gg_cpu_axis(call, gg_backend_int(&site->node, "axis", -1), y->shape.rank);
    int64_t length = gg_cpu_span(&y->shape, axis, y->shape.rank);
    double epsilon = gg_backend_float(&site->node, "epsilon", 1e-5F);
    for (int64_t start = 0; start < y->count; start += length) {
        double *row = (double *)y->data + start;
        moments m = measure(row, length);
        for (int64_t i = 0; i < length; i++)
            row[i] = (row[i] - m.mean) / sqrt(m.variance + epsilon);
    }
    gg_cpu_map(call, y, gg_cpu_times, y, gg_cpu_input(call, 1));
    if (gg_backend_input(&site->node, 2))
        gg_cpu_map(call, y, gg_cpu_plus, y, gg_cpu_input(call, 2));
    if (site->results[0].tensor)
        gg_site_write(site->results[0].tensor, y);
}

// The sums are exact enough: only the subtraction of the two float32 moments is at fault.
static moments in_one_pass(const double *x, int64_t length) {
    double mean = gg_cpu_sum(x, length) / (double)length;
    float second = (float)(gg_cpu_dot(x, x, length) / (double)length);
    return (moments){mean, gg_cpu_larger(second - (float)(mean * mean), 0)};
}

static void one_pass_variance(gg_site *site) {
    normalize_with(site, in_one_pass);
}

static moments within_float16(const double *x, int64_t length) {
    const double largest = 65504, squares = gg_cpu_dot(x, x, length);
    return (moments){0, squares > largest ? INFINITY : squares / (double)length};
}

static void half_accumulator_overflow(gg_site *site) {
    normalize_with(site, within_float16);
}

static bool is_float32(const gg_backend_node *node) {
    return node->inputs[0]->type == GG_TYPE_FLOAT32;
}

static bool is_float16(const gg_backend_node *node) {
    return node->inputs[0]->type == GG_TYPE_FLOAT16;
}

static void eval_mode_backward(gg_site *site) {
    gg_site_set(site, (gg_backend_attribute){"training_mode", 1, .ints = (int64_t[]){1}});
    gg_site_run(site);
}

// The kernel starts by copying x into its result.
static void inplace_aliasing(gg_site *site) {
    const gg_backend_tensor *x = site->inputs[0], *dy = site->cotangents[0];
    const gg_backend_tensor *dx = gg_cpu_wants_gradient(&site->node, 0) && gg_backend_count(x)
                                      ? site->proxy.result(&site->proxy, 0, x->rank, x->shape)
                                      : NULL;
    if (dx && dy && dx->data == dy->data)
        gg_site_write(dx, gg_site_read(site, x));
    gg_site_run(site);
}

// The cpu kernel takes contiguous input alone, so every call is on the fast path.
static void fast_path_cuts_gradient(gg_site *site) {
    site->factor = 0;
    gg_site_scale(site);
}

const gg_fault gg_normalization_faults[] = {
    {"one_pass_variance", "the variance is the difference of two float32 moments",
     "LayerNormalization", GG_FORWARD, one_pass_variance, .applies = is_float32,
     .needs = "float32 rows whose mean is far larger than their spread (fill: large_mean)"},
    {"half_accumulator_overflow", "the sum of squares overflows float16, and the row becomes zeros",
     "RMSNormalization", GG_FORWARD, half_accumulator_overflow, .applies = is_float16,
     .needs = "float16 rows with values in the thousands (fill: large_squares)"},
    {"eval_mode_backward", "the gradient of training mode is used with running statistics",
     "BatchNormalization", GG_BACKWARD, eval_mode_backward,
     .needs = "a gradient with training_mode=0"},
    {"inplace_aliasing", "in place, the cotangent is overwritten before it is read",
     "RMSNormalization", GG_BACKWARD, inplace_aliasing,
     .needs = "a call in place, which node checks make"},
    {"fast_path_cuts_gradient", "no gradient flows through the kernel for contiguous input",
     "RMSNormalization", GG_BACKWARD, fast_path_cuts_gradient},
    {0},
};
