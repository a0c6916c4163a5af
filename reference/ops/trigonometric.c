// Sin, Cos, Tan and their inverses.
#include "reference/kernels/pointwise.h"

static gg_status sin_forward(gg_call *call) {
    return gg_map_costly(call, gg_sin);
}

// dx = dy cos x
static void sin_gradient(gg_builder *b, gg_backward *g) {
    g->dx[0] = gg_mul(b, g->dy[0], gg_unary(b, "Cos", g->x[0]));
}

const gg_op gg_op_sin = {
    .name = "Sin",
    .versions = {7, 22},
    .types = GG_FLOATS,
    .forward = sin_forward,
    .gradient = sin_gradient,
    .bound = gg_bound_elementwise,
    GG_UNARY("input"),
};

static gg_status cos_forward(gg_call *call) {
    return gg_map_costly(call, gg_cos);
}

// dx = -dy sin x
static void cos_gradient(gg_builder *b, gg_backward *g) {
    g->dx[0] = gg_unary(b, "Neg", gg_mul(b, g->dy[0], gg_unary(b, "Sin", g->x[0])));
}

const gg_op gg_op_cos = {
    .name = "Cos",
    .versions = {7, 22},
    .types = GG_FLOATS,
    .forward = cos_forward,
    .gradient = cos_gradient,
    .bound = gg_bound_elementwise,
    GG_UNARY("input"),
};

static gg_status tan_forward(gg_call *call) {
    return gg_map_costly(call, gg_tan);
}

// dx = dy (1 + y^2)
static void tan_gradient(gg_builder *b, gg_backward *g) {
    g->dx[0] = gg_mul(b, g->dy[0], gg_plus(b, gg_squared(b, g->y[0]), 1));
}

const gg_op gg_op_tan = {
    .name = "Tan",
    .versions = {7, 22},
    .types = GG_FLOATS,
    .forward = tan_forward,
    .gradient = tan_gradient,
    .bound = gg_bound_elementwise,
    GG_UNARY("input"),
};

// At 1 and -1 the slope is infinite, but 1 - x and x^2 are exact: only multiples of pi / 2 round.
static gg_status arc_bound(const gg_call *call, gg_tensor **scale) {
    GG_TRY(gg_bound_elementwise(call, scale));
    for (int64_t i = 0; i < scale[0]->count; i++)
        if (fabs(call->in[0]->real[i]) == 1)
            scale[0]->real[i] = M_PI;
    return GG_OK;
}

static gg_status asin_forward(gg_call *call) {
    return gg_map_costly(call, gg_asin);
}

// dx = dy / sqrt(1 - x^2)
static void asin_gradient(gg_builder *b, gg_backward *g) {
    g->dx[0] = gg_div(b, g->dy[0], gg_unary(b, "Sqrt", gg_one_minus(b, gg_squared(b, g->x[0]))));
}

const gg_op gg_op_asin = {
    .name = "Asin",
    .versions = {7, 22},
    .types = GG_FLOATS,
    .forward = asin_forward,
    .gradient = asin_gradient,
    .bound = arc_bound,
    GG_UNARY_ON("input", &gg_arc_values),
};

static gg_status acos_forward(gg_call *call) {
    return gg_map_costly(call, gg_acos);
}

// dx = -dy / sqrt(1 - x^2)
static void acos_gradient(gg_builder *b, gg_backward *g) {
    asin_gradient(b, g);
    g->dx[0] = gg_unary(b, "Neg", g->dx[0]);
}

const gg_op gg_op_acos = {
    .name = "Acos",
    .versions = {7, 22},
    .types = GG_FLOATS,
    .forward = acos_forward,
    .gradient = acos_gradient,
    .bound = arc_bound,
    GG_UNARY_ON("input", &gg_arc_values),
};

static gg_status atan_forward(gg_call *call) {
    return gg_map_costly(call, gg_atan);
}

// dx = dy / (1 + x^2)
static void atan_gradient(gg_builder *b, gg_backward *g) {
    g->dx[0] = gg_div(b, g->dy[0], gg_plus(b, gg_squared(b, g->x[0]), 1));
}

const gg_op gg_op_atan = {
    .name = "Atan",
    .versions = {7, 22},
    .types = GG_FLOATS,
    .forward = atan_forward,
    .gradient = atan_gradient,
    .bound = gg_bound_elementwise,
    GG_UNARY("input"),
};
