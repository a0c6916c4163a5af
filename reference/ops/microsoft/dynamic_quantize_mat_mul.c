// DynamicQuantizeMatMul: DynamicQuantizeLinear of A, and then MatMulIntegerToFloat.
#include "reference/fuzz/products.h"
#include "reference/kernels/fuzz_quantized.h"
#include "reference/kernels/microsoft.h"
#include "reference/kernels/quantize.h"

enum { A, B, B_SCALE, B_ZERO, BIAS };

static gg_status expand(gg_builder *b, gg_expansion *e) {
    gg_value *const *x = e->x, *a[3];
    GG_TRY(gg_require_row(e->call, BIAS, x[B]));
    gg_emit_many(b, "DynamicQuantizeLinear", GG_IN(x[A]), GG_PLAIN, a, 3);
    gg_value *scale = gg_mul(b, a[1], x[B_SCALE]);
    e->y[0] = gg_scaled_product(b, a[0], a[2], x[B], x[B_ZERO], scale, x[BIAS]);
    return GG_OK;
}

static void fuzz(gg_fuzz *f) {
    gg_fuzz_product p = gg_pick_layer(f);
    gg_fuzz_limit_depth(f, p.depth);
    gg_fuzz_input(f, "A", p.a, &gg_spanned_values);
    gg_fuzz_columns(f, (const char *[]){"B", "b_scale", "b_zero_point"}, f->type, p.b, p.columns);
    if (gg_fuzz_wants(f, "bias"))
        gg_fuzz_input(f, "bias", GG_SHAPE(p.columns), &gg_moderate_values);
}

const gg_op gg_op_microsoft_dynamic_quantize_mat_mul = {
    GG_MICROSOFT("DynamicQuantizeMatMul"),
    .types = GG_BYTES,
    .inputs = {{"A", GG_SINGLE},
               {"B", GG_T},
               {"b_scale", GG_SINGLE},
               {"b_zero_point", GG_T | GG_OPTIONAL},
               {"bias", GG_SINGLE | GG_OPTIONAL}},
    .flags = GG_OP_NO_DERIVATIVE,
    .expand = expand,
    .fuzz = fuzz,
};
