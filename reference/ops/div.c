// Div, with broadcasting. Integers round towards zero, and their division by zero is left open.
#include "reference/kernels/pointwise.h"

static double div_reals(double a, double b) {
    return a / b;
}

static uint64_t div_unsigned(uint64_t a, uint64_t b) {
    return b ? a / b : 0;
}

static uint64_t div_signed(uint64_t a, uint64_t b) {
    return b == 0 ? 0 : (int64_t)b == -1 ? -a : (uint64_t)((int64_t)a / (int64_t)b);
}

static gg_status div_forward(gg_call *call) {
    gg_dtype type = call->in[0]->type;
    return gg_is_floating(type) ? gg_zip_reals(call, div_reals)
           : type == GG_UINT64  ? gg_zip_integers(call, div_unsigned)
                                : gg_zip_integers(call, div_signed);
}

// da = dy / b, db = -(dy / b) y
static void div_gradient(gg_builder *b, gg_backward *g) {
    gg_value *quotient = gg_div(b, g->dy[0], gg_operand(b, g, 1));
    if (g->wants[0])
        gg_unbroadcast(b, g, 0, quotient);
    if (g->wants[1]) {
        gg_unbroadcast(b, g, 1, gg_mul(b, quotient, g->y[0]));
        g->dx[1] = gg_unary(b, "Neg", g->dx[1]);
    }
}

static gg_status div_bound(const gg_call *call, gg_tensor **scale) {
    gg_open_zero_divisors(call, scale[0]);
    return gg_bound_rounded(call, scale);
}

const gg_op gg_op_div = {
    .name = "Div",
    .versions = {1, 6, 7, 13, 14},
    .types = GG_NUMBERS,
    .attributes = {GG_LEGACY_BROADCAST},
    .forward = div_forward,
    .gradient = div_gradient,
    .bound = div_bound,
    .upgrade = gg_upgrade_broadcast,
    GG_BINARY("A", "B"),
    .fuzz = gg_fuzz_division,
};
