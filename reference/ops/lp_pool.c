// LpPool and GlobalLpPool: y = (sum |x|^p)^(1/p) over each window.
#include "reference/kernels/fuzz_windows.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/pool.h"

static double order_of(const gg_call *call) {
    return call->version < 2 ? gg_float(call, "p") : (double)gg_int(call, "p");
}

static gg_status check_order(const gg_call *call) {
    GG_REQUIRE(order_of(call) >= 1 && isfinite(order_of(call)),
               "p is %g, but a norm needs 1 or more", order_of(call));
    return GG_OK;
}

static gg_status lp_forward(gg_call *call) {
    double p = order_of(call);
    gg_tensor *powers;
    GG_TRY(gg_tensor_create_in(call->arena, GG_FLOAT64, &call->in[0]->shape, &powers));
    for (int64_t i = 0; i < powers->count; i++)
        powers->real[i] = gg_pow(fabs(call->in[0]->real[i]), p);
    for (gg_pool_walk w = gg_pool_walk_over(call); gg_pool_walk_next(&w);) {
        double total = 0;
        for (int64_t i = 0; i < w.count; i++)
            total += powers->real[w.start + w.cells[i]];
        call->out[0]->real[w.position] = gg_pow(total, 1 / p);
    }
    return GG_OK;
}

// A sum of positive terms. Rounding the exponent 1/p costs u |y log y|.
static gg_status lp_bound(const gg_call *call, gg_tensor **scale) {
    for (gg_pool_walk w = gg_pool_walk_over(call); gg_pool_walk_next(&w);) {
        double y = gg_finite_magnitude(call->out[0]->real[w.position]);
        if (y > 0)
            scale[0]->real[w.position] =
                y * (1 + gg_sum_growth(call, w.count) + fabs(gg_log(y)) / 4);
    }
    return GG_OK;
}

// dy/dx = sign(x) (|x| / y)^(p - 1), and 0 where y is 0.
static gg_value *emit_slope(gg_builder *b, double p, gg_value *x, gg_value *y) {
    if (p == 1)
        return gg_unary(b, "Sign", x);
    gg_value *ratio = gg_div(b, x, gg_where(b, gg_test(b, y, "Equal", 0), gg_like(b, y, 1), y));
    if (p == 2)
        return ratio;
    gg_value *power = gg_binary(b, "Pow", gg_unary(b, "Abs", ratio), gg_like(b, ratio, p - 1));
    return gg_mul(b, gg_unary(b, "Sign", x), power);
}

// A zero is a kink if p is 1, or if its whole window is zero.
static void lp_subgradients(const gg_call *call, const gg_tensor *const *dy, gg_kinks *kinks) {
    double p = order_of(call);
    for (gg_pool_walk w = gg_pool_walk_over(call); gg_pool_walk_next(&w);)
        for (int64_t i = 0; i < w.count && (p == 1 || call->out[0]->real[w.position] == 0); i++)
            if (call->in[0]->real[w.start + w.cells[i]] == 0)
                gg_kink(kinks, (gg_place){0, w.start + w.cells[i]}, dy[0]->real[w.position], 0, -1,
                        1);
}

static void lp_fuzz(gg_fuzz *f) {
    static const gg_fills terms = {"default|exact|some_zeros|some_nans|{uniform: [1, 2]}|outliers|"
                                   "large_squares|{normal: [0, 0.001]}"};
    gg_fuzz_input(f, "X", gg_pick_pool(f), &terms);
}

#define LP_ORDER                                                                                   \
    {"p", GG_FLOAT, 2, .until = 2}, {                                                              \
        "p", GG_INT, 2, .since = 2, .tries = "default|1|3|4"                                       \
    }
#define LP_FAMILY                                                                                  \
    .types = GG_FLOATS, .inputs = {{"X", GG_T}}, .forward = lp_forward, .is_formula = true,        \
    .bound = lp_bound, .subgradients = lp_subgradients, .fuzz = lp_fuzz

static gg_status lp_pool_shape(gg_call *call) {
    GG_TRY(check_order(call));
    return gg_shape_pool(call);
}

static void lp_pool_gradient(gg_builder *b, gg_backward *g) {
    const gg_window *w = g->call->plan;
    const gg_shape *x = &g->x[0]->shape;
    gg_shape row = GG_SHAPE(x->dim[0], x->dim[1], 1, gg_shape_count(&w->places));
    gg_value *columns = gg_window_gather(b, w, gg_widen(b, g->x[0]));
    gg_value *slope =
        emit_slope(b, order_of(g->call), columns, gg_reshape(b, gg_widen(b, g->y[0]), &row));
    gg_value *terms = gg_mul(b, slope, gg_reshape(b, gg_widen(b, g->dy[0]), &row));
    gg_set_gradient(b, g, 0, gg_window_scatter(b, w, terms));
}

const gg_op gg_op_lp_pool = {
    .name = "LpPool",
    .versions = {1, 2, 11, 18, 22},
    .attributes = {GG_WINDOW_ATTRIBUTES,
                   LP_ORDER,
                   {"kernel_shape", GG_INT_LIST, .required = true},
                   {"ceil_mode", GG_INT, .since = 18},
                   {"dilations", GG_INT_LIST, .since = 18}},
    .shape = lp_pool_shape,
    .gradient = lp_pool_gradient,
    LP_FAMILY,
};

static gg_status global_lp_pool_shape(gg_call *call) {
    GG_TRY(check_order(call));
    return gg_shape_global_pool(call);
}

static void global_lp_pool_gradient(gg_builder *b, gg_backward *g) {
    gg_value *slope = emit_slope(b, order_of(g->call), gg_widen(b, g->x[0]), gg_widen(b, g->y[0]));
    gg_set_gradient(b, g, 0, gg_mul(b, slope, gg_widen(b, g->dy[0])));
}

const gg_op gg_op_global_lp_pool = {
    .name = "GlobalLpPool",
    .versions = {1, 2, 22},
    .attributes = {LP_ORDER},
    .shape = global_lp_pool_shape,
    .gradient = global_lp_pool_gradient,
    LP_FAMILY,
};
