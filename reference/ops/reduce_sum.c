// The reductions that are plain sums: ReduceSum, ReduceMean, ReduceL1 and ReduceSumSquare.
#include "reference/fuzz/rows.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/reduce.h"

#define SUM_FAMILY GG_REDUCE_FAMILY(18), .types = GG_NUMBERS, .bound = gg_reduce_bound

static int64_t integer_sum(gg_dtype type, const int64_t *x, int64_t count) {
    uint64_t total = 0;
    for (int64_t i = 0; i < count; i++)
        total += (uint64_t)x[i];
    return gg_wrap(type, (int64_t)total);
}

static double sum_error(const double *x, int64_t count, double y, double growth) {
    double total = 0, squares = 0;
    for (int64_t i = 0; growth > 1 && i < count; i++) {
        total += x[i];
        squares += total * total;
    }
    return fmax(gg_sum_of_magnitudes(x, count) + growth * fabs(y), gg_partial_sums_error(squares));
}

static gg_status sum_shape(gg_call *call) {
    static const gg_reducer sum = {gg_sum, integer_sum, sum_error};
    return gg_reduce_shape(call, &sum);
}

// Where the terms of one sign overflow the accumulator together, the order decides whether those
// of the other sign come in time.
static gg_status sum_bound(const gg_call *call, gg_tensor **scale) {
    GG_TRY(gg_reduce_bound(call, scale));
    const gg_tensor *x = call->in[0];
    const gg_reduction *over = call->plan;
    double largest = x->type == GG_FLOAT64 ? DBL_MAX : FLT_MAX;
    if (!gg_is_floating(x->type))
        return GG_OK;
    GG_TRY(gg_reduction_rows(call->arena, over, x, &x));
    for (int64_t row = 0, n = over->length; row < over->rows; row++) {
        double up = 0, down = 0; // in units of `largest`, so that neither overflows here
        for (int64_t i = row * n; i < (row + 1) * n; i++)
            if (fabs(x->real[i]) > largest * 0x1p-64)
                *(x->real[i] > 0 ? &up : &down) += gg_finite_magnitude(x->real[i]) / largest;
        if (fmin(up, down) > 1 || (fmax(up, down) > 1 && fabs(up - down) <= 1))
            scale[0]->real[row] = INFINITY;
    }
    return GG_OK;
}

static void sum_gradient(gg_builder *b, gg_backward *g) {
    g->dx[0] = gg_expand(b, gg_unreduce(b, g, g->dy[0]), &g->x[0]->shape);
}

static gg_status sum_terms(const gg_call *call, gg_terms *terms) {
    *terms = (gg_terms){.count = ((const gg_reduction *)call->plan)->length};
    return gg_square_terms(call, 1, terms);
}

static void sum_fuzz(gg_fuzz *f) {
    gg_fuzz_reduction(f, gg_pick_shape(f, 0, 5), &gg_term_values);
}

const gg_op gg_op_reduce_sum = {
    .name = "ReduceSum",
    .versions = {1, 11, 13},
    .shape = sum_shape,
    .gradient = sum_gradient,
    .terms = sum_terms,
    .types = GG_NUMBERS,
    .bound = sum_bound,
    GG_REDUCE_FAMILY(13),
    .fuzz = sum_fuzz,
    .fuzz_types = GG_WIDE_NUMBERS,
};

static double mean(const double *x, int64_t count) {
    return gg_sum(x, count) / (double)count;
}

__extension__ static __int128 exact_sum(gg_dtype type, const int64_t *x, int64_t count) {
    __extension__ __int128 total = 0;
    for (int64_t i = 0; i < count; i++)
        if (type == GG_UINT64)
            total += (uint64_t)x[i];
        else
            total += x[i];
    return total;
}

// Towards zero.
static int64_t integer_mean(gg_dtype type, const int64_t *x, int64_t count) {
    return count ? (int64_t)(exact_sum(type, x, count) / count) : 0;
}

static double mean_error(const double *x, int64_t count, double y, double growth) {
    return sum_error(x, count, y * (double)count, growth) / (double)count;
}

static gg_status mean_shape(gg_call *call) {
    static const gg_reducer reducer = {mean, integer_mean, mean_error};
    return gg_reduce_shape(call, &reducer);
}

// The specification leaves the mean of nothing undefined, and does not say how one of integers
// is rounded.
static gg_status mean_bound(const gg_call *call, gg_tensor **scale) {
    GG_TRY(gg_reduce_bound(call, scale));
    for (int64_t i = 0; !call->in[0]->count && i < scale[0]->count; i++)
        scale[0]->real[i] = INFINITY;
    const gg_tensor *x = call->in[0];
    if (gg_is_floating(x->type) || !x->count)
        return GG_OK;
    const gg_reduction *over = call->plan;
    GG_TRY(gg_reduction_rows(call->arena, over, x, &x));
    for (int64_t row = 0, n = over->length; row < over->rows; row++)
        scale[0]->real[row] = exact_sum(x->type, x->integer + row * n, n) % n != 0;
    return GG_OK;
}

static gg_status mean_terms(const gg_call *call, gg_terms *terms) {
    *terms = (gg_terms){.count = ((const gg_reduction *)call->plan)->length, .is_finished = true};
    return gg_square_terms(call, 1 / (double)MAX(terms->count, 1), terms);
}

static void mean_gradient(gg_builder *b, gg_backward *g) {
    const gg_reduction *over = g->call->plan;
    gg_value *dy = gg_widen(b, gg_unreduce(b, g, g->dy[0]));
    gg_value *share = gg_div(b, dy, gg_like(b, dy, (double)MAX(over->length, 1)));
    g->dx[0] = gg_expand(b, gg_cast(b, share, g->x[0]->type), &over->shape);
}

static void mean_fuzz(gg_fuzz *f) {
    gg_fuzz_reduction(f, gg_pick_filled_shape(f, 0, 5), &gg_term_values);
}

const gg_op gg_op_reduce_mean = {
    .name = "ReduceMean",
    .versions = {1, 11, 13, 18},
    .types = GG_NUMBERS,
    .shape = mean_shape,
    .gradient = mean_gradient,
    .bound = mean_bound,
    .terms = mean_terms,
    GG_REDUCE_FAMILY(18),
    .fuzz = mean_fuzz,
    .fuzz_types = GG_WIDE_NUMBERS,
};

static double positive_sum_error(const double *x, int64_t count, double y, double growth) {
    (void)count;
    (void)x;
    return (1 + growth) * y;
}

static int64_t integer_l1(gg_dtype type, const int64_t *x, int64_t count) {
    uint64_t total = 0;
    for (int64_t i = 0; i < count; i++)
        total += x[i] < 0 && type != GG_UINT64 ? -(uint64_t)x[i] : (uint64_t)x[i];
    return (int64_t)total;
}

static gg_status l1_shape(gg_call *call) {
    static const gg_reducer l1 = {gg_sum_of_magnitudes, integer_l1, positive_sum_error};
    return gg_reduce_shape(call, &l1);
}

static void l1_gradient(gg_builder *b, gg_backward *g) {
    g->dx[0] = gg_mul(b, gg_unreduce(b, g, g->dy[0]), gg_unary(b, "Sign", g->x[0]));
}

static void l1_subgradients(const gg_call *call, const gg_tensor *const *dy, gg_kinks *kinks) {
    const gg_reduction *over = call->plan;
    for (int64_t row = 0; row < over->rows; row++)
        for (int64_t i = 0; i < over->length; i++) {
            gg_place place = {0, gg_reduction_place(over, row, i)};
            if (call->in[0]->real[place.position] == 0)
                gg_kink(kinks, place, dy[0]->real[row], 0, -1, 1);
        }
}

const gg_op gg_op_reduce_l1 = {
    .name = "ReduceL1",
    .versions = {1, 11, 13, 18},
    .shape = l1_shape,
    .gradient = l1_gradient,
    .subgradients = l1_subgradients,
    SUM_FAMILY,
    .fuzz = sum_fuzz,
    .fuzz_types = GG_WIDE_NUMBERS,
};

static int64_t integer_squares(gg_dtype type, const int64_t *x, int64_t count) {
    uint64_t total = 0;
    for (int64_t i = 0; i < count; i++)
        total += (uint64_t)x[i] * (uint64_t)x[i];
    return gg_wrap(type, (int64_t)total);
}

static gg_status squares_shape(gg_call *call) {
    static const gg_reducer squares = {gg_sum_of_squares, integer_squares, positive_sum_error};
    return gg_reduce_shape(call, &squares);
}

static void squares_gradient(gg_builder *b, gg_backward *g) {
    g->dx[0] = gg_mul(b, gg_scale(b, gg_unreduce(b, g, g->dy[0]), 2), g->x[0]);
}

static void squares_fuzz(gg_fuzz *f) {
    gg_fuzz_reduction(f, gg_pick_shape(f, 0, 5), &gg_squared_values);
}

const gg_op gg_op_reduce_sum_square = {
    .name = "ReduceSumSquare",
    .versions = {1, 11, 13, 18},
    .shape = squares_shape,
    .gradient = squares_gradient,
    SUM_FAMILY,
    .is_formula = true,
    .fuzz = squares_fuzz,
    .fuzz_types = GG_WIDE_NUMBERS,
};
