// MatMulNBits: Y = A W^T + bias, for W of [N, K] that is quantised in blocks along K and packed
// into bytes. Each row of packed zero points starts in a new byte. The default is 2^(bits - 1).
#include "reference/kernels/fuzz_quantized.h"
#include "reference/kernels/microsoft.h"
#include "reference/kernels/stack.h"
#include "reference/program/differentiate.h"

enum { A, B, SCALES, ZEROS, GROUPS, BIAS };
enum { INT8_LEVEL = 4 };

// Older quantisers write these inputs flat.
static gg_status as_rows(gg_builder *b, const gg_expansion *e, int input, int64_t width,
                         gg_value **rows) {
    gg_shape shape = GG_SHAPE(gg_int(e->call, "N"), width);
    GG_TRY(gg_shape_check(&shape));
    if (gg_shape_count(&e->x[input]->shape) != gg_shape_count(&shape))
        return gg_require_shape(e->call, input, &shape);
    *rows = gg_reshape(b, e->x[input], &shape);
    return b->status;
}

static gg_status zeros_of(gg_builder *b, const gg_expansion *e, int bits, int64_t blocks,
                          gg_value **zeros) {
    gg_dtype type = e->x[A]->type;
    GG_TRY(gg_require_type(e->call, ZEROS, GG_TYPE_BIT(GG_UINT8) | GG_TYPE_BIT(type)));
    if (!e->x[ZEROS]) {
        *zeros = gg_scalar(b, type, 1 << (bits - 1));
        return GG_OK;
    }
    if (e->x[ZEROS]->type == type)
        return as_rows(b, e, ZEROS, blocks, zeros);
    GG_TRY(as_rows(b, e, ZEROS, gg_parts_of(blocks, 8 / bits), zeros));
    *zeros = gg_unpack_bits(b, *zeros, bits, blocks, type);
    return GG_OK;
}

static gg_status check(const gg_expansion *e) {
    const gg_shape *a = &e->x[A]->shape;
    int64_t level = gg_int(e->call, "accuracy_level"), k = gg_int(e->call, "K");
    if (level != 0 && level != 1 && level != INT8_LEVEL)
        return GG_FAIL(GG_UNSUPPORTED,
                       "attribute 'accuracy_level' is %" PRId64 ", but the reference implements "
                       "0, 1 and 4",
                       level);
    GG_TRY(gg_only_default(e->call, "weight_prepacked"));
    GG_TRY(gg_without_input(e->call, GROUPS));
    GG_REQUIRE(a->rank > 0 && a->dim[a->rank - 1] == k, "'A' has shape %s, but K is %" PRId64,
               GG_SHAPE_TEXT(a), k);
    GG_TRY(gg_require_type(e->call, B, GG_TYPE_BIT(GG_UINT8)));
    return gg_require_shape(e->call, BIAS, &GG_SHAPE(gg_int(e->call, "N")));
}

// At accuracy_level 4 a kernel may round each block of A to int8, in steps of its peak / 127, but
// need not. A type of p bits has steps of that size at t = A + 2^(p - 8) peak, and a noise pass
// rounds each use of t anew. So A + (t - t) is exactly A, and has the noise of such a kernel. t is
// scaled down, to stay within the type's range.
static gg_value *with_int8_noise(gg_builder *b, gg_value *a, int64_t block) {
    int last = a->shape.rank - 1;
    int64_t k = a->shape.dim[last];
    if (!gg_shape_count(&a->shape))
        return a;
    block = MIN(block, k);
    int64_t blocks = gg_parts_of(k, block), rows = gg_shape_count(&a->shape) / k;
    double down = ldexp(1, 7 - gg_dtype_describe(a->type)->precision);
    gg_value *x = a;
    if (k % block)
        x = gg_concat(b, GG_IN(x, gg_zeros_along(b, x, last, block - k % block)), last);
    x = gg_reshape(b, x, &GG_SHAPE(rows, blocks, block));
    gg_value *m = gg_scale(b, gg_reduce(b, "ReduceMax", gg_unary(b, "Abs", x), 1U << 2), 0.5);
    gg_value *t = gg_add(b, gg_scale(b, x, down), m);
    gg_value *zeros = gg_reshape(b, gg_sub(b, t, t), &GG_SHAPE(rows, blocks * block));
    zeros = gg_reshape(b, gg_slice(b, zeros, 1, 0, k), &a->shape);
    return gg_add(b, a, gg_scale(b, zeros, 1 / down));
}

static gg_status multiply(gg_builder *b, gg_expansion *e, bool may_narrow) {
    int bits;
    int64_t block, k = gg_int(e->call, "K");
    GG_TRY(check(e));
    GG_TRY(gg_block_attributes(e->call, &bits, &block));
    int64_t blocks = gg_parts_of(k, block);
    gg_value *bytes = NULL, *scales = NULL, *zeros = NULL;
    GG_TRY(as_rows(b, e, B, blocks * (block * bits / 8), &bytes));
    GG_TRY(as_rows(b, e, SCALES, blocks, &scales));
    GG_TRY(zeros_of(b, e, bits, blocks, &zeros));
    gg_value *levels = gg_unpack_bits(b, bytes, bits, k, e->x[A]->type);
    gg_value *w = gg_dequantize_blocks(b, levels, zeros, scales, 1, block);
    gg_value *a = may_narrow ? with_int8_noise(b, e->x[A], block) : e->x[A];
    e->y[0] = gg_add(b, gg_binary(b, "MatMul", a, gg_swap_axes(b, w, 0, 1)), e->x[BIAS]);
    return GG_OK;
}

static gg_status expand(gg_builder *b, gg_expansion *e) {
    return multiply(b, e, gg_int(e->call, "accuracy_level") == INT8_LEVEL);
}

static gg_status expand_plainly(gg_builder *b, gg_expansion *e) {
    return multiply(b, e, false);
}

// Backends run the gradient's nodes, so those leave out what only stands for noise.
static void gradient(gg_builder *b, gg_backward *g) {
    gg_op op = *g->call->op;
    gg_call call = *g->call;
    gg_backward plain = *g;
    op.expand = expand_plainly;
    call.op = &op;
    plain.call = &call;
    gg_expansion_gradient(b, &plain, NULL);
}

static void fuzz_zeros(gg_fuzz *f, int64_t bits, int64_t columns, int64_t blocks) {
    enum { NONE, PACKED, FLOATING };
    int form = gg_pick_index(f, "zero_points", "none|packed|floats");
    if (form == PACKED)
        gg_fuzz_codes(f, "zero_points", GG_UINT8, GG_SHAPE(columns, gg_parts_of(blocks, 8 / bits)));
    if (form == FLOATING)
        gg_fuzz_input(f, "zero_points", GG_SHAPE(columns, blocks), NULL)->fill =
            gg_format(f->arena, "{uniform: [0, %d]}", (1 << bits) - 1);
}

static void fuzz(gg_fuzz *f) {
    int64_t bits = gg_pick_int(f, "bits", "4|8|2");
    int64_t block = gg_pick_int(f, "block_size", "16|32|64|128|256");
    int64_t depth = gg_pick_blocks(f, block), blocks = gg_parts_of(depth, block);
    int64_t rows = gg_pick_count(f, "rows"), columns = gg_pick_count(f, "columns");
    int64_t batch = gg_pick_flag(f, "a batch") ? 2 : 1;
    bool may_narrow = gg_fuzz_attribute(f, "accuracy_level") == INT8_LEVEL; // int8 has no NaN
    gg_fuzz_int(f, "bits", bits);
    gg_fuzz_int(f, "block_size", block);
    gg_fuzz_int(f, "K", depth);
    gg_fuzz_int(f, "N", columns);
    gg_fuzz_input(f, "A", batch > 1 ? GG_SHAPE(batch, rows, depth) : GG_SHAPE(rows, depth),
                  may_narrow ? &gg_moderate_values : &gg_summed_values);
    gg_fuzz_codes(f, "B", GG_UINT8, GG_SHAPE(columns, blocks, block * bits / 8));
    gg_fuzz_input(f, "scales", GG_SHAPE(columns, blocks), &gg_scale_values);
    fuzz_zeros(f, bits, columns, blocks);
    if (gg_fuzz_wants(f, "bias"))
        gg_fuzz_input(f, "bias", GG_SHAPE(columns), &gg_moderate_values);
    gg_fuzz_spend(f, (double)(batch * rows) * (double)(depth * columns));
}

const gg_op gg_op_microsoft_mat_mul_n_bits = {
    GG_MICROSOFT("MatMulNBits"),
    .types = GG_FLOATS,
    .inputs = {{"A", GG_T},
               {"B", GG_INDEX},
               {"scales", GG_T},
               {"zero_points", GG_ANY | GG_OPTIONAL},
               {"g_idx", GG_INDEX | GG_OPTIONAL},
               {"bias", GG_T | GG_OPTIONAL}},
    .attributes = {{"K", GG_INT, .required = true},
                   {"N", GG_INT, .required = true},
                   {"bits", GG_INT, 4},
                   {"block_size", GG_INT, .required = true},
                   {"accuracy_level", GG_INT, .tries = "default|1|4"},
                   {"weight_prepacked", GG_INT, .tries = "default"}},
    .gradient = gradient,
    .expand = expand,
    .fuzz = fuzz,
    .fuzz_types = GG_SHORT_FLOATS,
};
