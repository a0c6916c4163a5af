// Logical and bitwise operators. A bool is the number 0 or 1, so most serve as both.
#include "cpu/number.h"

static number both(number a, number b) {
    return a & b;
}

static number either(number a, number b) {
    return a | b;
}

static number differ(number a, number b) {
    return a ^ b;
}

static number negation(const gg_cpu_point *p) {
    return !p->x;
}

static number complement(const gg_cpu_point *p) {
    return ~p->x;
}

const gg_cpu_op GG_TYPED(gg_cpu_logic_ops)[] = {
    {"And", 7, gg_cpu_fold_forward, NULL, &(gg_cpu_fold){both}},
    {"Or", 7, gg_cpu_fold_forward, NULL, &(gg_cpu_fold){either}},
    {"Xor", 7, gg_cpu_fold_forward, NULL, &(gg_cpu_fold){differ}},
    {"Not", 1, gg_cpu_unary_forward, NULL, &(gg_cpu_unary){negation}},
    {"BitwiseAnd", 18, gg_cpu_fold_forward, NULL, &(gg_cpu_fold){both}},
    {"BitwiseOr", 18, gg_cpu_fold_forward, NULL, &(gg_cpu_fold){either}},
    {"BitwiseXor", 18, gg_cpu_fold_forward, NULL, &(gg_cpu_fold){differ}},
    {"BitwiseNot", 18, gg_cpu_unary_forward, NULL, &(gg_cpu_unary){complement}},
    {0},
};
