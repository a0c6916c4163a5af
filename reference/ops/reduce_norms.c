// The reductions that are a function of a sum: ReduceL2, ReduceLogSum and ReduceLogSumExp.
#include "reference/fuzz/rows.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/reduce.h"

#define FUNCTION_OF_SUM                                                                            \
    GG_REDUCE_FAMILY(18), .types = GG_NUMBERS, .is_formula = true, .bound = gg_reduce_bound

static double l2(const double *x, int64_t count) {
    return sqrt(gg_sum_of_squares(x, count));
}

// The root halves the relative error of the sum.
static double l2_error(const double *x, int64_t count, double y, double growth) {
    (void)count;
    (void)x;
    return (1 + growth / 2) * y;
}

static gg_status l2_shape(gg_call *call) {
    static const gg_reducer reducer = {l2, NULL, l2_error};
    return gg_reduce_shape(call, &reducer);
}

// dx = dy x / y, and 0 where y is.
static void l2_gradient(gg_builder *b, gg_backward *g) {
    gg_value *y = gg_widen(b, gg_unreduce(b, g, g->y[0]));
    gg_value *direction = gg_div(b, gg_widen(b, g->x[0]), gg_norm_divisor(b, y));
    gg_set_gradient(b, g, 0, gg_mul(b, direction, gg_widen(b, gg_unreduce(b, g, g->dy[0]))));
}

// At the origin any slope in the unit ball is valid. This is the cube around it.
static void l2_subgradients(const gg_call *call, const gg_tensor *const *dy, gg_kinks *kinks) {
    const gg_reduction *over = call->plan;
    for (int64_t row = 0; row < over->rows; row++)
        for (int64_t i = 0; call->out[0]->real[row] == 0 && i < over->length; i++)
            gg_kink(kinks, (gg_place){0, gg_reduction_place(over, row, i)}, dy[0]->real[row], 0, -1,
                    1);
}

static void l2_fuzz(gg_fuzz *f) {
    gg_fuzz_reduction(f, gg_pick_shape(f, 0, 5), &gg_squared_values);
}

const gg_op gg_op_reduce_l2 = {
    .name = "ReduceL2",
    .versions = {1, 11, 13, 18},
    .shape = l2_shape,
    .gradient = l2_gradient,
    .subgradients = l2_subgradients,
    FUNCTION_OF_SUM,
    .fuzz = l2_fuzz,
    .fuzz_types = GG_WIDE_NUMBERS,
};

static double log_sum(const double *x, int64_t count) {
    return gg_log(gg_sum(x, count));
}

// The relative error of the sum is the absolute error of its logarithm.
static double log_sum_error(const double *x, int64_t count, double y, double growth) {
    return fabs(y) + gg_sum_of_magnitudes(x, count) / gg_sum(x, count) + growth;
}

static gg_status log_sum_shape(gg_call *call) {
    static const gg_reducer reducer = {log_sum, NULL, log_sum_error};
    return gg_reduce_shape(call, &reducer);
}

// dx = dy / sum(x)
static void log_sum_gradient(gg_builder *b, gg_backward *g) {
    const gg_reduction *over = g->call->plan;
    gg_value *total = gg_reduce(b, "ReduceSum", gg_widen(b, g->x[0]), over->axes);
    gg_value *slope = gg_div(b, gg_widen(b, gg_unreduce(b, g, g->dy[0])), total);
    gg_set_gradient(b, g, 0, gg_expand(b, slope, &over->shape));
}

// Version 28 dropped the integers.
static void fuzz_logarithm(gg_fuzz *f, const gg_fills *fills) {
    if (!gg_is_real(f->type) && f->version >= 28)
        gg_fuzz_refuse(f, "this version lacks the type");
    gg_fuzz_reduction(f, gg_pick_shape(f, 0, 5), &(gg_row_fills){fills, fills});
}

static void log_sum_fuzz(gg_fuzz *f) {
    fuzz_logarithm(f, &gg_positive_values);
}

const gg_op gg_op_reduce_log_sum = {
    .name = "ReduceLogSum",
    .versions = {1, 11, 13, 18, 28},
    .shape = log_sum_shape,
    .gradient = log_sum_gradient,
    FUNCTION_OF_SUM,
    .fuzz = log_sum_fuzz,
    .fuzz_types = GG_WIDE_NUMBERS,
};

// Shifted by the largest finite element, so that a row of -inf gives -inf.
static double log_sum_exp(const double *x, int64_t count) {
    double shift = -DBL_MAX, total = 0;
    for (int64_t i = 0; i < count; i++)
        if (x[i] > shift && isfinite(x[i]))
            shift = x[i];
    for (int64_t i = 0; i < count; i++)
        total += gg_exp(x[i] - shift);
    return shift + gg_log(total);
}

// The elements that count are within log K of y, so |y| stands for their |x df/dx| too.
static double log_sum_exp_error(const double *x, int64_t count, double y, double growth) {
    (void)count;
    (void)x;
    return 2 * fabs(y) + growth;
}

static gg_status log_sum_exp_shape(gg_call *call) {
    static const gg_reducer reducer = {log_sum_exp, NULL, log_sum_exp_error};
    return gg_reduce_shape(call, &reducer);
}

// dx = dy exp(x - y)
static void log_sum_exp_gradient(gg_builder *b, gg_backward *g) {
    gg_value *y = gg_widen(b, gg_unreduce(b, g, g->y[0]));
    gg_value *softmax = gg_unary(b, "Exp", gg_sub(b, gg_widen(b, g->x[0]), y));
    gg_set_gradient(b, g, 0, gg_mul(b, softmax, gg_widen(b, gg_unreduce(b, g, g->dy[0]))));
}

static void log_sum_exp_fuzz(gg_fuzz *f) {
    fuzz_logarithm(f, &gg_logit_values);
}

const gg_op gg_op_reduce_log_sum_exp = {
    .name = "ReduceLogSumExp",
    .versions = {1, 11, 13, 18, 28},
    .shape = log_sum_exp_shape,
    .gradient = log_sum_exp_gradient,
    FUNCTION_OF_SUM,
    .fuzz = log_sum_exp_fuzz,
    .fuzz_types = GG_WIDE_NUMBERS,
};
