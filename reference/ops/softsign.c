// Softsign: y = x / (1 + |x|).
#include "reference/kernels/pointwise.h"

static double softsign(double x) {
    return x / (1 + fabs(x));
}

static gg_status softsign_forward(gg_call *call) {
    return gg_map_reals(call, softsign);
}

// dx = dy / (1 + |x|)^2
static void softsign_gradient(gg_builder *b, gg_backward *g) {
    gg_value *divisor = gg_plus(b, gg_unary(b, "Abs", g->x[0]), 1);
    g->dx[0] = gg_div(b, gg_div(b, g->dy[0], divisor), divisor);
}

static gg_status softsign_bound(const gg_call *call, gg_tensor **scale) {
    GG_TRY(gg_bound_rounded(call, scale));
    gg_open_limits(call, scale[0]);
    return GG_OK;
}

const gg_op gg_op_softsign = {
    .name = "Softsign",
    .versions = {1, 22},
    .types = GG_FLOATS,
    .forward = softsign_forward,
    .gradient = softsign_gradient,
    .is_formula = true,
    .bound = softsign_bound,
    .subgradients = gg_open_limit_gradients,
    GG_UNARY("input"),
};
