// Sqrt. A negative input gives a NaN.
#include "reference/kernels/pointwise.h"

static gg_status sqrt_forward(gg_call *call) {
    return gg_map_reals(call, sqrt);
}

// dx = dy / (2 y)
static void sqrt_gradient(gg_builder *b, gg_backward *g) {
    g->dx[0] = gg_div(b, g->dy[0], gg_scale(b, g->y[0], 2));
}

const gg_op gg_op_sqrt = {
    .name = "Sqrt",
    .versions = {1, 6, 13},
    .types = GG_FLOATS,
    .forward = sqrt_forward,
    .gradient = sqrt_gradient,
    .bound = gg_bound_rounded,
    GG_UNARY_ON("X", &gg_root_values),
};
