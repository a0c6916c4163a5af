// ThresholdedRelu: y = x > alpha ? x : 0.
#include "reference/kernels/pointwise.h"

static double above(double x, const double *alpha) {
    return x > *alpha ? x : 0;
}

static gg_status thresholded_forward(gg_call *call) {
    return gg_map_reals_with(call, above, (double[]){gg_float(call, "alpha")});
}

// dx = x <= alpha ? 0 : dy
static void thresholded_gradient(gg_builder *b, gg_backward *g) {
    gg_value *x = g->x[0], *cut = gg_test(b, x, "LessOrEqual", gg_float(g->call, "alpha"));
    g->dx[0] = gg_where(b, cut, gg_like(b, x, 0), g->dy[0]);
}

static double thresholded_kink_distance(const gg_call *call) {
    return gg_kink_distance_from(call, gg_float(call, "alpha"));
}

static void thresholded_subgradients(const gg_call *call, const gg_tensor *const *dy,
                                     gg_kinks *kinks) {
    gg_corner corner = {.at = gg_float(call, "alpha"), .left = 0, .right = 1, .taken = 0};
    gg_kinks_at(call, dy[0], corner, kinks);
}

const gg_op gg_op_thresholded_relu = {
    .name = "ThresholdedRelu",
    .versions = {10, 22},
    .types = GG_FLOATS,
    .attributes = {{"alpha", GG_FLOAT, 1, .tries = "default|0|0.5|2.5|-1"}},
    .forward = thresholded_forward,
    .gradient = thresholded_gradient,
    .bound = gg_bound_nan_open,
    .kink_distance = thresholded_kink_distance,
    .subgradients = thresholded_subgradients,
    GG_UNARY("X"),
};
