// Pow, with broadcasting. The exponent may have another type; the result has that of the base.
// An integer result drops its fraction, and is left open where it does not fit its type.
#include "reference/kernels/narrow.h"
#include "reference/kernels/pointwise.h"

static gg_status pow_shape(gg_call *call) {
    GG_TRY(gg_require_type(call, 1, GG_NUMBERS));
    return gg_shape_broadcast_inputs(call);
}

// Squares and cubes are what models mostly ask for.
static double pow_reals(double base, double exponent) {
    return exponent == 1   ? base
           : exponent == 2 ? base * base
           : exponent == 3 ? base * base * base
                           : gg_pow(base, exponent);
}

static double number_at(const gg_call *call, int k, int64_t position) {
    return gg_tensor_at(call->in[k], gg_operand_position(call, k, position));
}

static bool is_counting_number(double x) {
    return x >= 0 && x < 0x1p53 && x == trunc(x);
}

// By squaring, since a double cannot hold every int64.
static int64_t pow_integer(int64_t base, double exponent) {
    if (!is_counting_number(exponent))
        return gg_truncate(gg_pow((double)base, exponent));
    uint64_t result = 1, square = (uint64_t)base;
    for (uint64_t bits = (uint64_t)exponent; bits; bits >>= 1, square *= square)
        result *= bits & 1 ? square : 1;
    return (int64_t)result;
}

static gg_status pow_forward(gg_call *call) {
    gg_tensor *y = call->out[0];
    if (gg_is_floating(y->type) && gg_is_floating(call->in[1]->type))
        return gg_zip_reals(call, pow_reals);
    for (int64_t i = 0; i < y->count; i++) {
        gg_element base = gg_operand_element(call, 0, i);
        if (gg_is_floating(y->type))
            y->real[i] = pow_reals(base.real, number_at(call, 1, i));
        else
            y->integer[i] = pow_integer(base.integer, number_at(call, 1, i));
    }
    return GG_OK;
}

// dx = dy e x^(e - 1), but 0 where e = 0; de = dy y log x, but 0 where x = 0 and e >= 0.
// Both exceptions swap an operand for 1, so that no infinity is multiplied by 0.
static void pow_gradient(gg_builder *b, gg_backward *g) {
    gg_dtype type = g->x[0]->type;
    if (gg_dtype_describe(g->x[1]->type)->precision > gg_dtype_describe(type)->precision)
        type = g->x[1]->type;
    gg_value *x = gg_cast(b, g->x[0], type), *e = gg_cast(b, gg_operand(b, g, 1), type);
    gg_value *dy = gg_cast(b, g->dy[0], type), *one = gg_like(b, x, 1);
    if (g->wants[0]) {
        gg_value *lower = gg_sub(b, gg_where(b, gg_test(b, e, "Equal", 0), one, e), one);
        gg_unbroadcast(b, g, 0, gg_mul(b, dy, gg_mul(b, e, gg_binary(b, "Pow", x, lower))));
        g->dx[0] = gg_cast(b, g->dx[0], g->x[0]->type);
    }
    if (g->wants[1]) {
        gg_value *flat =
            gg_binary(b, "And", gg_test(b, x, "Equal", 0), gg_test(b, e, "GreaterOrEqual", 0));
        gg_value *logarithm = gg_unary(b, "Log", gg_where(b, flat, one, x));
        gg_unbroadcast(b, g, 1, gg_mul(b, dy, gg_mul(b, gg_cast(b, g->y[0], type), logarithm)));
        g->dx[1] = gg_cast(b, g->dx[1], g->x[1]->type);
    }
}

// With a fractional exponent, an integer result is a rounded power that has been truncated.
static gg_status pow_bound(const gg_call *call, gg_tensor **scale) {
    const gg_tensor *y = call->out[0];
    if (gg_is_floating(y->type))
        return gg_bound_elementwise(call, scale);
    for (int64_t i = 0; i < y->count; i++) {
        double exponent = number_at(call, 1, i), power = gg_pow(number_at(call, 0, i), exponent);
        if (!gg_integer_holds(y->type, power)) {
            scale[0]->real[i] = INFINITY;
        } else if (exponent != trunc(exponent)) {
            double error = GG_BOUND_FACTOR * gg_unit_roundoff(GG_FLOAT32) * power;
            scale[0]->real[i] = trunc(power + error) - trunc(power - error);
        }
    }
    return GG_OK;
}

// An integer result jumps with a floating exponent, which moves it at the rate y log x.
static double pow_kink_distance(const gg_call *call) {
    if (gg_is_floating(call->in[0]->type) || !gg_is_floating(call->in[1]->type))
        return INFINITY;
    double nearest = DBL_MAX;
    for (int64_t i = 0; i < call->out[0]->count; i++) {
        double base = number_at(call, 0, i), power = gg_pow(base, number_at(call, 1, i));
        nearest = gg_nearer_kink(nearest, (power - gg_round_even(power)) / (power * gg_log(base)));
    }
    return nearest;
}

// Kernels have paths of their own for these exponents. Only a whole one gets a negative base.
static void pow_fuzz(gg_fuzz *f) {
    static const gg_fills integer_bases = {.integer = "default|{integers: [-1290, 1290]}"};
    gg_shape shape = gg_pick_shape(f, 0, 5),
             other = gg_pick_broadcast(f, "shape of the other", shape);
    bool is_swapped = !f->source && gg_pick_flag(f, "the last input is the widest");
    gg_dtype type =
        f->version >= 12 && gg_pick_flag(f, "mixed types")
            ? gg_pick_type(f, "type of Y",
                           GG_NUMBERS & ~(f->version < 15 ? GG_TYPE_BIT(GG_BFLOAT16) : 0))
            : f->type;
    bool is_real = gg_is_real(f->type);
    bool is_whole = !gg_is_real(type) || gg_pick_flag(f, "a whole exponent");
    const char *exponents =
        !is_whole
            ? is_real ? "default|0.5|-0.5|1.5|{normal: [0, 8]}|special" : "{uniform: [0, 3]}|0.5"
        : is_real && !(GG_TYPE_BIT(type) & GG_UNSIGNED) ? "{integers: [-3, 3]}|2|3|1|0|-1|-2|31"
                                                        : "{integers: [0, 3]}|2|3|1|0";
    const gg_fills *bases = is_real    ? is_whole ? &gg_any_values : &gg_root_values
                            : is_whole ? &integer_bases
                                       : &gg_positive_values;
    if (!is_real && is_whole && gg_pick_rare_flag(f, "a large base", 3)) {
        bases = gg_fills_of(f, "large_integers");
        exponents = "1";
    }
    gg_fuzz_input(f, "X", is_swapped ? other : shape, bases);
    gg_fuzz_typed(f, "Y", type, is_swapped ? shape : other, gg_fills_of(f, exponents));
}

const gg_op gg_op_pow = {
    .name = "Pow",
    .versions = {1, 7, 12, 13, 15},
    .types = GG_FLOATS | GG_TYPE_BIT(GG_INT32) | GG_TYPE_BIT(GG_INT64),
    .inputs = {{"X", GG_T}, {"Y", GG_ANY}},
    .attributes = {GG_LEGACY_BROADCAST},
    .flags = GG_OP_ELEMENTWISE,
    .shape = pow_shape,
    .forward = pow_forward,
    .gradient = pow_gradient,
    .bound = pow_bound,
    .kink_distance = pow_kink_distance,
    .upgrade = gg_upgrade_broadcast,
    .fuzz = pow_fuzz,
};
