// EyeLike: a matrix of the input's shape, with ones on diagonal k.
#include "reference/kernels/fuzz_places.h"
#include "reference/kernels/kit.h"

static gg_status eye_like_shape(gg_call *call) {
    const gg_tensor *x = call->in[0];
    GG_REQUIRE(x->shape.rank == 2, "the input has shape %s, but must be a matrix",
               GG_SHAPE_TEXT(&x->shape));
    int64_t type = gg_has(call, "dtype") ? gg_int(call, "dtype") : x->type;
    GG_REQUIRE(gg_dtype_supported(type), "dtype is %" PRId64 ", which is not a numeric type", type);
    gg_set_output(call, 0, (gg_dtype)type, &x->shape);
    return GG_OK;
}

static gg_status eye_like_forward(gg_call *call) {
    gg_tensor *y = call->out[0];
    gg_element one = gg_is_floating(y->type) ? (gg_element){.real = 1} : (gg_element){.integer = 1};
    int64_t k = gg_int(call, "k"), columns = y->shape.dim[1];
    for (int64_t row = 0; row < y->shape.dim[0]; row++)
        if (k >= -row && k < columns - row)
            y->elements[row * columns + row + k] = one;
    return GG_OK;
}

static void eye_like_fuzz(gg_fuzz *f) {
    gg_shape shape = gg_pick_shape(f, 2, 2);
    gg_fuzz_input(f, "input", shape, NULL);
    gg_fuzz_int(f, "k", gg_pick_diagonal(f, &shape));
    if (gg_fuzz_wants(f, "dtype"))
        gg_fuzz_int(f, "dtype",
                    gg_pick_type(f, "to", GG_USUAL_TYPES & gg_types_in_opset(f->opset)));
}

const gg_op gg_op_eye_like = {
    .name = "EyeLike",
    .versions = {9, 22},
    .types = GG_NUMBERS | GG_BOOLEANS,
    .inputs = {{"input", GG_T | GG_UNREAD}},
    .attributes = {{"dtype", GG_INT, .no_default = true}, {"k", GG_INT}},
    .shape = eye_like_shape,
    .forward = eye_like_forward,
    .bound = gg_bound_exact,
    .fuzz = eye_like_fuzz,
};
