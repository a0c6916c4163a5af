// Mish: y = x tanh(softplus(x)).
#include "reference/kernels/pointwise.h"

static double mish(double x) {
    return x * gg_tanh(gg_softplus(x));
}

static gg_status mish_forward(gg_call *call) {
    return gg_map_reals(call, mish);
}

// dx = dy (t + x sigmoid(x) (1 + t) (1 - t)), with s = softplus(x) and t = tanh s.
// 1 - t would cancel for large x, so it is written 2 sigmoid(-2 s).
static void mish_gradient(gg_builder *b, gg_backward *g) {
    gg_value *x = g->x[0], *s = gg_unary(b, "Softplus", x), *t = gg_unary(b, "Tanh", s);
    gg_value *rest = gg_scale(b, gg_unary(b, "Sigmoid", gg_scale(b, s, -2)), 2);
    gg_value *tanh_slope = gg_mul(b, gg_plus(b, t, 1), rest);
    gg_value *gate_slope = gg_mul(b, gg_unary(b, "Sigmoid", x), tanh_slope);
    g->dx[0] = gg_mul(b, g->dy[0], gg_add(b, t, gg_mul(b, x, gate_slope)));
}

const gg_op gg_op_mish = {
    .name = "Mish",
    .versions = {18, 22},
    .types = GG_FLOATS,
    .forward = mish_forward,
    .gradient = mish_gradient,
    .is_formula = true,
    .bound = gg_bound_gated,
    .subgradients = gg_open_limit_gradients,
    GG_UNARY("X"),
};
