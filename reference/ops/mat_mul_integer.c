// MatMulInteger, (A - a_zero)(B - b_zero) in int32, and QLinearMatMul, which scales both factors
// and quantises their product. A zero point or a scale holds one value, or one for each row of A
// or column of B. MatMul multiplies in float64, where such sums of integers are exact.
#include "reference/fuzz/products.h"
#include "reference/kernels/fuzz_quantized.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/quantize.h"
#include "reference/program/execute.h"

typedef struct {
    const gg_tensor *levels, *zero, *scale; // the last two may be NULL
} factor;

// The shape under which a zero point or scale broadcasts to factor k.
static gg_shape spread_shape(const gg_tensor *parameter, int k) {
    if (parameter->count == 1)
        return GG_SCALAR_SHAPE;
    return k == 0 && parameter->shape.rank == 1 ? GG_SHAPE(parameter->count, 1) : parameter->shape;
}

static gg_status check_parameter(const gg_tensor *parameter, const gg_tensor *levels, int k) {
    if (!parameter)
        return GG_OK;
    gg_shape own = spread_shape(parameter, k), most = levels->shape;
    if (most.rank)
        most.dim[MAX(most.rank - 1 - k, 0)] = 1;
    GG_REQUIRE(gg_shape_broadcasts_to(&own, &most),
               "a zero point or scale has shape %s, but needs one value, or one for each %s of %s",
               GG_SHAPE_TEXT(&parameter->shape), k ? "column" : "row",
               GG_SHAPE_TEXT(&levels->shape));
    return GG_OK;
}

static gg_call matmul_call(const gg_call *call) {
    gg_call product = {.node = call->node,
                       .op = gg_op_named("", "MatMul"),
                       .version = 13,
                       .input_count = 2,
                       .output_count = 1};
    gg_call_allocate(&product, call->arena);
    return product;
}

static gg_status plan_product(gg_call *call, const factor factors[2], gg_dtype type) {
    gg_call product = matmul_call(call);
    for (int k = 0; k < 2; k++) {
        const factor *f = &factors[k];
        GG_REQUIRE(!f->zero || f->zero->type == f->levels->type,
                   "a zero point is %s, but its matrix is %s", gg_dtype_name(f->zero->type),
                   gg_dtype_name(f->levels->type));
        GG_TRY(check_parameter(f->zero, f->levels, k));
        GG_TRY(check_parameter(f->scale, f->levels, k));
        product.in[k] = f->levels;
    }
    GG_TRY(gg_call_shape(&product));
    gg_set_output(call, 0, type, &product.out[0]->shape);
    call->plan = gg_arena_copy(call->arena, factors, 2, sizeof *factors);
    return GG_OK;
}

// (levels - zero) scale
static gg_status dequantize(gg_arena *arena, const factor *f, int k, gg_tensor **values) {
    GG_TRY(gg_tensor_create_in(arena, GG_FLOAT64, &f->levels->shape, values));
    gg_shape zero = f->zero ? spread_shape(f->zero, k) : GG_SCALAR_SHAPE;
    gg_shape scale = f->scale ? spread_shape(f->scale, k) : GG_SCALAR_SHAPE;
    gg_walk w = gg_walk_over(&f->levels->shape);
    gg_walk_broadcast(&w, &zero);
    gg_walk_broadcast(&w, &scale);
    while (gg_walk_next(&w))
        for (int64_t i = 0; i < w.length; i++)
            (*values)->real[w.position + i] =
                (gg_tensor_at(f->levels, w.position + i) -
                 gg_declared_at(f->zero, w.offset[0] + i * w.step[0])) *
                (f->scale ? gg_declared_at(f->scale, w.offset[1] + i * w.step[1]) : 1);
    return GG_OK;
}

static gg_status multiply(const gg_call *call, bool magnitudes, const double **result) {
    const factor *factors = call->plan;
    gg_call product = matmul_call(call), done;
    for (int k = 0; k < 2; k++) {
        gg_tensor *values;
        GG_TRY(dequantize(call->arena, &factors[k], k, &values));
        product.in[k] = values;
        if (magnitudes)
            GG_TRY(gg_magnitudes(call->arena, values, &product.in[k]));
    }
    GG_TRY(gg_reevaluate(&product, product.in, &done));
    *result = done.out[0]->real;
    return GG_OK;
}

static gg_status integer_shape(gg_call *call) {
    const gg_tensor **in = call->in;
    GG_TRY(gg_require_type(call, 1, GG_BYTES));
    return plan_product(call, (factor[]){{in[0], in[2], NULL}, {in[1], in[3], NULL}}, GG_INT32);
}

static gg_status integer_forward(gg_call *call) {
    const double *product;
    GG_TRY(multiply(call, false, &product));
    for (int64_t i = 0; i < call->out[0]->count; i++)
        call->out[0]->integer[i] = gg_truncate(product[i]);
    return GG_OK;
}

// That of what factor k has for each row or column, or for all. Few kernels take rows.
static gg_shape pick_grain(gg_fuzz *f, gg_shape shape, int k) {
    const char *name = k ? "quantised by column" : "quantised by row";
    if (shape.rank < 2 || !gg_pick_rare_flag(f, name, k ? 1 : 4))
        return GG_SCALAR_SHAPE;
    if (shape.rank == 2)
        return GG_SHAPE(shape.dim[k]);
    shape.dim[shape.rank - 1 - k] = 1;
    return shape;
}

static void integer_fuzz(gg_fuzz *f) {
    gg_fuzz_product p = gg_pick_product(f, true);
    gg_dtype type = gg_pick_type(f, "type of B", GG_BYTES);
    gg_fuzz_limit_depth(f, p.depth);
    gg_fuzz_codes(f, "A", f->type, p.a);
    gg_fuzz_codes(f, "B", type, p.b);
    gg_fuzz_zero_point(f, "a_zero_point", f->type, pick_grain(f, p.a, 0));
    gg_fuzz_zero_point(f, "b_zero_point", type, pick_grain(f, p.b, 1));
}

const gg_op gg_op_mat_mul_integer = {
    .name = "MatMulInteger",
    .versions = {10},
    .types = GG_BYTES,
    .inputs = {{"A", GG_T},
               {"B", GG_INDEX},
               {"a_zero_point", GG_T | GG_OPTIONAL},
               {"b_zero_point", GG_INDEX | GG_OPTIONAL}},
    .shape = integer_shape,
    .forward = integer_forward,
    .bound = gg_bound_exact,
    .fuzz = integer_fuzz,
};

enum { A, A_SCALE, A_ZERO, B, B_SCALE, B_ZERO, Y_SCALE, Y_ZERO };

static gg_status linear_shape(gg_call *call) {
    const gg_tensor **in = call->in;
    const int quantized[] = {A, B, Y_ZERO};
    for (int i = 0; i < GG_COUNT(quantized); i++)
        GG_TRY(gg_require_type(call, quantized[i], GG_BYTES | GG_FLOAT8S));
    GG_TRY(gg_require_scalar(call, Y_SCALE));
    GG_TRY(gg_require_scalar(call, Y_ZERO));
    const factor factors[] = {{in[A], in[A_ZERO], in[A_SCALE]}, {in[B], in[B_ZERO], in[B_SCALE]}};
    return plan_product(call, factors, in[Y_ZERO]->type);
}

static gg_quantum quantum_of(const gg_call *call, double product) {
    return (gg_quantum){call->in[Y_ZERO]->type, true,
                        product / gg_declared_at(call->in[Y_SCALE], 0),
                        gg_declared_at(call->in[Y_ZERO], 0)};
}

static gg_status linear_forward(gg_call *call) {
    const double *product;
    GG_TRY(multiply(call, false, &product));
    for (int64_t i = 0; i < call->out[0]->count; i++)
        call->out[0]->elements[i] = gg_quantize(quantum_of(call, product[i]));
    return GG_OK;
}

// A kernel combines the scales in their own type, and may sum the terms and the zero point in
// float32.
static gg_status linear_bound(const gg_call *call, gg_tensor **scale) {
    const double *product, *sizes;
    GG_TRY(multiply(call, false, &product));
    GG_TRY(multiply(call, true, &sizes));
    double of_scales = 4 * gg_unit_roundoff(call->in[Y_SCALE]->type);
    double of_sums = 4 * gg_unit_roundoff(GG_FLOAT32);
    for (int64_t i = 0; i < scale[0]->count; i++) {
        gg_quantum q = quantum_of(call, product[i]);
        double terms = fabs(quantum_of(call, sizes[i]).steps) + fabs(q.zero);
        scale[0]->real[i] = gg_quantize_slack(q, of_scales * fabs(q.steps) + of_sums * terms);
    }
    return GG_OK;
}

// Its floating inputs are the scales, and the smallest of them reaches a tie first.
static double linear_kink_distance(const gg_call *call) {
    const double *product;
    if (multiply(call, false, &product) != GG_OK)
        return DBL_MAX;
    double smallest = INFINITY, nearest = DBL_MAX;
    const int scales[] = {A_SCALE, B_SCALE, Y_SCALE};
    for (int k = 0; k < GG_COUNT(scales); k++)
        for (int64_t i = 0; i < call->in[scales[k]]->count; i++)
            smallest = fmin(smallest, fabs(call->in[scales[k]]->real[i]));
    for (int64_t i = 0; i < call->out[0]->count; i++) {
        gg_quantum q = quantum_of(call, product[i]);
        nearest = gg_nearer_kink(nearest, smallest * gg_quantize_distance(q) / q.steps);
    }
    return nearest;
}

static void linear_fuzz(gg_fuzz *f) {
    if (f->version < 21 && f->type != GG_FLOAT32)
        gg_fuzz_refuse(f, "this version lacks the type");
    gg_fuzz_product p = gg_pick_product(f, true);
    bool is_floating = f->version >= 21 && gg_pick_rare_flag(f, "float8", 2);
    unsigned allowed = is_floating ? GG_FLOAT8S : GG_BYTES;
    gg_dtype types[2];
    for (int k = 0; k < 2; k++) {
        const gg_formal *formals = &f->op->inputs[k ? B : A];
        gg_shape shape = k ? p.b : p.a, grain = pick_grain(f, shape, k);
        types[k] = gg_pick_type(f, k ? "type of b" : "type of a", allowed);
        gg_fuzz_codes(f, formals[A].name, types[k], shape);
        gg_fuzz_input(f, formals[A_SCALE].name, grain, &gg_scale_values);
        gg_fuzz_zero_point(f, formals[A_ZERO].name, types[k], grain);
    }
    gg_fuzz_limit_depth(f, p.depth);
    gg_fuzz_scale_of_sums(f, "y_scale", p.depth);
    gg_fuzz_zero_point(f, "y_zero_point", gg_pick_result_type(f, types[0], allowed),
                       GG_SCALAR_SHAPE);
}

const gg_op gg_op_qlinear_mat_mul = {
    .name = "QLinearMatMul",
    .versions = {10, 21},
    .types = GG_FLOATS,
    .inputs = {{"a", GG_ANY},
               {"a_scale", GG_T},
               {"a_zero_point", GG_ANY},
               {"b", GG_ANY},
               {"b_scale", GG_T},
               {"b_zero_point", GG_ANY},
               {"y_scale", GG_T},
               {"y_zero_point", GG_ANY}},
    .flags = GG_OP_NO_DERIVATIVE,
    .shape = linear_shape,
    .forward = linear_forward,
    .bound = linear_bound,
    .kink_distance = linear_kink_distance,
    .fuzz = linear_fuzz,
    .fuzz_types = GG_SHORT_FLOATS,
};
