// Gelu: y = x (1 + erf(x / sqrt 2)) / 2, or with approximate=tanh, y = x (1 + tanh z) / 2 for
// z = sqrt(2 / pi) (x + 0.044715 x^3). The kernels use forms that do not cancel for negative x.
#include "reference/kernels/pointwise.h"

static const double root_two_over_pi = M_2_SQRTPI * M_SQRT1_2, cubic = 0.044715;

static gg_status gelu_erf(const gg_tensor *x, double *y) {
    for (int64_t i = 0; i < x->count; i++)
        y[i] = -x->real[i] * M_SQRT1_2;
    gg_apply_each(gg_erfc, y, y, x->count);
    for (int64_t i = 0; i < x->count; i++)
        y[i] = x->real[i] * (y[i] / 2);
    return GG_OK;
}

static double gelu_tanh(double x) {
    return x * gg_sigmoid(2 * root_two_over_pi * (x + cubic * x * x * x));
}

static gg_status gelu_forward(gg_call *call) {
    return gg_is(call, "approximate", "tanh") ? gg_map_costly(call, gelu_tanh)
                                              : gelu_erf(call->in[0], call->out[0]->real);
}

// dy/dx = (1 + erf(x / sqrt 2) + x sqrt(2 / pi) exp(-x^2 / 2)) / 2
static gg_value *erf_slope(gg_builder *b, gg_value *x) {
    gg_value *gate = gg_plus(b, gg_unary(b, "Erf", gg_scale(b, x, M_SQRT1_2)), 1);
    gg_value *bell = gg_unary(b, "Exp", gg_scale(b, gg_squared(b, x), -0.5));
    return gg_scale(b, gg_add(b, gate, gg_scale(b, gg_mul(b, x, bell), root_two_over_pi)), 0.5);
}

// With w = 2 z, the gate is sigmoid(w), and dy/dx = sigmoid(w) (1 + x sigmoid(-w) dw/dx). From
// |x| = 10 on that is within 1e-35 of 0 or 1, so x is clipped there and its cube cannot overflow.
static gg_value *tanh_slope(gg_builder *b, gg_value *x) {
    const double linear = 2 * root_two_over_pi;
    gg_value *low = gg_like(b, x, -10), *high = gg_like(b, x, 10);
    x = gg_emit(b, "Clip", GG_IN(x, low, high), GG_PLAIN);
    gg_value *bend = gg_scale(b, gg_squared(b, x), linear * cubic);
    gg_value *w = gg_mul(b, x, gg_plus(b, bend, linear));
    gg_value *inner = gg_mul(b, x, gg_plus(b, gg_scale(b, bend, 3), linear));
    gg_value *change = gg_mul(b, inner, gg_unary(b, "Sigmoid", gg_unary(b, "Neg", w)));
    gg_value *gate = gg_unary(b, "Sigmoid", w);
    return gg_mul(b, gate, gg_plus(b, change, 1));
}

static void gelu_gradient(gg_builder *b, gg_backward *g) {
    gg_value *x = g->x[0];
    g->dx[0] = gg_mul(b, g->dy[0],
                      gg_is(g->call, "approximate", "tanh") ? tanh_slope(b, x) : erf_slope(b, x));
}

// The function body of the tanh form has float32 constants, so in float64 it has two valid results.
static void gelu_fuzz(gg_fuzz *f) {
    gg_fuzz_default(f);
    if (f->type == GG_FLOAT64)
        gg_fuzz_omit(f, "approximate");
}

const gg_op gg_op_gelu = {
    .name = "Gelu",
    .versions = {20},
    .types = GG_FLOATS,
    .attributes = {{"approximate", GG_TEXT, .choices = "none|tanh"}},
    .forward = gelu_forward,
    .gradient = gelu_gradient,
    .is_formula = true,
    .bound = gg_bound_gated,
    .subgradients = gg_open_limit_gradients,
    GG_UNARY("X"),
    .fuzz = gelu_fuzz,
};
