// Cast and CastLike. Between floats they round only if the target is narrower than the declared
// source: a float32 tensor carries float64 values here, and a Cast to float32 must keep them.
#include "reference/kernels/narrow.h"
#include "reference/kernels/pointwise.h"

typedef enum { UP, DOWN, NEAREST } direction;

typedef struct {
    gg_dtype to;
    bool rounds, saturate;
    bool loses_infinity; // until version 24, saturation made it a NaN in the FNUZ types
    direction mode;      // for float8e8m0
} cast_plan;

static bool is_narrower(gg_dtype target, gg_dtype source) {
    const gg_dtype_info *to = gg_dtype_describe(target), *from = gg_dtype_describe(source);
    return target != source &&
           (to->bits <= 8 || to->precision < from->precision || to->largest < from->largest);
}

static gg_status plan_cast(gg_call *call, gg_dtype to) {
    gg_dtype from = call->in[0]->type;
    cast_plan *plan = GG_PLAN(call, cast_plan);
    plan->to = to;
    // A rule that casts between real types only says how a backend should hold a value.
    bool nominal = call->emitted && gg_is_real(from) && gg_is_real(to);
    plan->rounds =
        gg_is_floating(to) && !nominal && (!gg_is_floating(from) || is_narrower(to, from));
    plan->saturate = !gg_has(call, "saturate") || gg_int(call, "saturate");
    plan->loses_infinity =
        call->version < 24 && gg_dtype_describe(to)->specials == GG_SPECIALS_NAN_MINUS_ZERO;
    plan->mode = gg_is(call, "round_mode", "down")      ? DOWN
                 : gg_is(call, "round_mode", "nearest") ? NEAREST
                                                        : UP;
    gg_set_output(call, 0, to, &call->in[0]->shape);
    return GG_OK;
}

static gg_status cast_shape(gg_call *call) {
    gg_dtype to;
    if (call->version < 6) {
        to = gg_dtype_parse(gg_text(call, "to"));
        GG_REQUIRE(to, "attribute 'to' is '%s', which names no numeric type", gg_text(call, "to"));
    } else {
        GG_TRY(gg_type_attribute(call, "to", GG_ALL_TYPES, GG_NO_TYPE, &to));
    }
    return plan_cast(call, to);
}

// float8e8m0 holds the powers of two from 2^-127 to 2^127, and a NaN.
static double to_power_of_two(const cast_plan *plan, double x) {
    double size = fabs(x), highest = gg_dtype_describe(plan->to)->largest, lowest = 1 / highest;
    if (!(size >= lowest && size <= highest))
        return isnan(x) || !plan->saturate ? NAN : size < lowest ? lowest : highest;
    double below = ldexp(1, ilogb(size));
    bool up = plan->mode == UP ? size > below : plan->mode == NEAREST && size >= 1.5 * below;
    return up ? 2 * below : below;
}

static double to_real(const cast_plan *plan, double x) {
    if (plan->to == GG_FLOAT8_E8M0)
        return to_power_of_two(plan, x);
    return isinf(x) && plan->loses_infinity ? NAN : gg_narrow_real(plan->to, x, plan->saturate);
}

// Element i as a double that rounds to `to` as the element itself would: the bits of a 64-bit
// integer that a double cannot hold are folded into the last one that it can.
static double source_at(const gg_tensor *x, int64_t i, gg_dtype to) {
    double number = gg_tensor_at(x, i);
    if (gg_is_floating(x->type) || to == GG_FLOAT64 || fabs(number) < 0x1p53)
        return number;
    uint64_t size = number < 0 ? 0 - (uint64_t)x->integer[i] : (uint64_t)x->integer[i];
    return copysign(ldexp((double)(size >> 11 | (size % 2048 != 0)), 11), number);
}

// ONNX's notes on the integers of under 8 bits have them round to nearest; the others truncate.
static bool is_sub_byte(gg_dtype type) {
    return gg_dtype_describe(type)->bits < 8;
}

static double to_whole(gg_dtype to, double x) {
    return is_sub_byte(to) ? gg_round_even(x) : trunc(x);
}

static gg_status cast_forward(gg_call *call) {
    const cast_plan *plan = call->plan;
    const gg_tensor *x = call->in[0];
    gg_tensor *y = call->out[0];
    bool loses_fraction = gg_is_floating(x->type) && !gg_is_floating(y->type);
    for (int64_t i = 0; i < y->count; i++)
        if (plan->rounds)
            y->real[i] = to_real(plan, source_at(x, i, y->type));
        else if (y->type == GG_BOOL)
            y->integer[i] = gg_tensor_at(x, i) != 0;
        else if (loses_fraction)
            y->integer[i] = gg_truncate(to_whole(y->type, x->real[i]));
        else
            y->elements[i] = x->elements[i];
    return GG_OK;
}

static void cast_gradient(gg_builder *b, gg_backward *g) {
    g->dx[0] = gg_cast(b, g->dy[0], g->x[0]->type);
}

static bool is_unspecified(gg_dtype to, double x) {
    if (!gg_is_floating(to))
        return to != GG_BOOL && !gg_integer_holds(to, to_whole(to, x));
    return to == GG_FLOAT8_E8M0 ? signbit(x)
                                : gg_dtype_describe(to)->specials == GG_SPECIALS_NONE && isnan(x);
}

// A kernel may reach a narrow float by way of float32, and so round twice. It may also truncate
// to every integer type, as ONNX's own implementation does.
static double valid_gap(const cast_plan *plan, double x) {
    if (!plan->rounds)
        return plan->to == GG_BOOL ? 0 : fabs(to_whole(plan->to, x) - trunc(x));
    if (plan->to == GG_FLOAT64)
        return 0;
    return fmax(fabs(to_real(plan, gg_round(GG_FLOAT32, x)) - to_real(plan, x)), 0);
}

static gg_status cast_bound(const gg_call *call, gg_tensor **scale) {
    const cast_plan *plan = call->plan;
    const gg_tensor *x = call->in[0];
    if (!plan->rounds && gg_is_floating(plan->to) == gg_is_floating(x->type)) {
        bool backend_rounds = x->type == GG_FLOAT64 && plan->to != GG_FLOAT64;
        return backend_rounds ? gg_bound_rounded(call, scale) : GG_OK;
    }
    for (int64_t i = 0; i < x->count; i++) {
        double number = source_at(x, i, plan->to);
        scale[0]->real[i] = is_unspecified(plan->to, number)
                                ? INFINITY
                                : gg_scale_allowing(plan->to, valid_gap(plan, number));
    }
    return GG_OK;
}

static double jump_distance(const cast_plan *plan, double x) {
    if (plan->to == GG_BOOL)
        return x;
    if (!gg_is_floating(plan->to) && is_sub_byte(plan->to))
        return remainder(x, 0.5);
    if (!gg_is_floating(plan->to))
        return fabs(x) < 1 ? 1 - fabs(x) : x - gg_round_even(x);
    if (plan->to == GG_FLOAT8_E8M0 && plan->mode != NEAREST)
        return x - gg_round_bits(x, 1, gg_dtype_describe(plan->to)->min_exponent);
    return gg_tie_distance(plan->to, x);
}

static double cast_kink_distance(const gg_call *call) {
    const gg_tensor *x = call->in[0];
    const cast_plan *plan = call->plan;
    if (!gg_is_floating(x->type) || (gg_is_floating(plan->to) && !plan->rounds))
        return INFINITY;
    double nearest = DBL_MAX;
    for (int64_t i = 0; i < x->count; i++)
        nearest = gg_nearer_kink(nearest, jump_distance(plan, x->real[i]));
    return nearest;
}

// Version 1 named the type in words.
static gg_status cast_upgrade(gg_builder *b, gg_expansion *e) {
    const cast_plan *plan = e->call->plan;
    e->y[0] = gg_emit(b, "Cast", GG_IN(e->x[0]),
                      GG_WITH(GG_AN_INT("to", plan->to), gg_same(e->call, "saturate"),
                              gg_same(e->call, "round_mode")));
    return GG_OK;
}

// Floats that stay in an integer type's range, whichever way they are rounded.
static const char *pick_within_range(gg_fuzz *f, gg_dtype to) {
    const gg_dtype_info *info = gg_dtype_describe(to);
    double end = ldexp(1, info->bits - info->is_signed) - 1;
    double most = floor(0.87 * fmin(end, gg_dtype_describe(f->type)->largest) * 8) / 8;
    enum { SMALL, LARGE, HALVES };
    int form = gg_pick_index(f, "values", "small|up to the type's ends|halves");
    most = form == LARGE ? most : fmin(most, 4);
    bool is_signed = info->is_signed && gg_dtype_describe(f->type)->is_signed;
    if (form == HALVES && most >= 2.5)
        return is_signed ? "{choice: [-2.5, -1.5, -0.5, 0.5, 1.5, 2.5]}"
                         : "{choice: [0.5, 1.5, 2.5]}";
    return gg_format(f->arena, "{uniform: [%g, %g]}", is_signed ? -most : 0, most);
}

static gg_dtype fuzz_source(gg_fuzz *f) {
    gg_dtype to = gg_pick_type(
        f, "to", gg_types_in_opset(f->opset) & (f->source ? GG_USUAL_TYPES : GG_ALL_TYPES));
    bool is_new = !f->source;
    gg_fuzz_tensor *x = gg_fuzz_typed(f, "input", f->type, gg_pick_shape(f, 0, 5), &gg_any_values);
    if (is_new && gg_is_floating(f->type) && GG_TYPE_BIT(to) & ~GG_BOOLEANS && !gg_is_floating(to))
        x->fill = pick_within_range(f, to);
    else if (is_new && to == GG_FLOAT8_E8M0 && x->fills)
        x->fills = gg_is_real(f->type) ? &gg_root_values : &gg_positive_values;
    if (!(GG_TYPE_BIT(to) & (GG_FLOAT8S | GG_TYPE_BIT(GG_FLOAT8_E8M0))))
        gg_fuzz_omit(f, "saturate");
    if (to != GG_FLOAT8_E8M0)
        gg_fuzz_omit(f, "round_mode");
    return to;
}

#define CAST_ATTRIBUTES                                                                            \
    {"saturate", GG_INT, 1, .since = 19}, {                                                        \
        "round_mode", GG_TEXT, .choices = "up|down|nearest", .since = 24                           \
    }
#define CAST_RULES                                                                                 \
    .types = GG_ALL_TYPES, .forward = cast_forward, .gradient = cast_gradient,                     \
    .bound = cast_bound, .kink_distance = cast_kink_distance

static void cast_fuzz(gg_fuzz *f) {
    gg_fuzz_int(f, "to", fuzz_source(f));
}

const gg_op gg_op_cast = {
    .name = "Cast",
    .versions = {1, 6, 9, 13, 19, 21, 23, 24, 25, 28},
    .inputs = {{"input", GG_T}},
    .attributes = {{"to", GG_TEXT, .required = true, .until = 6},
                   {"to", GG_INT, .required = true, .since = 6},
                   CAST_ATTRIBUTES},
    .flags = GG_OP_ELEMENTWISE,
    .shape = cast_shape,
    .upgrade = cast_upgrade,
    CAST_RULES,
    .fuzz = cast_fuzz,
    .fuzz_types = GG_ALL_TYPES,
};

static gg_status cast_like_shape(gg_call *call) {
    return plan_cast(call, call->in[1]->type);
}

static void cast_like_fuzz(gg_fuzz *f) {
    gg_dtype to = fuzz_source(f);
    if (!(GG_TYPE_BIT(to) & GG_MOVED_TYPES))
        gg_fuzz_refuse(f, "only Cast has this type");
    gg_fuzz_connect(f, "target_type", gg_fuzz_tensor_of(f, "target_type", to, GG_SHAPE(1), NULL));
}

const gg_op gg_op_cast_like = {
    .name = "CastLike",
    .versions = {15, 19, 21, 23, 24, 25},
    .inputs = {{"input", GG_T}, {"target_type", GG_ANY | GG_UNREAD}},
    .attributes = {CAST_ATTRIBUTES},
    .shape = cast_like_shape,
    CAST_RULES,
    .fuzz = cast_like_fuzz,
    .fuzz_types = GG_MOVED_TYPES,
};
