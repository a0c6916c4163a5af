// LogCumSumExp: y[j] = log(exp x[0] + ... + exp x[j]) along an axis.
#include "reference/kernels/kit.h"
#include "reference/kernels/reduce.h"
#include "reference/kernels/stack.h"

static gg_status log_cum_sum_exp_shape(gg_call *call) {
    GG_TRY(gg_plan_axis(&call->in[0]->shape, gg_int(call, "axis"), false,
                        GG_PLAN(call, gg_axis_plan)));
    return gg_shape_like_input(call);
}

static double log_add_exp(double x, double y) {
    if (isnan(x) || isnan(y))
        return NAN;
    double larger = fmax(x, y);
    return isinf(larger) ? larger : larger + gg_log1p(gg_exp(fmin(x, y) - larger));
}

static gg_status log_cum_sum_exp_forward(gg_call *call) {
    gg_lanes lanes = gg_along(call)->lanes;
    for (int64_t lane = 0; lane < lanes.count; lane++) {
        double total = -INFINITY;
        for (int64_t i = 0, at = gg_lane_start(lanes, lane); i < lanes.length;
             i++, at += lanes.step)
            call->out[0]->real[at] = total = log_add_exp(total, call->in[0]->real[at]);
    }
    return GG_OK;
}

// dx[k] = exp(x[k] - y[k]) s[k], where s[k] sums dy[j] exp(y[k] - y[j]) over j >= k. As y rises, no
// exponent is positive. Each round doubles the terms that s holds.
static void log_cum_sum_exp_gradient(gg_builder *b, gg_backward *g) {
    int axis = gg_along(g->call)->axis;
    int64_t length = gg_along(g->call)->lanes.length;
    gg_value *y = gg_widen(b, g->y[0]), *s = gg_widen(b, g->dy[0]);
    for (int64_t reach = 1; reach < length; reach *= 2) {
        gg_value *drop =
            gg_sub(b, gg_slice(b, y, axis, 0, length - reach), gg_slice(b, y, axis, reach, length));
        gg_value *further =
            gg_mul(b, gg_unary(b, "Exp", drop), gg_slice(b, s, axis, reach, length));
        s = gg_add(b, s, gg_concat(b, GG_IN(further, gg_zeros_along(b, s, axis, reach)), axis));
    }
    gg_set_gradient(b, g, 0, gg_mul(b, gg_unary(b, "Exp", gg_sub(b, gg_widen(b, g->x[0]), y)), s));
}

// Each step may round the running logarithm, or the sum under it, which moves the logarithm by u.
static gg_status log_cum_sum_exp_bound(const gg_call *call, gg_tensor **scale) {
    gg_lanes lanes = gg_along(call)->lanes;
    for (int64_t i = 0; i < scale[0]->count; i++)
        scale[0]->real[i] = gg_sum_growth(call, i / lanes.step % lanes.length + 1) *
                            (gg_finite_magnitude(call->out[0]->real[i]) + 1);
    return GG_OK;
}

// The gradient makes a pass for each doubling of the axis.
static void log_cum_sum_exp_fuzz(gg_fuzz *f) {
    gg_shape shape = gg_pick_shape(f, 1, 5);
    int64_t length = shape.dim[gg_fuzz_axis(f, shape.rank)];
    gg_fuzz_input(f, "X", shape, &gg_logit_values);
    gg_fuzz_spend(f, 64 * (double)gg_shape_count(&shape) * ilogb((double)length + 1));
}

const gg_op gg_op_log_cum_sum_exp = {
    .name = "LogCumSumExp",
    .versions = {29},
    .types = GG_FLOATS,
    .inputs = {{"X", GG_T}},
    .attributes = {{"axis", GG_INT}},
    .shape = log_cum_sum_exp_shape,
    .forward = log_cum_sum_exp_forward,
    .gradient = log_cum_sum_exp_gradient,
    .is_formula = true,
    .bound = log_cum_sum_exp_bound,
    .fuzz = log_cum_sum_exp_fuzz,
};
