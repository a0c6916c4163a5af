// QLinearSoftmax: Softmax of a quantised tensor, as the standard has it at the attribute `opset`.
#include "reference/kernels/fuzz_quantized.h"
#include "reference/kernels/qlinear.h"

static gg_status expand(gg_builder *b, gg_expansion *e) {
    gg_value *x = gg_dequantized(b, e, 0);
    int opset = b->opset;
    b->opset = gg_int(e->call, "opset") < 13 ? 11 : opset;
    x = gg_emit(b, "Softmax", GG_IN(x), GG_WITH(GG_AN_INT("axis", gg_int(e->call, "axis"))));
    b->opset = opset;
    return gg_requantize(b, e, x, 3);
}

// The result lies within 0 and 1, for which a quantiser takes 256 steps.
static void fuzz(gg_fuzz *f) {
    gg_qlinear_fuzz_operand(f, 0, gg_pick_filled_shape(f, 1, 4));
    gg_fuzz_float(f, "Y_scale", 1.0 / 256);
    gg_fuzz_given_zero_point(f, "Y_zero_point", f->type, GG_SCALAR_SHAPE);
}

const gg_op gg_op_microsoft_qlinear_softmax = {
    GG_QLINEAR("QLinearSoftmax", expand),
    GG_QLINEAR_UNARY(GG_OPTIONAL),
    .attributes = {{"axis", GG_INT, -1}, {"opset", GG_INT, .required = true, .tries = "13|11"}},
    .fuzz = fuzz,
};
