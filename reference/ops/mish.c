// Mish: y = x tanh(softplus(x)).
#include "reference/pointwise.h"

static double mish(double x) {
    return x * gg_tanh(gg_softplus(x));
}

static gg_status mish_forward(gg_call *call) {
    return gg_map_reals(call, mish);
}

// dx = dy (t + x sigmoid(x) (1 - t^2)), with t = tanh(softplus(x))
static void mish_gradient(gg_builder *b, gg_backward *g) {
    gg_value *x = g->x[0], *t = gg_unary(b, "Tanh", gg_unary(b, "Softplus", x));
    gg_value *gate_slope = gg_mul(b, gg_unary(b, "Sigmoid", x), gg_one_minus(b, gg_squared(b, t)));
    g->dx[0] = gg_mul(b, g->dy[0], gg_add(b, t, gg_mul(b, x, gate_slope)));
}

const gg_op gg_op_mish = {
    .name = "Mish",
    .versions = {18, 22},
    .types = GG_FLOATS,
    .forward = mish_forward,
    .gradient = mish_gradient,
    .bound = gg_bound_gated,
    GG_UNARY("X"),
};
