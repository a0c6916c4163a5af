// HardSigmoid: y = max(0, min(1, alpha x + beta)). HardSwish: x times that, for 1/6 and 1/2.
#include "reference/kernels/pointwise.h"

enum { ALPHA, BETA };

static double unit_clip(double x) {
    return x < 0 ? 0 : x > 1 ? 1 : x;
}

static double hard_sigmoid(double x, const double *p) {
    return unit_clip(p[ALPHA] * x + p[BETA]);
}

static gg_status hard_sigmoid_forward(gg_call *call) {
    const double p[] = {[ALPHA] = gg_float(call, "alpha"), [BETA] = gg_float(call, "beta")};
    return gg_map_reals_with(call, hard_sigmoid, p);
}

// The x at which alpha x + beta is y, in float32 at most as exactly as a kernel finds it. A backend
// holds it in x's type, so it is rounded away from the slope, which changes no comparison.
static double reaching(const gg_call *call, double y) {
    const gg_dtype_info *type = gg_dtype_describe(call->in[0]->type);
    double alpha = gg_float(call, "alpha"), x = (y - gg_float(call, "beta")) / alpha;
    x = call->in[0]->type == GG_FLOAT64 ? x : gg_round(GG_FLOAT32, x);
    double unit = gg_last_place(x, type->precision, type->min_exponent);
    return unit * ((y > 0) == (alpha > 0) ? ceil(x / unit) : floor(x / unit));
}

// dx = alpha dy strictly between the two kinks.
static void hard_sigmoid_gradient(gg_builder *b, gg_backward *g) {
    double alpha = gg_float(g->call, "alpha");
    if (alpha == 0) {
        gg_step_gradient(b, g);
        return;
    }
    gg_value *after = gg_test(b, g->x[0], "Greater", reaching(g->call, alpha < 0));
    gg_value *before = gg_test(b, g->x[0], "Less", reaching(g->call, alpha > 0));
    g->dx[0] = gg_only_where(b, gg_binary(b, "And", after, before), gg_scale(b, g->dy[0], alpha));
}

static gg_status hard_sigmoid_bound(const gg_call *call, gg_tensor **scale) {
    double beta = fabs(gg_float(call, "beta"));
    for (int64_t i = 0; i < scale[0]->count; i++)
        scale[0]->real[i] = call->out[0]->real[i] + beta;
    return GG_OK;
}

// A kernel finds the kinks by rounded arithmetic, so whatever rounds onto one is on it.
static void hard_sigmoid_subgradients(const gg_call *call, const gg_tensor *const *dy,
                                      gg_kinks *kinks) {
    double alpha = gg_float(call, "alpha"), beta = gg_float(call, "beta");
    double reach = 2 * gg_unit_roundoff(call->in[0]->type) * (1 + fabs(beta));
    double zero = reaching(call, 0), one = reaching(call, 1);
    for (int64_t i = 0; i < call->in[0]->count; i++) {
        double x = call->in[0]->real[i], line = alpha * x + beta;
        bool between = x > fmin(zero, one) && x < fmax(zero, one);
        if (fabs(line) <= reach || fabs(line - 1) <= reach)
            gg_kink(kinks, (gg_place){0, i}, dy[0]->real[i], between ? alpha : 0, 0, alpha);
        else if (isnan(x))
            gg_nan_kink(kinks, (gg_place){0, i});
    }
}

const gg_op gg_op_hard_sigmoid = {
    .name = "HardSigmoid",
    .versions = {1, 6, 22},
    .types = GG_FLOATS,
    .attributes = {{"alpha", GG_FLOAT, 0.2, .tries = "default|0.16666667|2.5|-0.5"},
                   {"beta", GG_FLOAT, 0.5, .tries = "default|0|1.25|-0.25"}},
    .forward = hard_sigmoid_forward,
    .gradient = hard_sigmoid_gradient,
    .is_formula = true,
    .bound = hard_sigmoid_bound,
    .subgradients = hard_sigmoid_subgradients,
    GG_UNARY("X"),
};

static double hard_swish(double x) {
    return x * unit_clip(x / 6 + 0.5);
}

static gg_status hard_swish_forward(gg_call *call) {
    return gg_map_reals(call, hard_swish);
}

// dx = 0 up to -3, dy from 3 on, and dy (x / 3 + 1 / 2) between them and at a NaN.
static void hard_swish_gradient(gg_builder *b, gg_backward *g) {
    gg_value *x = g->x[0], *ramp = gg_plus(b, gg_scale(b, x, 1.0 / 3), 0.5);
    gg_value *slope = gg_where(b, gg_test(b, x, "GreaterOrEqual", 3), gg_like(b, x, 1), ramp);
    g->dx[0] =
        gg_where(b, gg_test(b, x, "LessOrEqual", -3), gg_like(b, x, 0), gg_mul(b, g->dy[0], slope));
}

static void hard_swish_subgradients(const gg_call *call, const gg_tensor *const *dy,
                                    gg_kinks *kinks) {
    gg_kinks_at(call, dy[0], (gg_corner){.at = -3, .left = 0, .right = -0.5, .taken = 0}, kinks);
    gg_kinks_at(call, dy[0], (gg_corner){.at = 3, .left = 1.5, .right = 1, .taken = 1}, kinks);
}

const gg_op gg_op_hard_swish = {
    .name = "HardSwish",
    .versions = {14, 22},
    .types = GG_FLOATS,
    .forward = hard_swish_forward,
    .gradient = hard_swish_gradient,
    .is_formula = true,
    .bound = gg_bound_gated,
    .subgradients = hard_swish_subgradients,
    GG_UNARY("X"),
};
