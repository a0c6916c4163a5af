// Sinh, Cosh, Tanh and their inverses.
#include "reference/kernels/pointwise.h"

// SLEEF's sinh and cosh overflow early, from 709 on, and its asinh and acosh once x^2 does. Well
// before that, the functions are exp(|x|) / 2 and log(2 |x|) to the last bit.
static const double huge_exponent = 700, huge_argument = 0x1p500;

static double half_exp(double x) {
    double root = gg_exp(x / 2);
    return root / 2 * root;
}

static double log_of_twice(double x) {
    return gg_log(x) + M_LN2;
}

static double sinh_real(double x) {
    return fabs(x) > huge_exponent ? copysign(half_exp(fabs(x)), x) : gg_sinh(x);
}

static gg_status sinh_forward(gg_call *call) {
    return gg_map_reals(call, sinh_real);
}

// dx = dy cosh x
static void sinh_gradient(gg_builder *b, gg_backward *g) {
    g->dx[0] = gg_mul(b, g->dy[0], gg_unary(b, "Cosh", g->x[0]));
}

const gg_op gg_op_sinh = {
    .name = "Sinh",
    .versions = {9, 22},
    .types = GG_FLOATS,
    .forward = sinh_forward,
    .gradient = sinh_gradient,
    .bound = gg_bound_elementwise,
    GG_UNARY("input"),
};

static double cosh_real(double x) {
    return fabs(x) > huge_exponent ? half_exp(fabs(x)) : gg_cosh(x);
}

static gg_status cosh_forward(gg_call *call) {
    return gg_map_reals(call, cosh_real);
}

// dx = dy sinh x
static void cosh_gradient(gg_builder *b, gg_backward *g) {
    g->dx[0] = gg_mul(b, g->dy[0], gg_unary(b, "Sinh", g->x[0]));
}

const gg_op gg_op_cosh = {
    .name = "Cosh",
    .versions = {9, 22},
    .types = GG_FLOATS,
    .forward = cosh_forward,
    .gradient = cosh_gradient,
    .bound = gg_bound_elementwise,
    GG_UNARY("input"),
};

static gg_status tanh_forward(gg_call *call) {
    return gg_map_costly(call, gg_tanh);
}

// dx = dy (1 - y^2)
static void tanh_gradient(gg_builder *b, gg_backward *g) {
    g->dx[0] = gg_mul(b, g->dy[0], gg_one_minus(b, gg_squared(b, g->y[0])));
}

const gg_op gg_op_tanh = {
    .name = "Tanh",
    .versions = {1, 6, 13},
    .types = GG_FLOATS,
    .forward = tanh_forward,
    .gradient = tanh_gradient,
    .bound = gg_bound_elementwise,
    GG_UNARY("input"),
};

static double asinh_real(double x) {
    return fabs(x) > huge_argument ? copysign(log_of_twice(fabs(x)), x) : gg_asinh(x);
}

static gg_status asinh_forward(gg_call *call) {
    return gg_map_reals(call, asinh_real);
}

// dx = dy / sqrt(x^2 + 1) = dy / cosh y, in which no square overflows
static void asinh_gradient(gg_builder *b, gg_backward *g) {
    g->dx[0] = gg_div(b, g->dy[0], gg_unary(b, "Cosh", g->y[0]));
}

const gg_op gg_op_asinh = {
    .name = "Asinh",
    .versions = {9, 22},
    .types = GG_FLOATS,
    .forward = asinh_forward,
    .gradient = asinh_gradient,
    .bound = gg_bound_elementwise,
    GG_UNARY("input"),
};

static double acosh_real(double x) {
    return x > huge_argument ? log_of_twice(x) : gg_acosh(x);
}

static gg_status acosh_forward(gg_call *call) {
    return gg_map_reals(call, acosh_real);
}

// dx = dy / sqrt(x^2 - 1), in two roots so that the square cannot overflow.
static void acosh_gradient(gg_builder *b, gg_backward *g) {
    gg_value *size = gg_unary(b, "Abs", g->x[0]);
    gg_value *below = gg_unary(b, "Sqrt", gg_plus(b, size, -1));
    gg_value *above = gg_unary(b, "Sqrt", gg_plus(b, size, 1));
    g->dx[0] = gg_div(b, g->dy[0], gg_mul(b, below, above));
}

static const gg_fills acosh_values = {
    "{uniform: [1.1, 4]}|{choice: [1, 2]}|{uniform: [1, 1.01]}|large_mean|special|wide_range"};

const gg_op gg_op_acosh = {
    .name = "Acosh",
    .versions = {9, 22},
    .types = GG_FLOATS,
    .forward = acosh_forward,
    .gradient = acosh_gradient,
    .bound = gg_bound_elementwise,
    GG_UNARY_ON("input", &acosh_values),
};

static gg_status atanh_forward(gg_call *call) {
    return gg_map_costly(call, gg_atanh);
}

// dx = dy / (1 - x^2)
static void atanh_gradient(gg_builder *b, gg_backward *g) {
    g->dx[0] = gg_div(b, g->dy[0], gg_one_minus(b, gg_squared(b, g->x[0])));
}

const gg_op gg_op_atanh = {
    .name = "Atanh",
    .versions = {9, 22},
    .types = GG_FLOATS,
    .forward = atanh_forward,
    .gradient = atanh_gradient,
    .bound = gg_bound_elementwise,
    GG_UNARY_ON("input", &gg_arc_values),
};
