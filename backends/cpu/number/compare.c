// Comparisons. They give 0 or 1 as a number, which the call turns into a bool.
#include "cpu/number.h"

static number equal(number a, number b) {
    return a == b;
}

static number less(number a, number b) {
    return a < b;
}

static number less_or_equal(number a, number b) {
    return a <= b;
}

static number greater(number a, number b) {
    return a > b;
}

static number greater_or_equal(number a, number b) {
    return a >= b;
}

const gg_cpu_op GG_TYPED(gg_cpu_compare_ops)[] = {
    {"Equal", 7, gg_cpu_fold_forward, NULL, &(gg_cpu_fold){equal}, GG_BACKEND_STRIDED},
    {"Less", 7, gg_cpu_fold_forward, NULL, &(gg_cpu_fold){less}, GG_BACKEND_STRIDED},
    {"LessOrEqual", 12, gg_cpu_fold_forward, NULL, &(gg_cpu_fold){less_or_equal}},
    {"Greater", 7, gg_cpu_fold_forward, NULL, &(gg_cpu_fold){greater}, GG_BACKEND_STRIDED},
    {"GreaterOrEqual", 12, gg_cpu_fold_forward, NULL, &(gg_cpu_fold){greater_or_equal}},
    {0},
};
