// QuantizeLinear and DequantizeLinear. The scale and the zero point hold one value for the whole
// tensor, one for each index of an axis, or one for each block along that axis.
#include "reference/kernels/fuzz_quantized.h"
#include "reference/kernels/pointwise.h"
#include "reference/kernels/quantize.h"

enum { SCALE = 1, ZERO_POINT = 2 };

typedef struct {
    enum { PER_TENSOR, PER_AXIS, PER_BLOCK } grain;
    int axis;
    gg_lanes lanes; // along that axis
    int64_t block, blocks;
    gg_dtype precision; // of the division
    bool saturate;
} linear_plan;

static gg_status plan_blocks(const gg_call *call, linear_plan *plan) {
    const gg_shape *x = &call->in[0]->shape, *scale = &call->in[SCALE]->shape;
    int64_t block = gg_int(call, "block_size"), length = x->dim[plan->axis];
    plan->grain = PER_BLOCK;
    plan->block = MIN(block, MAX(length, 1));
    plan->blocks = length / block + (length % block != 0);
    gg_shape needed = *x;
    needed.dim[plan->axis] = plan->blocks;
    GG_REQUIRE(gg_shape_equal(scale, &needed),
               "the scale has shape %s, but blocks of %" PRId64 " along axis %d of %s need %s",
               GG_SHAPE_TEXT(scale), block, plan->axis, GG_SHAPE_TEXT(x), GG_SHAPE_TEXT(&needed));
    return GG_OK;
}

static gg_status plan_grain(gg_call *call) {
    const gg_tensor *x = call->in[0], *scale = call->in[SCALE], *zero = call->in[ZERO_POINT];
    linear_plan *plan = GG_PLAN(call, linear_plan);
    int64_t block = gg_int(call, "block_size");
    GG_REQUIRE(block >= 0, "attribute 'block_size' is %" PRId64 ", but cannot be negative", block);
    GG_REQUIRE(!zero || gg_shape_equal(&zero->shape, &scale->shape) ||
                   (zero->count == 1 && scale->count == 1),
               "the zero point has shape %s, but the scale %s", GG_SHAPE_TEXT(&zero->shape),
               GG_SHAPE_TEXT(&scale->shape));
    if (scale->count == 1 && scale->shape.rank <= 1)
        return GG_OK;
    GG_REQUIRE(call->version >= 13, "the scale has shape %s, but version %d takes a scalar",
               GG_SHAPE_TEXT(&scale->shape), call->version);
    GG_TRY(gg_axis(gg_int(call, "axis"), x->shape.rank, &plan->axis));
    plan->lanes = gg_lanes_over(&x->shape, plan->axis, plan->axis + 1);
    if (block)
        return plan_blocks(call, plan);
    plan->grain = PER_AXIS;
    GG_REQUIRE(scale->shape.rank == 1 && scale->count == plan->lanes.length,
               "the scale has shape %s, but must be a scalar or match axis %d of %s",
               GG_SHAPE_TEXT(&scale->shape), plan->axis, GG_SHAPE_TEXT(&x->shape));
    return GG_OK;
}

// Where the scale and the zero point of element i are.
static int64_t scale_position(const linear_plan *plan, int64_t i) {
    if (plan->grain == PER_TENSOR)
        return 0;
    int64_t step = plan->lanes.step, length = plan->lanes.length, index = i / step % length;
    if (plan->grain == PER_AXIS)
        return index;
    return (i / step / length * plan->blocks + index / plan->block) * step + i % step;
}

#define LINEAR_ATTRIBUTES                                                                          \
    {"axis", GG_INT, 1, .since = 13}, {                                                            \
        "block_size", GG_INT, .since = 21                                                          \
    }

static gg_status quantize_shape(gg_call *call) {
    const gg_tensor *scale = call->in[SCALE], *zero = call->in[ZERO_POINT];
    const unsigned wide = GG_FLOATS | GG_TYPE_BIT(GG_INT32);
    GG_TRY(gg_require_type(call, 0, wide));
    GG_TRY(gg_require_type(call, SCALE, wide | GG_TYPE_BIT(GG_FLOAT8_E8M0)));
    GG_TRY(gg_require_type(call, ZERO_POINT, GG_QUANTIZED));
    GG_TRY(plan_grain(call));
    linear_plan *plan = call->plan;
    plan->saturate = !gg_has(call, "saturate") || gg_int(call, "saturate");
    GG_TRY(gg_type_attribute(call, "precision", GG_FLOATS,
                             gg_is_real(scale->type) ? scale->type : GG_FLOAT32, &plan->precision));
    gg_dtype type;
    GG_TRY(
        gg_type_attribute(call, "output_dtype", GG_QUANTIZED, zero ? zero->type : GG_UINT8, &type));
    GG_REQUIRE(!zero || zero->type == type, "'output_dtype' is %s, but the zero point is %s",
               gg_dtype_name(type), gg_dtype_name(zero->type));
    gg_set_output(call, 0, type, &call->in[0]->shape);
    return GG_OK;
}

static double scale_of(const gg_call *call, int64_t i) {
    return gg_declared_at(call->in[SCALE], scale_position(call->plan, i));
}

static gg_quantum quantum_at(const gg_call *call, int64_t i) {
    const linear_plan *plan = call->plan;
    double x = gg_round(plan->precision, gg_declared_at(call->in[0], i));
    double steps = gg_round(plan->precision, x / gg_round(plan->precision, scale_of(call, i)));
    return (gg_quantum){call->out[0]->type, plan->saturate, steps,
                        gg_declared_at(call->in[ZERO_POINT], scale_position(plan, i))};
}

static gg_status quantize_forward(gg_call *call) {
    for (int64_t i = 0; i < call->out[0]->count; i++)
        call->out[0]->elements[i] = gg_quantize(quantum_at(call, i));
    return GG_OK;
}

// A kernel may multiply by the scale's reciprocal, or divide in a wider type. Neither rounds if
// the scale is a power of two, so then a tie must go to the even side. Otherwise it may also add
// the zero point first, in float32, which moves a value that is near a tie.
static gg_status quantize_bound(const gg_call *call, gg_tensor **scale) {
    double roundings = 4 * gg_unit_roundoff(((const linear_plan *)call->plan)->precision);
    for (int64_t i = 0; i < scale[0]->count; i++) {
        gg_quantum q = quantum_at(call, i);
        double divisor = scale_of(call, i);
        bool exact = fabs(frexp(divisor, &(int){0})) == 0.5 &&
                     q.steps * divisor == gg_declared_at(call->in[0], i);
        double shifted = q.zero ? gg_unit_roundoff(GG_FLOAT32) * fabs(q.steps + q.zero) : 0;
        scale[0]->real[i] = gg_quantize_slack(q, exact ? 0 : roundings * fabs(q.steps) + shifted);
    }
    return GG_OK;
}

static double quantize_kink_distance(const gg_call *call) {
    double nearest = DBL_MAX;
    for (int64_t i = 0; i < call->in[0]->count; i++) {
        gg_quantum q = quantum_at(call, i);
        q.steps = gg_tensor_at(call->in[0], i) / scale_of(call, i);
        nearest = gg_nearer_kink(nearest, gg_quantize_distance(q) * scale_of(call, i));
    }
    return nearest;
}

// Before opset 19 the floats are float32.
static unsigned code_types(gg_fuzz *f) {
    static const struct {
        int since;
        unsigned types;
    } added[] = {{19, GG_FLOAT8S},
                 {21, GG_TYPE_BIT(GG_INT16) | GG_TYPE_BIT(GG_UINT16) | GG_TYPE_BIT(GG_INT4) |
                          GG_TYPE_BIT(GG_UINT4)},
                 {23, GG_TYPE_BIT(GG_FLOAT4_E2M1)},
                 {25, GG_TYPE_BIT(GG_INT2) | GG_TYPE_BIT(GG_UINT2)},
                 {28, GG_TYPE_BIT(GG_FLOAT6_E2M3) | GG_TYPE_BIT(GG_FLOAT6_E3M2)}};
    if (f->real == GG_FLOAT64 || (f->version < 19 && f->real != GG_FLOAT32))
        gg_fuzz_refuse(f, "this version lacks the type");
    unsigned types = GG_BYTES;
    for (int i = 0; i < GG_COUNT(added); i++)
        types |= f->version >= added[i].since ? added[i].types : 0;
    return types;
}

// Since opset 23 the scale has a type of its own. In a graph it keeps that of the other floats.
static void pick_scale_type(gg_fuzz *f, gg_fuzz_tensor *scale) {
    if (f->version < 23 || f->step || !gg_pick_rare_flag(f, "a scale of another type", 2))
        return;
    unsigned types = GG_SHORT_FLOATS | (f->version < 24 ? 0 : GG_TYPE_BIT(GG_FLOAT8_E8M0));
    scale->type = gg_pick_type(f, "type of the scale", types & ~GG_TYPE_BIT(f->real));
    if (scale->type == GG_FLOAT8_E8M0)
        scale->fill = "{choice: [0.03125, 0.5, 1, 4]}";
}

static void quantize_fuzz(gg_fuzz *f) {
    pick_scale_type(f, gg_fuzz_quantize(f, code_types(f)));
}

const gg_op gg_op_quantize_linear = {
    .name = "QuantizeLinear",
    .versions = {10, 13, 19, 21, 23, 24, 25, 28},
    .inputs = {{"x", GG_ANY}, {"y_scale", GG_ANY}, {"y_zero_point", GG_ANY | GG_OPTIONAL}},
    .attributes = {LINEAR_ATTRIBUTES,
                   {"saturate", GG_INT, 1, .since = 19},
                   {"output_dtype", GG_INT, .since = 21},
                   {"precision", GG_INT, .since = 23, .tries = "default|float32|float16"}},
    .flags = GG_OP_NO_DERIVATIVE,
    .shape = quantize_shape,
    .forward = quantize_forward,
    .bound = quantize_bound,
    .kink_distance = quantize_kink_distance,
    .fuzz = quantize_fuzz,
    .fuzz_types = GG_SHORT_FLOATS,
};

static gg_status dequantize_shape(gg_call *call) {
    gg_dtype type = call->in[SCALE]->type;
    GG_TRY(gg_require_type(call, SCALE, GG_FLOATS | GG_TYPE_BIT(GG_FLOAT8_E8M0)));
    GG_TRY(gg_type_attribute(call, "output_dtype", GG_FLOATS, type, &type));
    gg_set_output(call, 0, type, &call->in[0]->shape);
    return plan_grain(call);
}

static gg_status dequantize_forward(gg_call *call) {
    for (int64_t i = 0; i < call->out[0]->count; i++) {
        int64_t at = scale_position(call->plan, i);
        double steps = gg_tensor_at(call->in[0], i) - gg_declared_at(call->in[ZERO_POINT], at);
        call->out[0]->real[i] = steps * call->in[SCALE]->real[at];
    }
    return GG_OK;
}

// Sums the terms that share a scale, after filling a last block that is cut short with zeros.
static gg_value *sum_by_scale(gg_builder *b, const linear_plan *plan, gg_value *terms) {
    if (plan->grain == PER_TENSOR)
        return gg_sum_to(b, terms, &GG_SCALAR_SHAPE);
    if (plan->grain == PER_AXIS)
        return gg_reduce(b, "ReduceSum", terms, ~(1U << plan->axis));
    int64_t outer = gg_shape_span(&terms->shape, 0, plan->axis), inner = plan->lanes.step;
    int64_t missing = plan->blocks * plan->block - plan->lanes.length;
    terms = gg_reshape(b, terms, &GG_SHAPE(outer, plan->lanes.length, inner));
    if (missing)
        terms = gg_binary(b, "Pad", terms, GG_INT64S(b, 0, 0, 0, 0, missing, 0));
    terms = gg_reshape(b, terms, &GG_SHAPE(outer, plan->blocks, plan->block, inner));
    return gg_reduce(b, "ReduceSum", terms, 1U << 2);
}

// dscale = sum dy (x - zero). The difference is this node again with a scale of 1, in float32 and
// at its own opset, since opset 18 lacks blocks and most of the types.
static void dequantize_gradient(gg_builder *b, gg_backward *g) {
    const gg_call *call = g->call;
    const gg_value *scale = g->x[SCALE];
    int opset = b->opset;
    gg_value *ones = gg_filled(b, GG_FLOAT32, &scale->shape, 1);
    b->opset = MAX(opset, call->version);
    gg_value *steps = gg_emit(b, "DequantizeLinear", GG_IN(g->x[0], ones, g->x[ZERO_POINT]),
                              GG_WITH(gg_same(call, "axis"), gg_same(call, "block_size")));
    b->opset = opset;
    gg_value *dy = gg_widen(b, g->dy[0]), *terms = gg_mul(b, dy, gg_cast(b, steps, dy->type));
    gg_value *sums = gg_reshape(b, sum_by_scale(b, call->plan, terms), &scale->shape);
    g->dx[SCALE] = gg_cast(b, sums, scale->type);
}

// A kernel may scale x and the zero point apart, and subtract afterwards. The product has the
// precision of the output, so both factors may be rounded to a half type first.
static gg_status dequantize_bound(const gg_call *call, gg_tensor **scale) {
    const gg_tensor *y = call->out[0];
    for (int64_t i = 0; i < y->count; i++) {
        int64_t at = scale_position(call->plan, i);
        double zero = gg_declared_at(call->in[ZERO_POINT], at), factor = call->in[SCALE]->real[at];
        double steps = gg_tensor_at(call->in[0], i) - zero;
        double narrow = gg_round(y->type, steps) * gg_round(y->type, factor);
        double size = fabs(y->real[i]) + fabs(zero * factor);
        if (gg_dtype_describe(y->type)->bits == 16)
            size += gg_scale_allowing(y->type, 2 * fabs(narrow - y->real[i]));
        scale[0]->real[i] = isfinite(y->real[i]) ? size : 0;
    }
    return GG_OK;
}

static void dequantize_fuzz(gg_fuzz *f) {
    gg_fuzz_tensor *scale = gg_fuzz_dequantize(f, code_types(f) | GG_TYPE_BIT(GG_INT32));
    pick_scale_type(f, scale);
    if (scale->type != f->real)
        gg_fuzz_set(f, GG_AN_INT("output_dtype", f->real));
    gg_fuzz_omit(f, "output_dtype");
}

const gg_op gg_op_dequantize_linear = {
    .name = "DequantizeLinear",
    .versions = {10, 13, 19, 21, 23, 24, 25, 28},
    .types = GG_QUANTIZED | GG_TYPE_BIT(GG_INT32),
    .inputs = {{"x", GG_T}, {"x_scale", GG_ANY}, {"x_zero_point", GG_T | GG_OPTIONAL}},
    .attributes = {LINEAR_ATTRIBUTES, {"output_dtype", GG_INT, .since = 23}},
    .shape = dequantize_shape,
    .forward = dequantize_forward,
    .gradient = dequantize_gradient,
    .bound = dequantize_bound,
    .fuzz = dequantize_fuzz,
    .fuzz_types = GG_SHORT_FLOATS,
};
