// The exponential units: y = x > 0 ? gamma x : gamma alpha (exp(x / width) - 1).
// Elu has gamma = width = 1, Selu has width = 1, and Celu has gamma = 1 and width = alpha.
#include "reference/kernels/pointwise.h"

enum { ALPHA, GAMMA, WIDTH, PARAMETERS };

static gg_status plan_unit(gg_call *call, double gamma, double width) {
    const double p[PARAMETERS] = {
        [ALPHA] = gg_float(call, "alpha"), [GAMMA] = gamma, [WIDTH] = width};
    call->plan = gg_arena_copy(call->arena, p, PARAMETERS, sizeof *p);
    return gg_shape_like_input(call);
}

static double unit(double x, const double *p) {
    return p[GAMMA] * (x > 0 ? x : p[ALPHA] * gg_expm1(x / p[WIDTH]));
}

static gg_status unit_forward(gg_call *call) {
    return gg_map_reals_with(call, unit, call->plan);
}

static double slope_left_of_zero(const double *p) {
    return p[GAMMA] * p[ALPHA] / p[WIDTH];
}

// dx = x > 0 ? dy gamma : dy gamma alpha / width exp(x / width). Exp never sees a positive x.
static void unit_gradient(gg_builder *b, gg_backward *g) {
    const double *p = g->call->plan;
    gg_value *x = g->x[0], *positive = gg_test(b, x, "Greater", 0);
    gg_value *exponent = gg_scale(b, gg_where(b, positive, gg_like(b, x, 0), x), 1 / p[WIDTH]);
    gg_value *curve = gg_scale(b, gg_unary(b, "Exp", exponent), slope_left_of_zero(p));
    g->dx[0] = gg_mul(b, g->dy[0], gg_where(b, positive, gg_like(b, x, p[GAMMA]), curve));
}

// The usual formula subtracts 1 from the exponential.
static gg_status unit_bound(const gg_call *call, gg_tensor **scale) {
    const double *p = call->plan;
    GG_TRY(gg_bound_elementwise(call, scale));
    for (int64_t i = 0; i < scale[0]->count; i++)
        if (call->in[0]->real[i] <= 0)
            scale[0]->real[i] += fabs(p[GAMMA] * p[ALPHA]);
    return GG_OK;
}

static void unit_subgradients(const gg_call *call, const gg_tensor *const *dy, gg_kinks *kinks) {
    const double *p = call->plan;
    double left = slope_left_of_zero(p);
    gg_kinks_at(call, dy[0], (gg_corner){.at = 0, .left = left, .right = p[GAMMA], .taken = left},
                kinks);
}

#define EXPONENTIAL_UNIT                                                                           \
    .types = GG_FLOATS, .inputs = {{"X", GG_T}}, .flags = GG_OP_ELEMENTWISE,                       \
    .forward = unit_forward, .gradient = unit_gradient, .is_formula = true, .bound = unit_bound,   \
    .subgradients = unit_subgradients

static gg_status elu_shape(gg_call *call) {
    return plan_unit(call, 1, 1);
}

const gg_op gg_op_elu = {
    .name = "Elu",
    .versions = {1, 6, 22},
    .attributes = {{"alpha", GG_FLOAT, 1, .tries = "default|0.5|2.5|0|-1"}},
    .shape = elu_shape,
    EXPONENTIAL_UNIT,
};

static gg_status selu_shape(gg_call *call) {
    return plan_unit(call, gg_float(call, "gamma"), 1);
}

// The defaults gained digits at opset 6.
static gg_status selu_upgrade(gg_builder *b, gg_expansion *e) {
    const double *p = e->call->plan;
    e->y[0] = gg_emit(b, "Selu", GG_IN(e->x[0]),
                      GG_WITH(GG_A_FLOAT("alpha", p[ALPHA]), GG_A_FLOAT("gamma", p[GAMMA])));
    return GG_OK;
}

const gg_op gg_op_selu = {
    .name = "Selu",
    .versions = {1, 6, 22},
    .attributes = {{"alpha", GG_FLOAT, 1.6732, .until = 6},
                   {"gamma", GG_FLOAT, 1.0507, .until = 6},
                   {"alpha", GG_FLOAT, 1.67326319217681884765625, .since = 6},
                   {"gamma", GG_FLOAT, 1.05070102214813232421875, .since = 6}},
    .shape = selu_shape,
    .upgrade = selu_upgrade,
    EXPONENTIAL_UNIT,
};

static gg_status celu_shape(gg_call *call) {
    GG_REQUIRE(gg_float(call, "alpha") != 0, "attribute 'alpha' is a divisor, so it cannot be 0");
    return plan_unit(call, 1, gg_float(call, "alpha"));
}

static void celu_fuzz(gg_fuzz *f) {
    gg_fuzz_types_since(f, ~GG_TYPE_BIT(GG_FLOAT32), 28);
    gg_fuzz_default(f);
}

const gg_op gg_op_celu = {
    .name = "Celu",
    .versions = {12, 28},
    .attributes = {{"alpha", GG_FLOAT, 1}},
    .shape = celu_shape,
    EXPONENTIAL_UNIT,
    .fuzz = celu_fuzz,
};
