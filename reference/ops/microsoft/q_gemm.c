// QGemm: alpha a_scale b_scale ((A - a_zero)(B - b_zero) + C), quantised if there is a y_scale.
// B's scale and zero point may hold a value for each column.
#include "reference/fuzz/products.h"
#include "reference/kernels/fuzz_quantized.h"
#include "reference/kernels/qlinear.h"

enum { A, A_SCALE, A_ZERO, B, B_SCALE, B_ZERO, C, Y_SCALE, Y_ZERO };

static gg_status check(const gg_expansion *e) {
    GG_TRY(gg_require_rank(e->call, A, 2));
    GG_TRY(gg_require_rank(e->call, B, 2));
    GG_TRY(gg_require_scalar(e->call, A_SCALE));
    GG_TRY(gg_require_scalar(e->call, A_ZERO));
    GG_TRY(gg_require_type(e->call, C, GG_TYPE_BIT(GG_INT32)));
    GG_TRY(gg_require_type(e->call, Y_ZERO, GG_BYTES));
    GG_REQUIRE(!e->x[Y_SCALE] == !e->x[Y_ZERO], "'y_scale' and 'y_zero_point' go together");
    return GG_OK;
}

static gg_status expand(gg_builder *b, gg_expansion *e) {
    gg_value *const *x = e->x;
    GG_TRY(check(e));
    gg_value *left = gg_int(e->call, "transA") ? gg_swap_axes(b, x[A], 0, 1) : x[A];
    gg_value *right = gg_int(e->call, "transB") ? gg_swap_axes(b, x[B], 0, 1) : x[B];
    gg_value *sums =
        gg_emit(b, "MatMulInteger", GG_IN(left, right, x[A_ZERO], x[B_ZERO]), GG_PLAIN);
    GG_TRY(b->status);
    if (gg_shape_count(&x[B_SCALE]->shape) != 1)
        GG_TRY(gg_require_row(e->call, B_SCALE, sums));
    GG_REQUIRE(!x[C] || gg_shape_broadcasts_to(&x[C]->shape, &sums->shape),
               "'C' has shape %s, which does not broadcast to %s", GG_SHAPE_TEXT(&x[C]->shape),
               GG_SHAPE_TEXT(&sums->shape));
    gg_value *scale = gg_scale(b, gg_mul(b, x[A_SCALE], x[B_SCALE]), gg_float(e->call, "alpha"));
    e->y[0] = gg_mul(b, gg_cast(b, gg_add(b, sums, x[C]), scale->type), scale);
    return x[Y_SCALE] ? gg_requantize(b, e, e->y[0], Y_SCALE) : GG_OK;
}

static void fuzz(gg_fuzz *f) {
    gg_fuzz_product p = gg_pick_gemm(f);
    gg_fuzz_limit_depth(f, p.depth);
    gg_qlinear_fuzz_operand(f, A, p.a);
    gg_fuzz_columns(f, (const char *[]){"B", "b_scale", "b_zero_point"},
                    gg_pick_type(f, "type of B", GG_BYTES), p.b, p.columns);
    if (gg_fuzz_wants(f, "C"))
        gg_fuzz_integer_bias(f, "C", gg_pick_broadcast(f, "shape of C", p.y));
    if (!gg_fuzz_wants(f, "y_scale"))
        return;
    gg_fuzz_scale_of_sums(f, "y_scale", p.depth);
    gg_fuzz_given_zero_point(f, "y_zero_point", f->type, GG_SCALAR_SHAPE);
}

const gg_op gg_op_microsoft_q_gemm = {
    GG_QLINEAR("QGemm", expand),
    .inputs = {{"A", GG_T},
               {"a_scale", GG_SINGLE},
               {"a_zero_point", GG_T},
               {"B", GG_INDEX},
               {"b_scale", GG_SINGLE},
               {"b_zero_point", GG_INDEX},
               {"C", GG_INDEX | GG_OPTIONAL},
               {"y_scale", GG_SINGLE | GG_OPTIONAL},
               {"y_zero_point", GG_INDEX | GG_OPTIONAL}},
    .attributes = {{"alpha", GG_FLOAT, 1}, {"transA", GG_INT}, {"transB", GG_INT}},
    .fuzz = fuzz,
};
