// CumSum and CumProd: running totals along an axis, from either end, with or without each element's
// own share.
#include "reference/fuzz/rows.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/reduce.h"

static gg_status cumulative_shape(gg_call *call) {
    const gg_tensor *axis = call->in[1];
    GG_TRY(gg_require_scalar(call, 1));
    GG_TRY(gg_plan_axis(&call->in[0]->shape, axis->integer[0], false, GG_PLAN(call, gg_axis_plan)));
    return gg_shape_like_input(call);
}

typedef gg_element scan_step(gg_element total, gg_element x);

static inline gg_status scan(const gg_call *call, gg_element start, scan_step *step,
                             const gg_tensor *x, gg_tensor *y) {
    gg_lanes lanes = gg_along(call)->lanes;
    bool exclusive = gg_int(call, "exclusive"), reverse = gg_int(call, "reverse");
    for (int64_t lane = 0; lane < lanes.count; lane++) {
        gg_element total = start;
        for (int64_t i = 0, first = gg_lane_start(lanes, lane); i < lanes.length; i++) {
            int64_t at = first + (reverse ? lanes.length - 1 - i : i) * lanes.step;
            gg_element next = step(total, x->elements[at]);
            y->elements[at] = exclusive ? total : next;
            total = next;
        }
    }
    return GG_OK;
}

static int64_t length_of(const gg_call *call) {
    return gg_along(call)->lanes.length;
}

static gg_value *emit_scan(gg_builder *b, const gg_backward *g, const char *op_type, gg_value *x,
                           bool exclusive, bool backwards) {
    return gg_emit(b, op_type, GG_IN(x, g->x[1]),
                   GG_WITH(GG_AN_INT("exclusive", exclusive),
                           GG_AN_INT("reverse", backwards != (gg_int(g->call, "reverse") != 0))));
}

// For each element, the sum of x over the outputs that it enters.
static gg_value *downstream(gg_builder *b, const gg_backward *g, gg_value *x) {
    return emit_scan(b, g, "CumSum", x, gg_int(g->call, "exclusive"), true);
}

static void fuzz_scan(gg_fuzz *f, const gg_row_fills *fills) {
    gg_shape shape = gg_pick_shape(f, 1, 5);
    int axis = gg_pick_axis(f, "axis", shape.rank);
    gg_fuzz_input(f, "x", shape, gg_fills_for_rows(fills, shape.dim[axis]));
    gg_dtype type = gg_pick_type(f, "type of axis", GG_INDEX_TYPES);
    gg_fuzz_int(f, "axis", gg_spell_axis(f, axis, shape.rank))->type = type;
}

#define CUMULATIVE_FAMILY                                                                          \
    .types = GG_NUMBERS, .inputs = {{"x", GG_T}, {"axis", GG_INDEX | GG_SHAPING}},                 \
    .attributes = {{"exclusive", GG_INT}, {"reverse", GG_INT}}, .shape = cumulative_shape

static gg_element add_reals(gg_element total, gg_element x) {
    return (gg_element){.real = total.real + x.real};
}

static gg_element add_integers(gg_element total, gg_element x) {
    return (gg_element){.integer = (int64_t)((uint64_t)total.integer + (uint64_t)x.integer)};
}

static gg_status sum_forward(gg_call *call) {
    return scan(call, (gg_element){0}, gg_is_floating(call->in[0]->type) ? add_reals : add_integers,
                call->in[0], call->out[0]);
}

static void sum_gradient(gg_builder *b, gg_backward *g) {
    gg_set_gradient(b, g, 0, downstream(b, g, gg_widen(b, g->dy[0])));
}

static gg_element add_square(gg_element total, gg_element x) {
    return (gg_element){.real = total.real + x.real * x.real};
}

static gg_status sum_bound(const gg_call *call, gg_tensor **scale) {
    GG_TRY(gg_bound_sum(call, length_of(call), scale));
    if (!gg_is_floating(call->out[0]->type) || call->exact_sums)
        return GG_OK;
    gg_tensor *squares;
    GG_TRY(gg_tensor_create_in(call->arena, GG_FLOAT64, &scale[0]->shape, &squares));
    GG_TRY(scan(call, (gg_element){0}, add_square, call->out[0], squares));
    for (int64_t i = 0; i < squares->count; i++)
        scale[0]->real[i] = fmax(scale[0]->real[i], gg_partial_sums_error(squares->real[i]));
    return GG_OK;
}

static void sum_fuzz(gg_fuzz *f) {
    gg_fuzz_types_since(f, GG_TYPE_BIT(GG_FLOAT16), 14);
    fuzz_scan(f, &gg_term_values);
}

const gg_op gg_op_cum_sum = {
    .name = "CumSum",
    .versions = {11, 14},
    .forward = sum_forward,
    .gradient = sum_gradient,
    .bound = sum_bound,
    CUMULATIVE_FAMILY,
    .fuzz = sum_fuzz,
    .fuzz_types = GG_WIDE_NUMBERS,
};

static gg_element multiply_reals(gg_element total, gg_element x) {
    return (gg_element){.real = total.real * x.real};
}

static gg_element multiply_integers(gg_element total, gg_element x) {
    return (gg_element){.integer = (int64_t)((uint64_t)total.integer * (uint64_t)x.integer)};
}

static gg_status product_forward(gg_call *call) {
    const gg_tensor *x = call->in[0];
    return gg_is_floating(x->type)
               ? scan(call, (gg_element){.real = 1}, multiply_reals, x, call->out[0])
               : scan(call, (gg_element){.integer = 1}, multiply_integers, x, call->out[0]);
}

// dx = downstream(dy y) / x, which is 0 from the first zero factor on. That factor's own gradient
// is the same sum with a 1 in its place.
static void product_gradient(gg_builder *b, gg_backward *g) {
    gg_value *x = gg_widen(b, g->x[0]), *dy = gg_widen(b, g->dy[0]);
    gg_value *zero = gg_cast(b, gg_test(b, x, "Equal", 0), x->type);
    gg_value *zeros_before = emit_scan(b, g, "CumSum", zero, true, false);
    gg_value *first = gg_test(b, gg_sub(b, zero, zeros_before), "Greater", 0.5);
    gg_value *factors[] = {x, gg_where(b, first, zero, x)}, *sums[2];
    for (int i = 0; i < 2; i++) {
        gg_value *y = emit_scan(b, g, "CumProd", factors[i], gg_int(g->call, "exclusive"), false);
        sums[i] = downstream(b, g, gg_mul(b, dy, y));
    }
    gg_set_gradient(b, g, 0, gg_where(b, first, sums[1], gg_div(b, sums[0], gg_add(b, x, zero))));
}

// One rounding for each factor.
static gg_status product_bound(const gg_call *call, gg_tensor **scale) {
    return gg_bound_relative(call, sqrt((double)length_of(call)), scale);
}

// A factor that is not finite cannot be divided out, but a kernel may never multiply it in.
static void product_subgradients(const gg_call *call, const gg_tensor *const *dy, gg_kinks *kinks) {
    (void)dy;
    gg_lanes lanes = gg_along(call)->lanes;
    for (int64_t lane = 0; lanes.length && lane < lanes.count; lane++) {
        int64_t start = gg_lane_start(lanes, lane), end = start + lanes.length * lanes.step;
        bool is_open = false;
        for (int64_t i = start; i < end; i += lanes.step)
            is_open |= !isfinite(call->in[0]->real[i]);
        for (int64_t i = start; is_open && i < end; i += lanes.step)
            gg_nan_kink(kinks, (gg_place){0, i});
    }
}

static void product_fuzz(gg_fuzz *f) {
    fuzz_scan(f, &gg_factor_values);
}

const gg_op gg_op_cum_prod = {
    .name = "CumProd",
    .versions = {26},
    .forward = product_forward,
    .gradient = product_gradient,
    .bound = product_bound,
    .subgradients = product_subgradients,
    CUMULATIVE_FAMILY,
    .fuzz = product_fuzz,
    .fuzz_types = GG_WIDE_NUMBERS,
};
