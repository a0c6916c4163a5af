// MatMulIntegerToFloat: Y = a_scale b_scale MatMulInteger(A, B) + bias.
#include "reference/fuzz/products.h"
#include "reference/kernels/fuzz_quantized.h"
#include "reference/kernels/microsoft.h"
#include "reference/kernels/quantize.h"

enum { A, B, A_SCALE, B_SCALE, A_ZERO, B_ZERO, BIAS };

static gg_status expand(gg_builder *b, gg_expansion *e) {
    gg_value *const *x = e->x;
    GG_TRY(gg_require_row(e->call, BIAS, x[B]));
    if (x[A_ZERO] && gg_shape_count(&x[A_ZERO]->shape) != 1)
        return GG_FAIL(GG_UNSUPPORTED, "the reference implements only a single 'a_zero_point'");
    gg_value *scale = gg_mul(b, x[A_SCALE], x[B_SCALE]);
    e->y[0] = gg_scaled_product(b, x[A], x[A_ZERO], x[B], x[B_ZERO], scale, x[BIAS]);
    return GG_OK;
}

static void fuzz(gg_fuzz *f) {
    gg_fuzz_product p = gg_pick_layer(f);
    gg_dtype type = gg_pick_type(f, "type of A", GG_BYTES);
    gg_fuzz_limit_depth(f, p.depth);
    gg_fuzz_codes(f, "A", type, p.a);
    gg_fuzz_input(f, "a_scale", GG_SCALAR_SHAPE, &gg_scale_values);
    gg_fuzz_zero_point(f, "a_zero_point", type, GG_SCALAR_SHAPE);
    gg_fuzz_columns(f, (const char *[]){"B", "b_scale", "b_zero_point"},
                    gg_pick_type(f, "type of B", GG_BYTES), p.b, p.columns);
    if (gg_fuzz_wants(f, "bias"))
        gg_fuzz_input(f, "bias", GG_SHAPE(p.columns), &gg_moderate_values);
}

const gg_op gg_op_microsoft_mat_mul_integer_to_float = {
    GG_MICROSOFT("MatMulIntegerToFloat"),
    .types = GG_BYTES,
    .inputs = {{"A", GG_T},
               {"B", GG_INDEX},
               {"a_scale", GG_REAL},
               {"b_scale", GG_REAL},
               {"a_zero_point", GG_T | GG_OPTIONAL},
               {"b_zero_point", GG_INDEX | GG_OPTIONAL},
               {"bias", GG_REAL | GG_OPTIONAL}},
    .flags = GG_OP_NO_DERIVATIVE,
    .expand = expand,
    .fuzz = fuzz,
    .fuzz_types = GG_SCALE_FLOATS,
};
