// BitShift, with broadcasting. A shift that is negative, or by the type's width or more, moves
// every bit out. Before version 28 the specification is silent on that, so it is left open.
#include "reference/kernels/pointwise.h"

static uint64_t shift_left(uint64_t x, uint64_t places) {
    return places < 64 ? x << places : 0;
}

static uint64_t shift_right(uint64_t x, uint64_t places) {
    return places < 64 ? x >> places : 0;
}

static uint64_t shift_right_signed(uint64_t x, uint64_t places) {
    return (int64_t)x < 0 ? ~shift_right(~x, places) : shift_right(x, places);
}

static gg_status bit_shift_forward(gg_call *call) {
    return gg_zip_integers(call, gg_is(call, "direction", "LEFT") ? shift_left
                                 : gg_dtype_describe(call->in[0]->type)->is_signed
                                     ? shift_right_signed
                                     : shift_right);
}

static gg_status bit_shift_bound(const gg_call *call, gg_tensor **scale) {
    uint64_t width = (uint64_t)gg_dtype_describe(call->in[0]->type)->bits;
    for (int64_t i = 0; call->version < 28 && i < scale[0]->count; i++)
        if ((uint64_t)gg_operand_element(call, 1, i).integer >= width)
            scale[0]->real[i] = INFINITY;
    return GG_OK;
}

static void bit_shift_fuzz(gg_fuzz *f) {
    int width = gg_dtype_describe(f->type)->bits;
    gg_fuzz_types_since(f, GG_SIGNED, 28);
    gg_fuzz_default(f);
    f->inputs.items[1]->fills = gg_fills_of(
        f, gg_format(f->arena, "{integers: [0, %d]}|0|1|%d%s", width - 1, width - 1,
                     f->version >= 28 ? "|{choice: [8, 16, 32, 33, 64, 65, 127]}|special" : ""));
}

const gg_op gg_op_bit_shift = {
    .name = "BitShift",
    .versions = {11, 28},
    .types = GG_INTEGERS,
    .attributes = {{"direction", GG_TEXT, .choices = "LEFT|RIGHT", .required = true}},
    .forward = bit_shift_forward,
    .bound = bit_shift_bound,
    GG_BINARY("X", "Y"),
    .fuzz = bit_shift_fuzz,
};
