// BitCast: the same bits, read as another type of the same width. A tensor here keeps no payload
// or sign of a NaN, so the bits of one are left open.
#include "core/tensor/codec.h"
#include "reference/kernels/narrow.h"
#include "reference/kernels/pointwise.h"

static gg_status bit_cast_shape(gg_call *call) {
    gg_dtype from = call->in[0]->type, to;
    GG_TRY(gg_type_attribute(call, "to", GG_ALL_TYPES, GG_NO_TYPE, &to));
    GG_REQUIRE(gg_dtype_describe(from)->bits == gg_dtype_describe(to)->bits,
               "%s and %s differ in width", gg_dtype_name(from), gg_dtype_name(to));
    gg_set_output(call, 0, to, &call->in[0]->shape);
    return GG_OK;
}

static gg_status bit_cast_forward(gg_call *call) {
    const gg_tensor *x = call->in[0];
    gg_tensor *y = call->out[0];
    for (int64_t i = 0; i < x->count; i++) {
        uint64_t bits = gg_encode(x->type, x->elements[i]);
        y->elements[i] = gg_decode(y->type, y->type == GG_BOOL ? bits != 0 : bits);
    }
    return GG_OK;
}

// The bits of a float change wherever its rounding does.
static double bit_cast_kink_distance(const gg_call *call) {
    const gg_tensor *x = call->in[0];
    if (!gg_is_floating(x->type))
        return INFINITY;
    double nearest = DBL_MAX;
    for (int64_t i = 0; i < x->count; i++)
        nearest = gg_nearer_kink(nearest, gg_tie_distance(x->type, x->real[i]));
    return nearest;
}

// Most bytes are no bool.
static void bit_cast_fuzz(gg_fuzz *f) {
    unsigned targets = GG_TYPE_BIT(f->type);
    for (gg_dtype type = GG_FLOAT32; type < GG_DTYPE_COUNT; type++)
        if (gg_dtype_supported(type) && type != GG_BOOL &&
            gg_dtype_describe(type)->bits == gg_dtype_describe(f->type)->bits)
            targets |= GG_TYPE_BIT(type);
    gg_fuzz_any_tensor(f);
    gg_fuzz_int(f, "to", gg_pick_type(f, "to", targets));
}

const gg_op gg_op_bit_cast = {
    .name = "BitCast",
    .versions = {26},
    .inputs = {{"input", GG_ANY}},
    .attributes = {{"to", GG_INT, .required = true}},
    .flags = GG_OP_ELEMENTWISE | GG_OP_NO_DERIVATIVE,
    .shape = bit_cast_shape,
    .forward = bit_cast_forward,
    .bound = gg_bound_nan_open,
    .kink_distance = bit_cast_kink_distance,
    .fuzz = bit_cast_fuzz,
    .fuzz_types = GG_MOVED_TYPES,
};
