// Clip: y = min(high, max(x, low)), so `high` wins if the limits cross. A NaN stays a NaN.
// The limits were attributes before opset 11.
#include "reference/kernels/pointwise.h"

enum { LOW = 1, HIGH = 2 };
static const char *const limit_names[] = {[LOW] = "min", [HIGH] = "max"};

static gg_status clip_shape(gg_call *call) {
    GG_REQUIRE(call->version >= 11 || gg_is_floating(call->in[0]->type),
               "version %d cannot take %s", call->version, gg_dtype_name(call->in[0]->type));
    for (int k = LOW; k <= HIGH; k++)
        GG_TRY(gg_require_scalar(call, k));
    return gg_shape_like_input(call);
}

static bool has_limit(const gg_call *call, int k) {
    return call->in[k] || gg_has(call, limit_names[k]);
}

// One that is left out is infinite; only floats may use that.
static gg_element limit_of(const gg_call *call, int k) {
    if (!has_limit(call, k))
        return (gg_element){.real = k == LOW ? -INFINITY : INFINITY};
    return call->in[k] ? call->in[k]->elements[0]
                       : (gg_element){.real = gg_float(call, limit_names[k])};
}

static gg_status clip_forward(gg_call *call) {
    gg_tensor *y = call->out[0];
    memcpy(y->elements, call->in[0]->elements, (size_t)y->count * sizeof(gg_element));
    for (int k = LOW; k <= HIGH; k++) {
        gg_element limit = limit_of(call, k);
        for (int64_t i = 0, count = has_limit(call, k) ? y->count : 0; i < count; i++)
            if (gg_order(y->type, y->elements[i], limit) == (k == LOW ? GG_LESS : GG_GREATER))
                y->elements[i] = limit;
    }
    return GG_OK;
}

static gg_value *limit_value(gg_builder *b, const gg_backward *g, int k) {
    if (g->x[k])
        return gg_reshape(b, g->x[k], &GG_SCALAR_SHAPE);
    return has_limit(g->call, k) ? gg_like(b, g->x[0], limit_of(g->call, k).real) : NULL;
}

// dy where the comparison holds; all of it if an operand is left out.
static gg_value *passed_if(gg_builder *b, gg_value *dy, gg_value *x, const char *op_type,
                           gg_value *y) {
    return x && y ? gg_only_where(b, gg_binary(b, op_type, x, y), dy) : dy;
}

// x takes dy from low to high, both included. Low takes it below low, if low < high. High takes
// it above high, and everywhere if high < low.
static void clip_gradient(gg_builder *b, gg_backward *g) {
    gg_value *x = g->x[0], *dy = g->dy[0];
    gg_value *low = limit_value(b, g, LOW), *high = limit_value(b, g, HIGH);
    if (g->wants[0])
        g->dx[0] = passed_if(b, passed_if(b, dy, x, "GreaterOrEqual", low), x, "LessOrEqual", high);
    if (g->wants[LOW]) {
        gg_value *total = gg_sum_to(b, passed_if(b, dy, x, "Less", low), &GG_SCALAR_SHAPE);
        g->dx[LOW] = gg_reshape(b, passed_if(b, total, low, "Less", high), &g->x[LOW]->shape);
    }
    if (g->wants[HIGH]) {
        gg_value *over = gg_binary(b, "Greater", x, high);
        over = low ? gg_binary(b, "Or", over, gg_binary(b, "Greater", low, high)) : over;
        gg_value *total = gg_sum_to(b, gg_only_where(b, over, dy), &GG_SCALAR_SHAPE);
        g->dx[HIGH] = gg_reshape(b, total, &g->x[HIGH]->shape);
    }
}

// Those of x and the limits that equal the result may share dy, with a limit that is an attribute
// too. Where x is below two equal limits, the rule gives dy to neither, and either may have it.
static void clip_subgradients(const gg_call *call, const gg_tensor *const *dy, gg_kinks *kinks) {
    double low = limit_of(call, LOW).real, high = limit_of(call, HIGH).real;
    for (int64_t i = 0; i < call->in[0]->count; i++) {
        double x = call->in[0]->real[i], y = call->out[0]->real[i], cotangent = dy[0]->real[i];
        gg_place places[3];
        int count = 0;
        for (int k = 0; k <= HIGH; k++) {
            gg_place place = {k, k ? 0 : i};
            if (!call->in[k])
                continue;
            if (isnan(x) || isnan(low) || isnan(high))
                gg_nan_kink(kinks, place);
            else if (k && x < low && low == high)
                gg_kink(kinks, place, cotangent, 0, 0, 1);
            else if (low <= high && call->in[k]->real[place.position] == y &&
                     (k != LOW || x <= low))
                places[count++] = place;
        }
        gg_tie(kinks, places, count, cotangent, GG_TO_THE_FIRST);
        if (count == 1 && (x == low || x == high))
            gg_kink(kinks, places[0], cotangent, 1, 0, 1);
    }
}

// By the letter, a limit that is left out is the largest finite number (of float32, before opset
// 11). Most kernels take it to be no limit, so beyond it the result is left open.
static gg_status clip_bound(const gg_call *call, gg_tensor **scale) {
    const gg_tensor *y = call->out[0];
    double largest = call->version < 11 ? FLT_MAX : DBL_MAX;
    for (int64_t i = 0; gg_is_floating(y->type) && i < y->count; i++)
        if (fabs(y->real[i]) > largest && !has_limit(call, y->real[i] < 0 ? LOW : HIGH))
            scale[0]->real[i] = INFINITY;
    return GG_OK;
}

// Only version 13 says what limits that cross do.
static void clip_fuzz(gg_fuzz *f) {
    bool is_real = gg_is_real(f->type), is_unsigned = GG_TYPE_BIT(f->type) & GG_UNSIGNED;
    const char *limits[] = {[LOW] = is_real       ? "-1|0|{uniform: [-2, 0]}|-1000"
                                    : is_unsigned ? "1|0"
                                                  : "-2|1|-128",
                            [HIGH] = is_real ? "1|6|0|{uniform: [0, 2]}|1000" : "3|1|127"};
    gg_fuzz_input(f, "input", gg_pick_shape(f, 0, 5), &gg_any_values);
    bool crosses = f->version >= 13 && gg_pick_rare_flag(f, "crossed limits", 3);
    for (int k = LOW; k <= HIGH && f->version >= 11; k++) {
        const char *fills = limits[crosses ? LOW + HIGH - k : k];
        if (is_real && !crosses)
            fills = gg_format(f->arena, "%s|%s.inf", fills, k == LOW ? "-" : "");
        if (gg_fuzz_wants(f, limit_names[k]))
            gg_fuzz_input(f, limit_names[k], GG_SCALAR_SHAPE, gg_fills_of(f, fills));
    }
}

const gg_op gg_op_clip = {
    .name = "Clip",
    .versions = {1, 6, 11, 12, 13},
    .types = GG_NUMBERS,
    .inputs = {{"input", GG_T},
               {"min", GG_T | GG_OPTIONAL, .since = 11},
               {"max", GG_T | GG_OPTIONAL, .since = 11}},
    .attributes = {{"min", GG_FLOAT, -FLT_MAX, .until = 11, .tries = "default|-1|0|-0.3"},
                   {"max", GG_FLOAT, FLT_MAX, .until = 11, .tries = "default|1|6|0|0.3"}},
    .flags = GG_OP_ELEMENTWISE,
    .shape = clip_shape,
    .forward = clip_forward,
    .gradient = clip_gradient,
    .bound = clip_bound,
    .subgradients = clip_subgradients,
    .fuzz = clip_fuzz,
};
