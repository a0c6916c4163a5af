// Exp and Log, to the base e, and Expm1 and Log1p, which are exp(x) - 1 and log(1 + x).
#include "reference/kernels/pointwise.h"

static gg_status exp_forward(gg_call *call) {
    return gg_map_costly(call, gg_exp);
}

// dx = dy y
static void exp_gradient(gg_builder *b, gg_backward *g) {
    g->dx[0] = gg_mul(b, g->dy[0], g->y[0]);
}

static gg_status exp_bound(const gg_call *call, gg_tensor **scale) {
    GG_TRY(gg_bound_elementwise(call, scale));
    gg_allow_flushed_half(call, scale);
    return GG_OK;
}

const gg_op gg_op_exp = {
    .name = "Exp",
    .versions = {1, 6, 13},
    .types = GG_FLOATS,
    .forward = exp_forward,
    .gradient = exp_gradient,
    .bound = exp_bound,
    GG_UNARY("input"),
};

static gg_status log_forward(gg_call *call) {
    return gg_map_costly(call, gg_log);
}

// dx = dy / x
static void log_gradient(gg_builder *b, gg_backward *g) {
    g->dx[0] = gg_div(b, g->dy[0], g->x[0]);
}

const gg_op gg_op_log = {
    .name = "Log",
    .versions = {1, 6, 13},
    .types = GG_FLOATS,
    .forward = log_forward,
    .gradient = log_gradient,
    .bound = gg_bound_elementwise,
    GG_UNARY_ON("input", &gg_root_values),
};

static gg_status expm1_forward(gg_call *call) {
    return gg_map_costly(call, gg_expm1);
}

// dx = dy exp(x); y + 1 would cancel for negative x.
static void expm1_gradient(gg_builder *b, gg_backward *g) {
    g->dx[0] = gg_mul(b, g->dy[0], gg_unary(b, "Exp", g->x[0]));
}

const gg_op gg_op_expm1 = {
    .name = "Expm1",
    .versions = {29},
    .types = GG_FLOATS,
    .forward = expm1_forward,
    .gradient = expm1_gradient,
    .bound = gg_bound_elementwise,
    GG_UNARY("input"),
};

// SLEEF's log1p overflows near the largest double, where adding 1 changes nothing.
static double log_of_one_plus(double x) {
    return x > 0x1p64 ? gg_log(x) : gg_log1p(x);
}

static gg_status log1p_forward(gg_call *call) {
    return gg_map_costly(call, log_of_one_plus);
}

// dx = dy / (1 + x)
static void log1p_gradient(gg_builder *b, gg_backward *g) {
    g->dx[0] = gg_div(b, g->dy[0], gg_plus(b, g->x[0], 1));
}

static const gg_fills log1p_values = {"{uniform: [-0.9, 4]}|exact|{uniform: [-1, -0.9]}|{normal: "
                                      "[0, 0.001]}|large_mean|special|wide_range"};

const gg_op gg_op_log1p = {
    .name = "Log1p",
    .versions = {29},
    .types = GG_FLOATS,
    .forward = log1p_forward,
    .gradient = log1p_gradient,
    .bound = gg_bound_elementwise,
    GG_UNARY_ON("input", &log1p_values),
};
