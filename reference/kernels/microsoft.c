// Refusals, and the formulas that several of ONNX Runtime's operators hold.
#include "reference/kernels/microsoft.h"

#include "reference/fuzz/rows.h"
#include "reference/kernels/indexing.h"

gg_status gg_only_default(const gg_call *call, const char *attribute) {
    const gg_attribute_spec *spec = gg_op_attribute(call->op, call->version, attribute);
    double given =
        spec->type == GG_INT ? (double)gg_int(call, attribute) : gg_float(call, attribute);
    if (given != spec->fallback)
        return GG_FAIL(GG_UNSUPPORTED, "attribute '%s' is %g, but the reference implements only %g",
                       attribute, given, spec->fallback);
    return GG_OK;
}

gg_status gg_without_input(const gg_call *call, int input) {
    if (call->in[input])
        return GG_FAIL(GG_UNSUPPORTED, "the reference does not implement the input '%s'",
                       gg_op_formal(call->op, call->version, input)->name);
    return GG_OK;
}

gg_status gg_without_output(const gg_call *call, int output, const char *name) {
    if (gg_wants_output(call, output))
        return GG_FAIL(GG_UNSUPPORTED, "the reference does not implement the output '%s'", name);
    return GG_OK;
}

gg_status gg_require_row(const gg_call *call, int input, const gg_value *x) {
    GG_REQUIRE(!call->in[input] || x->shape.rank > 0, "'%s' cannot go with a scalar",
               gg_op_formal(call->op, call->version, input)->name);
    return gg_require_shape(call, input, &GG_SHAPE(x->shape.dim[MAX(x->shape.rank - 1, 0)]));
}

gg_status gg_skip_sum(gg_builder *b, gg_expansion *e, int bias, gg_value **sum) {
    gg_value *x = e->x[0], *skip = e->x[1];
    GG_TRY(gg_without_output(e->call, 1, "mean"));
    GG_TRY(gg_without_output(e->call, 2, "inv_std_var"));
    GG_REQUIRE(gg_shape_broadcasts_to(&skip->shape, &x->shape),
               "'skip' has shape %s, which does not broadcast to %s", GG_SHAPE_TEXT(&skip->shape),
               GG_SHAPE_TEXT(&x->shape));
    for (int k = 2; k <= bias; k++)
        GG_TRY(gg_require_row(e->call, k, x));
    e->y[3] = *sum = gg_add(b, gg_add(b, x, skip), e->x[bias]);
    return b->status;
}

static void fuzz_rows(gg_fuzz *f, int first, const gg_shape *x) {
    for (const gg_formal *row = f->op->inputs + first; row->name; row++)
        if (!(row->kind & GG_OPTIONAL) || gg_fuzz_wants(f, row->name))
            gg_fuzz_input(f, row->name, GG_SHAPE(x->dim[x->rank - 1]), &gg_moderate_values);
}

void gg_biased_fuzz(gg_fuzz *f) {
    gg_shape x = gg_pick_shape(f, 1, 4);
    gg_fuzz_input(f, f->op->inputs[0].name, x, &gg_any_values);
    fuzz_rows(f, 1, &x);
}

void gg_fuzz_epsilon_for(gg_fuzz *f, int64_t length) {
    if (length < 3)
        gg_fuzz_set(f, GG_A_FLOAT("epsilon", 0.25));
}

// Outputs 1 and 2 are not implemented, so output 3 cannot be listed.
void gg_skip_fuzz(gg_fuzz *f) {
    enum { WHOLE, BATCH_OF_ONE, NO_BATCH };
    gg_shape x = gg_pick_filled_shape(f, 2, 3), skip = x;
    int form = gg_pick_index(f, "shape of skip",
                             x.rank == 3 ? "whole|a batch of 1|no batch axis" : "whole");
    if (form != WHOLE)
        skip =
            form == BATCH_OF_ONE ? GG_SHAPE(1, x.dim[1], x.dim[2]) : GG_SHAPE(x.dim[1], x.dim[2]);
    gg_fuzz_input(f, "input", x, &gg_normalised_values);
    gg_fuzz_input(f, "skip", skip, &gg_normalised_values);
    fuzz_rows(f, 2, &x);
    gg_fuzz_epsilon_for(f, x.dim[x.rank - 1]);
    f->outputs = 1;
}

gg_value *gg_scaled_product(gg_builder *b, gg_value *x, gg_value *x_zero, gg_value *w,
                            gg_value *w_zero, gg_value *scale, gg_value *bias) {
    gg_value *sums = gg_emit(b, "MatMulInteger", GG_IN(x, w, x_zero, w_zero), GG_PLAIN);
    if (b->status == GG_OK && !gg_shape_broadcasts_to(&scale->shape, &sums->shape))
        return gg_builder_fail(
            b, GG_FAIL(GG_INVALID, "the scales have shape %s, which does not broadcast to %s",
                       GG_SHAPE_TEXT(&scale->shape), GG_SHAPE_TEXT(&sums->shape)));
    gg_value *wide = gg_widen(b, scale); // a sum may pass the range of float16
    return gg_add(b, gg_cast(b, gg_mul(b, gg_cast(b, sums, wide->type), wide), scale->type), bias);
}

// Each byte picks its row of a table.
gg_value *gg_unpack_bits(gg_builder *b, gg_value *bytes, int bits, int64_t count, gg_dtype type) {
    if (b->status != GG_OK)
        return &b->broken;
    int each = 8 / bits, last = bytes->shape.rank - 1;
    gg_tensor *table;
    gg_builder_fail(b, gg_tensor_create_in(b->arena, type, &GG_SHAPE(256, each), &table));
    if (b->status != GG_OK)
        return &b->broken;
    for (int i = 0; i < table->count; i++)
        table->real[i] = (i / each) >> (i % each * bits) & ((1 << bits) - 1);
    gg_value *indices = gg_cast(b, bytes, GG_INT32);
    gg_value *numbers = gg_binary(b, "Gather", gg_constant(b, table), indices);
    gg_shape shape = bytes->shape;
    shape.dim[last] *= each;
    return gg_slice(b, gg_reshape(b, numbers, &shape), last, 0, count);
}

gg_value *gg_dequantize_blocks(gg_builder *b, gg_value *levels, gg_value *zeros, gg_value *scales,
                               int axis, int64_t block) {
    gg_value *places = gg_progression(b, 0, 1, levels->shape.dim[axis], 0);
    gg_value *blocks = gg_div(b, places, gg_like(b, places, (double)block));
    gg_attributes along = GG_WITH(GG_AN_INT("axis", axis));
    if (zeros->shape.rank)
        zeros = gg_emit(b, "Gather", GG_IN(zeros, blocks), along);
    gg_value *steps = gg_sub(b, levels, zeros);
    return gg_mul(b, steps, gg_emit(b, "Gather", GG_IN(scales, blocks), along));
}

gg_status gg_block_attributes(const gg_call *call, int *bits, int64_t *block) {
    int64_t width = gg_int(call, "bits");
    *block = gg_int(call, "block_size");
    GG_REQUIRE(*block >= 16 && *block <= 1 << 30 && (*block & (*block - 1)) == 0,
               "block_size is %" PRId64 ", but must be a power of 2 from 16 to 2^30", *block);
    if (width != 2 && width != 4 && width != 8)
        return GG_FAIL(GG_UNSUPPORTED,
                       "attribute 'bits' is %" PRId64 ", but the reference implements 2, 4 and 8",
                       width);
    *bits = (int)width;
    return GG_OK;
}
