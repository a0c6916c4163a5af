// GatherBlockQuantized: Gather from data that is quantised in blocks along an axis. uint8 data and
// its zero points are packed along the last axis. The default zero point is 2^(bits - 1) for those,
// and 0 for int4 and uint4.
#include "reference/kernels/fuzz_quantized.h"
#include "reference/kernels/microsoft.h"
#include "reference/kernels/narrow.h"

enum { DATA, INDICES, SCALES, ZEROS };

typedef struct {
    int bits, gathered, quantized; // the last two are axes
    int64_t block;
    bool packed;
} layout;

static gg_status plan(const gg_expansion *e, layout *l) {
    const gg_call *call = e->call;
    const gg_value *data = e->x[DATA];
    if (gg_is_floating(data->type))
        return GG_FAIL(GG_UNSUPPORTED, "the reference does not implement 'data' of type %s",
                       gg_dtype_name(data->type));
    GG_TRY(gg_block_attributes(call, &l->bits, &l->block));
    GG_TRY(gg_axis(gg_int(call, "gather_axis"), data->shape.rank, &l->gathered));
    GG_TRY(gg_axis(gg_int(call, "quantize_axis"), data->shape.rank, &l->quantized));
    l->packed = data->type == GG_UINT8;
    GG_REQUIRE(l->packed || l->bits == 4, "bits is %d, but 'data' is %s", l->bits,
               gg_dtype_name(data->type));
    if (l->packed && (l->gathered != 0 || l->quantized < MAX(data->shape.rank - 1, 1)))
        return GG_FAIL(GG_UNSUPPORTED,
                       "the reference implements uint8 data only if it is gathered "
                       "along the first axis and quantised along another, the last");
    int each = l->packed ? 8 / l->bits : 1;
    gg_shape shape = data->shape;
    shape.dim[l->quantized] = gg_parts_of(shape.dim[l->quantized] * each, l->block);
    GG_TRY(gg_require_shape(call, SCALES, &shape));
    shape.dim[l->quantized] = gg_parts_of(shape.dim[l->quantized], each);
    return gg_require_shape(call, ZEROS, &shape);
}

static gg_value *numbers_of(gg_builder *b, const layout *l, gg_value *x, int64_t count,
                            gg_dtype type) {
    return l->packed ? gg_unpack_bits(b, x, l->bits, count, type) : gg_cast(b, x, type);
}

static gg_value *dequantize(gg_builder *b, const layout *l, gg_value *const *x, int axis) {
    gg_dtype type = x[SCALES]->type;
    gg_value *levels = numbers_of(b, l, x[DATA], x[DATA]->shape.dim[axis] * (8 / l->bits), type);
    gg_value *zeros = x[ZEROS] ? numbers_of(b, l, x[ZEROS], x[SCALES]->shape.dim[axis], type)
                               : gg_scalar(b, type, l->packed ? 1 << (l->bits - 1) : 0);
    return gg_dequantize_blocks(b, levels, zeros, x[SCALES], axis, l->block);
}

// A table is large, so only what is gathered is dequantised, unless that would break up its blocks.
static gg_status expand(gg_builder *b, gg_expansion *e) {
    layout l;
    GG_TRY(plan(e, &l));
    gg_value *indices = e->x[INDICES], *x[ZEROS + 1] = {0};
    gg_attributes along = GG_WITH(GG_AN_INT("axis", l.gathered));
    if (l.gathered == l.quantized) {
        e->y[0] = gg_emit(b, "Gather", GG_IN(dequantize(b, &l, e->x, l.quantized), indices), along);
        return GG_OK;
    }
    for (int k = DATA; k <= ZEROS; k++)
        if (k != INDICES && e->x[k])
            x[k] = gg_emit(b, "Gather", GG_IN(e->x[k], indices), along);
    GG_TRY(b->status);
    int shift = l.quantized > l.gathered ? indices->shape.rank - 1 : 0;
    e->y[0] = dequantize(b, &l, x, l.quantized + shift);
    return GG_OK;
}

// Packed rows fill whole bytes.
static void fuzz(gg_fuzz *f) {
    gg_dtype type = gg_pick_type(
        f, "type of data", GG_TYPE_BIT(GG_UINT8) | GG_TYPE_BIT(GG_INT4) | GG_TYPE_BIT(GG_UINT4));
    bool packed = type == GG_UINT8;
    int64_t bits = packed ? gg_pick_int(f, "bits", "4|8|2") : 4, each = packed ? 8 / bits : 1;
    int64_t block = gg_pick_int(f, "block_size", "16|32|64|128|256");
    gg_shape data = gg_pick_filled_shape(f, 2, 3);
    int quantized = packed ? data.rank - 1 : gg_pick_axis(f, "quantize_axis", data.rank);
    int gathered =
        packed ? 0 : data.rank - 1 - gg_pick_index(f, "gather_axis", "the last|the one before");
    gg_shape scales = data, zeros = data;
    int64_t length = gg_pick_blocks(f, block);
    data.dim[quantized] = gg_parts_of(length, each);
    scales.dim[quantized] = gg_parts_of(length, block);
    zeros.dim[quantized] = gg_parts_of(scales.dim[quantized], each);
    gg_fuzz_int(f, "bits", bits);
    gg_fuzz_int(f, "block_size", block);
    gg_fuzz_int(f, "gather_axis", gg_spell_axis(f, gathered, data.rank));
    gg_fuzz_int(f, "quantize_axis", gg_spell_axis(f, quantized, data.rank));
    gg_fuzz_codes(f, "data", type, data);
    gg_fuzz_input(f, "scales", scales, &gg_scale_values);
    gg_fuzz_zero_point(f, "zero_points", type, zeros);
    int64_t count = gg_pick_count(f, "indices");
    gg_fuzz_indices(f, "indices",
                    gg_pick_flag(f, "indices of rank 2") ? GG_SHAPE(2, count) : GG_SHAPE(count),
                    data.dim[gathered], true);
}

const gg_op gg_op_microsoft_gather_block_quantized = {
    GG_MICROSOFT("GatherBlockQuantized"),
    .types = GG_TYPE_BIT(GG_INT4) | GG_TYPE_BIT(GG_UINT4) | GG_TYPE_BIT(GG_UINT8) | GG_FLOAT8S |
             GG_TYPE_BIT(GG_FLOAT4_E2M1),
    .inputs = {{"data", GG_T},
               {"indices", GG_INDEX},
               {"scales", GG_REAL},
               {"zero_points", GG_T | GG_OPTIONAL}},
    .attributes = {{"bits", GG_INT, 4},
                   {"block_size", GG_INT, 128},
                   {"gather_axis", GG_INT},
                   {"quantize_axis", GG_INT, 1}},
    .flags = GG_OP_NO_DERIVATIVE,
    .expand = expand,
    .fuzz = fuzz,
    .fuzz_types = GG_SHORT_FLOATS,
};
