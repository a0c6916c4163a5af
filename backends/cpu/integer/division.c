// Div, Mod and Pow of integers. Quotients are truncated; dividing by zero gives 0.
#include "cpu/number.h"

// INT64_MIN / -1 traps.
static bool is_minus_one(number x) {
    return x < 0 && x + 1 == 0;
}

static number quotient(number a, number b) {
    return b == 0 ? 0 : is_minus_one(b) ? -a : a / b;
}

static number truncated_remainder(number a, number b) {
    return b == 0 ? 0 : a - quotient(a, b) * b;
}

static number floored_remainder(number a, number b) {
    number rest = truncated_remainder(a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

static void mod_forward(gg_cpu_call *call) {
    const gg_cpu_array *a = gg_cpu_input_view(call, 0), *b = gg_cpu_input_view(call, 1);
    gg_cpu_map(call, gg_cpu_result(call, 0, gg_cpu_broadcast_shape(call, &a->shape, &b->shape)),
               gg_backend_int(call->node, "fmod", 0) ? truncated_remainder : floored_remainder, a,
               b);
}

static number power(number base, number exponent) {
    if (exponent < 0)
        return base == 1 || is_minus_one(base) ? power(base, exponent & 1) : 0;
    number result = 1;
    for (; exponent > 0; exponent >>= 1, base *= base)
        if (exponent & 1)
            result *= base;
    return result;
}

// The exponent is read in the base's compute type, which must hold it.
static bool has_like_exponent(const gg_backend_node *node) {
    const gg_backend_tensor *exponent = gg_backend_input(node, 1);
    return exponent && gg_cpu_is_integer(exponent->type) &&
           (exponent->type == GG_TYPE_UINT64) == (node->inputs[0]->type == GG_TYPE_UINT64);
}

const gg_cpu_op GG_TYPED(gg_cpu_division_ops)[] = {
    {"Div", 7, gg_cpu_fold_forward, NULL, &(gg_cpu_fold){quotient}, GG_CPU_ELEMENTWISE},
    {"Mod", 10, mod_forward, .attributes = "fmod"},
    {"Pow", 12, gg_cpu_fold_forward, NULL, &(gg_cpu_fold){power}, .accepts = has_like_exponent},
    {0},
};
