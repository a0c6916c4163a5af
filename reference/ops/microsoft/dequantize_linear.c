// DequantizeLinear: the standard one of opset 21, which has 16 and 4 bits, without its blocks.
#include "reference/kernels/fuzz_quantized.h"
#include "reference/kernels/microsoft.h"
#include "reference/kernels/quantize.h"

static gg_status expand(gg_builder *b, gg_expansion *e) {
    int opset = b->opset;
    b->opset = MAX(opset, 21);
    e->y[0] = gg_emit(b, "DequantizeLinear", GG_IN(e->x[0], e->x[1], e->x[2]),
                      GG_WITH(gg_same(e->call, "axis")));
    b->opset = opset;
    return GG_OK;
}

static void fuzz(gg_fuzz *f) {
    gg_fuzz_dequantize(f, f->op->types);
}

const gg_op gg_op_microsoft_dequantize_linear = {
    GG_MICROSOFT("DequantizeLinear"),
    .types = GG_BYTES | GG_TYPE_BIT(GG_INT16) | GG_TYPE_BIT(GG_UINT16) | GG_TYPE_BIT(GG_INT32) |
             GG_TYPE_BIT(GG_INT4) | GG_TYPE_BIT(GG_UINT4),
    .inputs = {{"x", GG_T}, {"x_scale", GG_REAL}, {"x_zero_point", GG_T | GG_OPTIONAL}},
    .attributes = {{"axis", GG_INT, 1}},
    .expand = expand,
    .fuzz = fuzz,
    .fuzz_types = GG_SCALE_FLOATS,
};
