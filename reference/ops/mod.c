// Mod, with broadcasting. The remainder has the sign of the divisor, or with `fmod` that of the
// dividend. An integer remainder by zero is left open.
#include "reference/kernels/pointwise.h"

static gg_status mod_shape(gg_call *call) {
    GG_REQUIRE(call->version >= 28 || gg_int(call, "fmod") || !gg_is_floating(call->in[0]->type),
               "attribute 'fmod' must be 1 for %s inputs before opset 28",
               gg_dtype_name(call->in[0]->type));
    return gg_shape_broadcast_inputs(call);
}

static uint64_t mod_unsigned(uint64_t a, uint64_t b) {
    return b ? a % b : 0;
}

static uint64_t mod_like_dividend(uint64_t a, uint64_t b) {
    return b == 0 || (int64_t)b == -1 ? 0 : (uint64_t)((int64_t)a % (int64_t)b);
}

static uint64_t mod_like_divisor(uint64_t a, uint64_t b) {
    uint64_t rest = mod_like_dividend(a, b);
    return rest && ((int64_t)rest < 0) != ((int64_t)b < 0) ? rest + b : rest;
}

static double floored_remainder(double a, double b) {
    double rest = fmod(a, b);
    return rest == 0 ? copysign(0, b) : (rest < 0) != (b < 0) ? rest + b : rest;
}

static gg_status mod_forward(gg_call *call) {
    gg_dtype type = call->in[0]->type;
    if (gg_is_floating(type))
        return gg_zip_reals(call, gg_int(call, "fmod") ? fmod : floored_remainder);
    return gg_zip_integers(call, type == GG_UINT64      ? mod_unsigned
                                 : gg_int(call, "fmod") ? mod_like_dividend
                                                        : mod_like_divisor);
}

// y = a - n b, so da = dy and db = -dy n. Taking n from y keeps it on the forward pass's branch.
static void mod_gradient(gg_builder *b, gg_backward *g) {
    if (g->wants[0])
        gg_unbroadcast(b, g, 0, g->dy[0]);
    if (g->wants[1]) {
        gg_value *y = gg_widen(b, g->y[0]), *a = gg_widen(b, g->x[0]), *dy = gg_widen(b, g->dy[0]);
        gg_value *divisor = gg_widen(b, g->x[1]);
        gg_value *minus_n = gg_unary(b, "Round", gg_div(b, gg_sub(b, y, a), divisor));
        gg_unbroadcast(b, g, 1, gg_cast(b, gg_mul(b, dy, minus_n), g->x[1]->type));
    }
}

// fmod is exact, but adding the divisor to it rounds.
static gg_status mod_bound(const gg_call *call, gg_tensor **scale) {
    if (gg_is_floating(call->in[0]->type) && !gg_int(call, "fmod"))
        return gg_bound_rounded(call, scale);
    gg_open_zero_divisors(call, scale[0]);
    return GG_OK;
}

// It jumps at every multiple of the divisor, but with `fmod` not at 0.
static double mod_kink_distance(const gg_call *call) {
    if (!gg_is_floating(call->in[0]->type))
        return INFINITY;
    double nearest = DBL_MAX;
    bool truncates = gg_int(call, "fmod");
    for (int64_t i = 0; i < call->out[0]->count; i++) {
        double a = fabs(gg_operand_element(call, 0, i).real);
        double b = fabs(gg_operand_element(call, 1, i).real);
        nearest = gg_nearer_kink(nearest, truncates && a < b ? b - a : remainder(a, b));
    }
    return nearest;
}

// A gradient is open where there is no remainder, and the divisor's also where the type cannot hold
// the quotient.
static void mod_subgradients(const gg_call *call, const gg_tensor *const *dy, gg_kinks *kinks) {
    (void)dy;
    double largest = gg_dtype_describe(call->in[0]->type)->largest;
    for (int64_t i = 0; i < call->out[0]->count; i++) {
        double quotient = gg_operand_element(call, 0, i).real / gg_operand_element(call, 1, i).real;
        if (!isfinite(call->out[0]->real[i]))
            gg_nan_kink(kinks, (gg_place){0, gg_operand_position(call, 0, i)});
        if (!(fabs(quotient) <= largest))
            gg_nan_kink(kinks, (gg_place){1, gg_operand_position(call, 1, i)});
    }
}

static void mod_fuzz(gg_fuzz *f) {
    gg_fuzz_division(f);
    if (gg_is_real(f->type) && f->version < 28)
        gg_fuzz_int(f, "fmod", 1);
}

const gg_op gg_op_mod = {
    .name = "Mod",
    .versions = {10, 13, 28},
    .types = GG_NUMBERS,
    .inputs = {{"A", GG_T}, {"B", GG_T}},
    .attributes = {{"fmod", GG_INT}},
    .flags = GG_OP_ELEMENTWISE,
    .shape = mod_shape,
    .forward = mod_forward,
    .gradient = mod_gradient,
    .bound = mod_bound,
    .kink_distance = mod_kink_distance,
    .subgradients = mod_subgradients,
    .fuzz = mod_fuzz,
};
