// LpNormalization: y = x / |x|, with the 1-norm or the 2-norm along an axis, and 0 where that is 0.
#include "reference/fuzz/rows.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/reduce.h"

static gg_status lp_shape(gg_call *call) {
    int64_t p = gg_int(call, "p");
    GG_REQUIRE(p == 1 || p == 2, "p is %" PRId64 ", but must be 1 or 2", p);
    GG_TRY(gg_plan_axis(&call->in[0]->shape, gg_int(call, "axis"), false,
                        GG_PLAN(call, gg_axis_plan)));
    return gg_shape_like_input(call);
}

static double norm_of(const double *x, gg_lanes lanes, bool euclidean) {
    double total = 0;
    for (int64_t i = 0; i < lanes.length * lanes.step; i += lanes.step)
        total += euclidean ? x[i] * x[i] : fabs(x[i]);
    return euclidean ? sqrt(total) : total;
}

static gg_status lp_forward(gg_call *call) {
    gg_lanes lanes = gg_along(call)->lanes;
    bool euclidean = gg_int(call, "p") == 2;
    for (int64_t lane = 0; lane < lanes.count; lane++) {
        const double *x = call->in[0]->real + gg_lane_start(lanes, lane);
        double *y = call->out[0]->real + gg_lane_start(lanes, lane);
        double norm = norm_of(x, lanes, euclidean);
        for (int64_t i = 0; norm != 0 && i < lanes.length * lanes.step; i += lanes.step)
            y[i] = x[i] / norm;
    }
    return GG_OK;
}

// The norm is a sum of K positive terms.
static gg_status lp_bound(const gg_call *call, gg_tensor **scale) {
    int64_t terms = gg_along(call)->lanes.length;
    return gg_bound_relative(call, 1 + gg_sum_growth(call, terms), scale);
}

// dx = (dy - sum(dy y) s) / norm, where s, the slope of the norm, is sign(x) or y. It is 0 in a
// lane of zeros.
static void lp_gradient(gg_builder *b, gg_backward *g) {
    unsigned axes = gg_along(g->call)->axes;
    bool euclidean = gg_int(g->call, "p") == 2;
    gg_value *x = gg_widen(b, g->x[0]), *dy = gg_widen(b, g->dy[0]);
    gg_value *norm = gg_norm_divisor(b, gg_reduce(b, euclidean ? "ReduceL2" : "ReduceL1", x, axes));
    gg_value *y = gg_div(b, x, norm), *along = gg_reduce(b, "ReduceSum", gg_mul(b, dy, y), axes);
    gg_value *slope = euclidean ? y : gg_unary(b, "Sign", x);
    gg_set_gradient(b, g, 0, gg_div(b, gg_sub(b, dy, gg_mul(b, along, slope)), norm));
}

static void lp_subgradients(const gg_call *call, const gg_tensor *const *dy, gg_kinks *kinks) {
    gg_lanes lanes = gg_along(call)->lanes;
    const double *x = call->in[0]->real;
    for (int64_t lane = 0; gg_int(call, "p") == 1 && lanes.length && lane < lanes.count; lane++) {
        int64_t start = gg_lane_start(lanes, lane), end = start + lanes.length * lanes.step;
        double norm = norm_of(x + start, lanes, false), along = 0;
        for (int64_t i = start; i < end; i += lanes.step)
            along += dy[0]->real[i] * call->out[0]->real[i];
        for (int64_t i = start; norm != 0 && i < end; i += lanes.step)
            if (x[i] == 0)
                gg_kink(kinks, (gg_place){0, i}, -along / norm, 0, -1, 1);
    }
}

const gg_op gg_op_lp_normalization = {
    .name = "LpNormalization",
    .versions = {1, 22},
    .types = GG_FLOATS,
    .inputs = {{"input", GG_T, .fills = &gg_normalised_values}},
    .attributes = {{"axis", GG_INT, -1}, {"p", GG_INT, 2, .tries = "default|1"}},
    .shape = lp_shape,
    .forward = lp_forward,
    .gradient = lp_gradient,
    .is_formula = true,
    .bound = lp_bound,
    .subgradients = lp_subgradients,
};
