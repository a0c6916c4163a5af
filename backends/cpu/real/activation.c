// Activations, each with its derivative. At a kink the gradient is PyTorch's.
#include "cpu/real/real.h"

static number sigmoid(const gg_cpu_point *p) {
    return gg_cpu_sigmoid(p->x);
}

static number sigmoid_gradient(const gg_cpu_point *p) {
    return p->dy * p->y * (1 - p->y);
}

static number hyperbolic_tangent(const gg_cpu_point *p) {
    return tanh(p->x);
}

static number hyperbolic_tangent_gradient(const gg_cpu_point *p) {
    return p->dy * (1 - p->y * p->y);
}

static number error_function(const gg_cpu_point *p) {
    return erf(p->x);
}

static number error_function_gradient(const gg_cpu_point *p) {
    return p->dy * (number)M_2_SQRTPI * exp(-p->x * p->x);
}

static number leaky_relu(const gg_cpu_point *p) {
    return p->x < 0 ? p->alpha * p->x : p->x;
}

static number leaky_relu_gradient(const gg_cpu_point *p) {
    return p->x > 0 ? p->dy : p->alpha * p->dy;
}

static number thresholded_relu(const gg_cpu_point *p) {
    return p->x > p->alpha ? p->x : 0;
}

static number thresholded_relu_gradient(const gg_cpu_point *p) {
    return p->x <= p->alpha ? 0 : p->dy;
}

static number selu(const gg_cpu_point *p) {
    return p->beta * (p->x > 0 ? p->x : p->alpha * expm1(p->x));
}

static number selu_gradient(const gg_cpu_point *p) {
    return p->dy * p->beta * (p->x > 0 ? 1 : p->alpha * exp(p->x));
}

static number celu(const gg_cpu_point *p) {
    return gg_cpu_larger(p->x, 0) + gg_cpu_smaller(p->alpha * expm1(p->x / p->alpha), 0);
}

static number celu_gradient(const gg_cpu_point *p) {
    return p->x > 0 ? p->dy : p->dy * exp(p->x / p->alpha);
}

static number hard_sigmoid(const gg_cpu_point *p) {
    return gg_cpu_larger(gg_cpu_smaller(p->alpha * p->x + p->beta, 1), 0);
}

static number hard_sigmoid_gradient(const gg_cpu_point *p) {
    // x is compared with the kinks, since alpha x may underflow.
    number zero = -p->beta / p->alpha, one = (number)((1 - (double)p->beta) / p->alpha);
    return p->x > fmin(zero, one) && p->x < fmax(zero, one) ? p->alpha * p->dy : 0;
}

static number hard_swish(const gg_cpu_point *p) {
    return p->x * (gg_cpu_larger(gg_cpu_smaller(p->x + 3, 6), 0) / 6);
}

static number hard_swish_gradient(const gg_cpu_point *p) {
    return p->x <= -3 ? 0 : p->x >= 3 ? p->dy : p->dy * ((2 * p->x + 3) / 6);
}

static number softplus(const gg_cpu_point *p) {
    return gg_cpu_softplus(p->x);
}

static number softplus_gradient(const gg_cpu_point *p) {
    return p->dy * gg_cpu_sigmoid(p->x);
}

static number softsign(const gg_cpu_point *p) {
    return p->x / (1 + fabs(p->x));
}

static number softsign_gradient(const gg_cpu_point *p) {
    return p->dy / (1 + fabs(p->x)) / (1 + fabs(p->x));
}

static number mish(const gg_cpu_point *p) {
    return p->x * tanh(gg_cpu_softplus(p->x));
}

static number mish_gradient(const gg_cpu_point *p) {
    number soft = gg_cpu_softplus(p->x), secant = 1 / cosh(soft);
    return p->dy * (tanh(soft) + p->x * secant * secant * gg_cpu_sigmoid(p->x));
}

static number swish(const gg_cpu_point *p) {
    return p->x * gg_cpu_sigmoid(p->alpha * p->x);
}

static number swish_gradient(const gg_cpu_point *p) {
    number z = p->alpha * p->x, gate = gg_cpu_sigmoid(z);
    // z may have overflowed, so it is no factor of its own.
    return p->dy * (gate + p->x * (gate * gg_cpu_sigmoid(-z)) * p->alpha);
}

static number prelu(number x, number slope) {
    return x < 0 ? slope * x : x;
}

static number prelu_by_x(number x, number slope) {
    return x > 0 ? 1 : slope;
}

static number prelu_by_slope(number x, number dy) {
    return x > 0 ? 0 : x * dy;
}

static void prelu_backward(gg_cpu_call *call) {
    const gg_cpu_array *x = gg_cpu_input(call, 0), *dy = gg_cpu_cotangent(call, 0);
    const gg_cpu_array *dx = gg_cpu_gradient(call, 0), *dslope = gg_cpu_gradient(call, 1);
    if (dx)
        gg_cpu_map(call, dx, gg_cpu_times, dy,
                   gg_cpu_combine(call, prelu_by_x, x, gg_cpu_input(call, 1)));
    if (dslope)
        gg_cpu_sum_to(call, dslope, gg_cpu_combine(call, prelu_by_slope, x, dy));
}

const gg_cpu_op GG_TYPED(gg_cpu_activation_ops)[] = {
    {"Sigmoid", 6, gg_cpu_unary_forward, gg_cpu_unary_backward,
     &(gg_cpu_unary){sigmoid, sigmoid_gradient}, GG_CPU_ELEMENTWISE_BOTH_WAYS},
    {"Tanh", 6, gg_cpu_unary_forward, gg_cpu_unary_backward,
     &(gg_cpu_unary){hyperbolic_tangent, hyperbolic_tangent_gradient},
     GG_CPU_ELEMENTWISE_BOTH_WAYS},
    {"Erf", 9, gg_cpu_unary_forward, gg_cpu_unary_backward,
     &(gg_cpu_unary){error_function, error_function_gradient}, GG_CPU_ELEMENTWISE_BOTH_WAYS},
    {"LeakyRelu", 6, gg_cpu_unary_forward, gg_cpu_unary_backward,
     &(gg_cpu_unary){leaky_relu, leaky_relu_gradient, 0.01F}, GG_CPU_ELEMENTWISE_BOTH_WAYS,
     "alpha"},
    {"ThresholdedRelu", 10, gg_cpu_unary_forward, gg_cpu_unary_backward,
     &(gg_cpu_unary){thresholded_relu, thresholded_relu_gradient, 1}, GG_CPU_ELEMENTWISE_BOTH_WAYS,
     "alpha"},
    {"Selu", 6, gg_cpu_unary_forward, gg_cpu_unary_backward,
     &(gg_cpu_unary){selu, selu_gradient, 1.67326319217681884765625F, 1.05070102214813232421875F},
     GG_CPU_ELEMENTWISE_BOTH_WAYS, "alpha gamma"},
    {"Elu", 6, gg_cpu_unary_forward, gg_cpu_unary_backward,
     &(gg_cpu_unary){selu, selu_gradient, 1, 1}, GG_CPU_ELEMENTWISE_BOTH_WAYS, "alpha"},
    {"Celu", 12, gg_cpu_unary_forward, gg_cpu_unary_backward,
     &(gg_cpu_unary){celu, celu_gradient, 1}, GG_CPU_ELEMENTWISE_BOTH_WAYS, "alpha"},
    {"HardSigmoid", 6, gg_cpu_unary_forward, gg_cpu_unary_backward,
     &(gg_cpu_unary){hard_sigmoid, hard_sigmoid_gradient, 0.2F, 0.5F}, GG_CPU_ELEMENTWISE_BOTH_WAYS,
     "alpha beta"},
    {"HardSwish", 14, gg_cpu_unary_forward, gg_cpu_unary_backward,
     &(gg_cpu_unary){hard_swish, hard_swish_gradient}, GG_CPU_ELEMENTWISE_BOTH_WAYS},
    {"Softplus", 1, gg_cpu_unary_forward, gg_cpu_unary_backward,
     &(gg_cpu_unary){softplus, softplus_gradient}, GG_CPU_ELEMENTWISE_BOTH_WAYS},
    {"Softsign", 1, gg_cpu_unary_forward, gg_cpu_unary_backward,
     &(gg_cpu_unary){softsign, softsign_gradient}, GG_CPU_ELEMENTWISE_BOTH_WAYS},
    {"Mish", 18, gg_cpu_unary_forward, gg_cpu_unary_backward, &(gg_cpu_unary){mish, mish_gradient},
     GG_CPU_ELEMENTWISE_BOTH_WAYS},
    {"Swish", 24, gg_cpu_unary_forward, gg_cpu_unary_backward,
     &(gg_cpu_unary){swish, swish_gradient, 1}, GG_CPU_ELEMENTWISE_BOTH_WAYS, "alpha"},
    {"PRelu", 7, gg_cpu_fold_forward, prelu_backward, &(gg_cpu_fold){prelu}, GG_CPU_ELEMENTWISE},
    {0},
};
