// Swish: y = x sigmoid(alpha x).
#include "reference/kernels/pointwise.h"

static double swish(double x, const double *alpha) {
    return x * gg_sigmoid(*alpha * x);
}

static gg_status swish_forward(gg_call *call) {
    return gg_map_reals_with(call, swish, (double[]){gg_float(call, "alpha")});
}

// dx = dy (s + alpha x s (1 - s)), with s = sigmoid(alpha x)
static void swish_gradient(gg_builder *b, gg_backward *g) {
    double alpha = gg_float(g->call, "alpha");
    gg_value *s = gg_unary(b, "Sigmoid", gg_scale(b, g->x[0], alpha));
    gg_value *change = gg_scale(b, gg_mul(b, g->x[0], gg_mul(b, s, gg_one_minus(b, s))), alpha);
    g->dx[0] = gg_mul(b, g->dy[0], gg_add(b, s, change));
}

const gg_op gg_op_swish = {
    .name = "Swish",
    .versions = {24},
    .types = GG_FLOATS,
    .attributes = {{"alpha", GG_FLOAT, 1, .tries = "default|1.702|0.5|-1"}},
    .forward = swish_forward,
    .gradient = swish_gradient,
    .is_formula = true,
    .bound = gg_bound_gated,
    .subgradients = gg_open_limit_gradients,
    GG_UNARY("X"),
};
