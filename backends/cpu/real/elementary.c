// Elementary functions, from libm. Their gradients come from the harness's gradient graph.
#include "cpu/real/real.h"

static number exponential(const gg_cpu_point *p) {
    return exp(p->x);
}

static number logarithm(const gg_cpu_point *p) {
    return log(p->x);
}

static number square_root(const gg_cpu_point *p) {
    return sqrt(p->x);
}

static number reciprocal(const gg_cpu_point *p) {
    return 1 / p->x;
}

static number sine(const gg_cpu_point *p) {
    return sin(p->x);
}

static number cosine(const gg_cpu_point *p) {
    return cos(p->x);
}

static number tangent(const gg_cpu_point *p) {
    return tan(p->x);
}

static number arc_tangent(const gg_cpu_point *p) {
    return atan(p->x);
}

static number hyperbolic_sine(const gg_cpu_point *p) {
    return sinh(p->x);
}

static number hyperbolic_cosine(const gg_cpu_point *p) {
    return cosh(p->x);
}

static number round_down(const gg_cpu_point *p) {
    return floor(p->x);
}

static number round_up(const gg_cpu_point *p) {
    return ceil(p->x);
}

static number round_to_even(const gg_cpu_point *p) {
    return rint(p->x);
}

static number is_nan(const gg_cpu_point *p) {
    return gg_cpu_is_nan(p->x);
}

static void is_inf_forward(gg_cpu_call *call) {
    const gg_cpu_array *x = gg_cpu_input(call, 0);
    bool positive = gg_backend_int(call->node, "detect_positive", 1);
    bool negative = gg_backend_int(call->node, "detect_negative", 1);
    uint8_t *y = gg_cpu_result_as(call, 0, GG_TYPE_BOOL, x->shape)->data;
    for (int64_t i = 0; i < x->count; i++) {
        number value = ((number *)x->data)[i];
        y[i] = isinf(value) && (value > 0 ? positive : negative);
    }
}

static number quotient(number a, number b) {
    return a / b;
}

static number power(number a, number b) {
    return b == 2 ? a * a : pow(a, b);
}

static number truncated_remainder(number a, number b) {
    return fmod(a, b);
}

static bool is_fmod(const gg_backend_node *node) {
    return gg_backend_int(node, "fmod", 0) == 1;
}

const gg_cpu_op GG_TYPED(gg_cpu_elementary_ops)[] = {
    {"Exp", 6, gg_cpu_unary_forward, NULL, &(gg_cpu_unary){exponential}, GG_CPU_ELEMENTWISE},
    {"Log", 6, gg_cpu_unary_forward, NULL, &(gg_cpu_unary){logarithm}, GG_CPU_ELEMENTWISE},
    {"Sqrt", 6, gg_cpu_unary_forward, NULL, &(gg_cpu_unary){square_root}, GG_CPU_ELEMENTWISE},
    {"Reciprocal", 6, gg_cpu_unary_forward, NULL, &(gg_cpu_unary){reciprocal}, GG_CPU_ELEMENTWISE},
    {"Sin", 7, gg_cpu_unary_forward, NULL, &(gg_cpu_unary){sine}, GG_CPU_ELEMENTWISE},
    {"Cos", 7, gg_cpu_unary_forward, NULL, &(gg_cpu_unary){cosine}, GG_CPU_ELEMENTWISE},
    {"Tan", 7, gg_cpu_unary_forward, NULL, &(gg_cpu_unary){tangent}, GG_CPU_ELEMENTWISE},
    {"Atan", 7, gg_cpu_unary_forward, NULL, &(gg_cpu_unary){arc_tangent}, GG_CPU_ELEMENTWISE},
    {"Sinh", 9, gg_cpu_unary_forward, NULL, &(gg_cpu_unary){hyperbolic_sine}, GG_CPU_ELEMENTWISE},
    {"Cosh", 9, gg_cpu_unary_forward, NULL, &(gg_cpu_unary){hyperbolic_cosine}, GG_CPU_ELEMENTWISE},
    {"Floor", 6, gg_cpu_unary_forward, NULL, &(gg_cpu_unary){round_down}, GG_CPU_ELEMENTWISE},
    {"Ceil", 6, gg_cpu_unary_forward, NULL, &(gg_cpu_unary){round_up}, GG_CPU_ELEMENTWISE},
    {"Round", 11, gg_cpu_unary_forward, NULL, &(gg_cpu_unary){round_to_even}, GG_CPU_ELEMENTWISE},
    {"IsNaN", 9, gg_cpu_unary_forward, NULL, &(gg_cpu_unary){is_nan}},
    {"IsInf", 10, is_inf_forward, .attributes = "detect_positive detect_negative"},
    {"Div", 7, gg_cpu_fold_forward, NULL, &(gg_cpu_fold){quotient}, GG_CPU_ELEMENTWISE},
    {"Pow", 7, gg_cpu_fold_forward, NULL, &(gg_cpu_fold){power}, GG_CPU_ELEMENTWISE},
    {"Mod", 10, gg_cpu_fold_forward, NULL, &(gg_cpu_fold){truncated_remainder}, 0, "fmod",
     .accepts = is_fmod},
    {0},
};
