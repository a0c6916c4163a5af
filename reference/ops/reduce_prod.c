// ReduceProd: the product along some axes.
#include "reference/fuzz/rows.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/reduce.h"

static double product(const double *x, int64_t count) {
    double total = 1;
    for (int64_t i = 0; i < count; i++)
        total *= x[i];
    return total;
}

static int64_t integer_product(gg_dtype type, const int64_t *x, int64_t count) {
    uint64_t total = 1;
    for (int64_t i = 0; i < count; i++)
        total *= (uint64_t)x[i];
    return gg_wrap(type, (int64_t)total);
}

// One rounding for each factor.
static double product_error(const double *x, int64_t count, double y, double growth) {
    (void)count;
    (void)x;
    return growth * fabs(y);
}

static gg_status product_shape(gg_call *call) {
    static const gg_reducer reducer = {product, integer_product, product_error};
    return gg_reduce_shape(call, &reducer);
}

// dx = dy times the product of the others: 0 if one of them is 0, and else the product of the
// nonzero factors without this one.
static void product_gradient(gg_builder *b, gg_backward *g) {
    unsigned axes = ((const gg_reduction *)g->call->plan)->axes;
    gg_value *x = gg_widen(b, g->x[0]), *dy = gg_widen(b, gg_unreduce(b, g, g->dy[0]));
    gg_value *zero = gg_cast(b, gg_test(b, x, "Equal", 0), x->type), *factors = gg_add(b, x, zero);
    gg_value *other_zeros = gg_sub(b, gg_reduce(b, "ReduceSum", zero, axes), zero);
    gg_value *others = gg_div(b, gg_reduce(b, "ReduceProd", factors, axes), factors);
    others = gg_where(b, gg_test(b, other_zeros, "Greater", 0.5), gg_like(b, x, 0), others);
    gg_set_gradient(b, g, 0, gg_mul(b, others, dy));
}

// A factor that is not finite cannot be divided out, but a kernel may never multiply it in.
static void product_subgradients(const gg_call *call, const gg_tensor *const *dy, gg_kinks *kinks) {
    (void)dy;
    const gg_reduction *over = call->plan;
    for (int64_t row = 0; row < over->rows; row++)
        for (int64_t i = 0; !isfinite(call->out[0]->real[row]) && i < over->length; i++)
            gg_nan_kink(kinks, (gg_place){0, gg_reduction_place(over, row, i)});
}

static void product_fuzz(gg_fuzz *f) {
    gg_fuzz_reduction(f, gg_pick_shape(f, 0, 5), &gg_factor_values);
}

const gg_op gg_op_reduce_prod = {
    .name = "ReduceProd",
    .versions = {1, 11, 13, 18},
    .types = GG_NUMBERS,
    .shape = product_shape,
    .gradient = product_gradient,
    .bound = gg_reduce_bound,
    .subgradients = product_subgradients,
    GG_REDUCE_FAMILY(18),
    .fuzz = product_fuzz,
    .fuzz_types = GG_WIDE_NUMBERS,
};
