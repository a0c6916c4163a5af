// QLinearConcat: Concat of quantised tensors, each of which is followed by its scale and zero
// point.
#include "reference/kernels/fuzz_quantized.h"
#include "reference/kernels/qlinear.h"

enum { Y_SCALE, Y_ZERO, FIRST };

static gg_status expand(gg_builder *b, gg_expansion *e) {
    int count = (e->call->input_count - FIRST) / 3;
    GG_REQUIRE(FIRST + 3 * count == e->call->input_count,
               "each tensor must be followed by its scale and its zero point");
    gg_value **parts = GG_NEW(b->arena, gg_value *, count);
    for (int i = 0; i < count; i++) {
        GG_TRY(gg_require_type(e->call, FIRST + 3 * i, GG_TYPE_BIT(e->x[Y_ZERO]->type)));
        parts[i] = gg_dequantized(b, e, FIRST + 3 * i);
    }
    gg_value *y =
        gg_emit(b, "Concat", (gg_values){parts, count}, GG_WITH(gg_same(e->call, "axis")));
    return gg_requantize(b, e, y, Y_SCALE);
}

// A kernel only copies a part that is quantised as the result is.
static void fuzz(gg_fuzz *f) {
    gg_shape shape = gg_pick_filled_shape(f, 1, 4);
    int axis = gg_fuzz_axis(f, shape.rank);
    gg_qlinear_fuzz_scale(f, Y_SCALE);
    for (int64_t i = 0, count = gg_pick_int(f, "inputs", "2|1|3|5"); i < count; i++) {
        gg_fuzz_codes(f, "inputs", f->type, shape);
        if (i == 0 && gg_pick_flag(f, "the first part quantised as the result")) {
            gg_fuzz_connect(f, "inputs", f->inputs.items[Y_SCALE]);
            gg_fuzz_connect(f, "inputs", f->inputs.items[Y_ZERO]);
        } else {
            gg_fuzz_connect(
                f, "inputs",
                gg_fuzz_tensor_of(f, "scale", GG_FLOAT32, GG_SCALAR_SHAPE, &gg_scale_values));
            gg_fuzz_codes(f, "inputs", f->type, GG_SCALAR_SHAPE);
        }
        shape.dim[axis] = gg_pick_count(f, "length of the later parts");
    }
}

const gg_op gg_op_microsoft_qlinear_concat = {
    GG_QLINEAR("QLinearConcat", expand),
    .inputs = {{"Y_scale", GG_SINGLE}, {"Y_zero_point", GG_T}, {"inputs", GG_ANY | GG_VARIADIC}},
    .attributes = {{"axis", GG_INT, .required = true}},
    .fuzz = fuzz,
};
