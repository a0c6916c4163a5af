// ReduceMax and ReduceMin. A NaN wins, as in NumPy, and of nothing they give the type's far end.
#include "reference/fuzz/rows.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/reduce.h"

static double real_extreme(const double *x, int64_t count, double sign) {
    double best = -INFINITY;
    for (int64_t i = 0; i < count; i++)
        if (sign * x[i] > best || isnan(x[i]))
            best = sign * x[i];
    return sign * best;
}

static int64_t integer_extreme(gg_dtype type, const int64_t *x, int64_t count, unsigned wins) {
    gg_element best = {.integer = type == GG_BOOL
                                      ? wins == GG_LESS
                                      : gg_saturate(type, wins == GG_LESS ? INFINITY : -INFINITY)};
    for (int64_t i = 0; i < count; i++)
        if (gg_order(type, (gg_element){.integer = x[i]}, best) == wins)
            best.integer = x[i];
    return best.integer;
}

// The elements that equal the result share its cotangent equally.
static void extreme_gradient(gg_builder *b, gg_backward *g) {
    const gg_reduction *over = g->call->plan;
    gg_value *x = g->x[0], *dy = gg_widen(b, gg_unreduce(b, g, g->dy[0]));
    gg_value *wins = gg_cast(b, gg_binary(b, "Equal", x, gg_unreduce(b, g, g->y[0])), dy->type);
    gg_value *share = gg_div(b, dy, gg_reduce(b, "ReduceSum", wins, over->axes));
    g->dx[0] = gg_cast(b, gg_mul(b, wins, share), x->type);
}

static void extreme_subgradients(const gg_call *call, const gg_tensor *const *dy, gg_kinks *kinks) {
    const gg_reduction *over = call->plan;
    gg_place *tied = GG_NEW(call->arena, gg_place, over->rows ? over->length : 0);
    for (int64_t row = 0; row < over->rows; row++) {
        int64_t count = 0;
        for (int64_t i = 0; i < over->length; i++) {
            tied[count] = (gg_place){0, gg_reduction_place(over, row, i)};
            if (isnan(call->out[0]->real[row]))
                gg_nan_kink(kinks, tied[count]);
            count += call->in[0]->real[tied[count].position] == call->out[0]->real[row];
        }
        gg_tie(kinks, tied, count, dy[0]->real[row], GG_EQUALLY);
    }
}

static void extreme_fuzz(gg_fuzz *f) {
    gg_fuzz_reduction(f, gg_pick_shape(f, 0, 5), &(gg_row_fills){&gg_any_values, &gg_any_values});
}

#define EXTREME_FAMILY                                                                             \
    GG_REDUCE_FAMILY(18),                                                                          \
        .versions = {1, 11, 12, 13, 18, 20}, .types = GG_NUMBERS | GG_BOOLEANS,                    \
        .gradient = extreme_gradient, .bound = gg_bound_exact,                                     \
        .subgradients = extreme_subgradients, .fuzz = extreme_fuzz,                                \
        .fuzz_types = GG_USUAL_TYPES & ~(GG_TYPE_BIT(GG_INT16) | GG_TYPE_BIT(GG_UINT16))

static double real_max(const double *x, int64_t count) {
    return real_extreme(x, count, 1);
}

static int64_t integer_max(gg_dtype type, const int64_t *x, int64_t count) {
    return integer_extreme(type, x, count, GG_GREATER);
}

static gg_status max_shape(gg_call *call) {
    static const gg_reducer max = {real_max, integer_max, NULL};
    return gg_reduce_shape(call, &max);
}

const gg_op gg_op_reduce_max = {.name = "ReduceMax", .shape = max_shape, EXTREME_FAMILY};

static double real_min(const double *x, int64_t count) {
    return real_extreme(x, count, -1);
}

static int64_t integer_min(gg_dtype type, const int64_t *x, int64_t count) {
    return integer_extreme(type, x, count, GG_LESS);
}

static gg_status min_shape(gg_call *call) {
    static const gg_reducer min = {real_min, integer_min, NULL};
    return gg_reduce_shape(call, &min);
}

const gg_op gg_op_reduce_min = {.name = "ReduceMin", .shape = min_shape, EXTREME_FAMILY};
