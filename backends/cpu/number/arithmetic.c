// Elementwise arithmetic that is the same for floats and integers.
#include "cpu/number.h"

static number minus(number a, number b) {
    return a - b;
}

static number negate(const gg_cpu_point *p) {
    return -p->x;
}

static number absolute(const gg_cpu_point *p) {
    return p->x <= 0 ? 0 - p->x : p->x;
}

static number sign(const gg_cpu_point *p) {
    return gg_cpu_is_nan(p->x) ? p->x : (number)((p->x > 0) - (p->x < 0));
}

static number relu(const gg_cpu_point *p) {
    return p->x < 0 ? 0 : p->x;
}

static number relu_gradient(const gg_cpu_point *p) {
    return p->x <= 0 ? 0 : p->dy;
}

const gg_cpu_op GG_TYPED(gg_cpu_arithmetic_ops)[] = {
    {"Add", 7, gg_cpu_fold_forward, NULL, &(gg_cpu_fold){gg_cpu_plus}, GG_CPU_ELEMENTWISE},
    {"Sub", 7, gg_cpu_fold_forward, NULL, &(gg_cpu_fold){minus}, GG_CPU_ELEMENTWISE},
    {"Mul", 7, gg_cpu_fold_forward, NULL, &(gg_cpu_fold){gg_cpu_times}, GG_CPU_ELEMENTWISE},
    {"Sum", 6, gg_cpu_fold_forward, NULL, &(gg_cpu_fold){gg_cpu_plus}, GG_CPU_ELEMENTWISE},
    {"Max", 6, gg_cpu_fold_forward, NULL, &(gg_cpu_fold){gg_cpu_larger}, GG_CPU_ELEMENTWISE},
    {"Min", 6, gg_cpu_fold_forward, NULL, &(gg_cpu_fold){gg_cpu_smaller}, GG_CPU_ELEMENTWISE},
    {"Neg", 6, gg_cpu_unary_forward, NULL, &(gg_cpu_unary){negate}, GG_CPU_ELEMENTWISE},
    {"Abs", 6, gg_cpu_unary_forward, NULL, &(gg_cpu_unary){absolute}, GG_CPU_ELEMENTWISE},
    {"Sign", 9, gg_cpu_unary_forward, NULL, &(gg_cpu_unary){sign}, GG_CPU_ELEMENTWISE},
    {"Relu", 6, gg_cpu_unary_forward, gg_cpu_unary_backward, &(gg_cpu_unary){relu, relu_gradient},
     GG_CPU_ELEMENTWISE_BOTH_WAYS},
    {0},
};
