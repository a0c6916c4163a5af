// Codes, zero points, scales and blocks.
#include "reference/kernels/fuzz_quantized.h"

#include <math.h>
#include <sys/param.h>

const gg_fills gg_spanned_values = {
    "default|{uniform: [1, 2]}|{uniform: [-2, -1]}|{integers: [-3, 252]}|outliers|large_mean|"
    "{normal: [0, 1e-6]}|3",
    .is_free = true};

gg_fuzz_tensor *gg_fuzz_codes(gg_fuzz *f, const char *name, gg_dtype type, gg_shape shape) {
    if (f->source && f->source->type == type && type == f->type)
        return gg_fuzz_input(f, name, shape, &gg_code_values);
    gg_fuzz_tensor *codes = gg_fuzz_tensor_of(f, name, type, shape, &gg_code_values);
    if (gg_is_floating(type))
        codes->fill =
            gg_equal(gg_pick(f, "codes", "small|large"), "large") ? "{normal: [0, 30]}" : NULL;
    return gg_fuzz_connect(f, name, codes);
}

static bool is_optional(const gg_fuzz *f, const char *name) {
    for (int i = 0; i < GG_MAX_FORMALS && f->op->inputs[i].name; i++)
        if (gg_equal(f->op->inputs[i].name, name))
            return f->op->inputs[i].kind & GG_OPTIONAL;
    return false;
}

static gg_fuzz_tensor *zero_point(gg_fuzz *f, const char *name, gg_dtype type, gg_shape shape,
                                  bool may_be_left_out) {
    const char *options = gg_is_floating(type) || type == GG_INT32 ? "0"
                          : gg_dtype_describe(type)->is_signed     ? "0|any|the ends"
                                                                   : "0|any|the ends|the middle";
    const char *form =
        gg_pick(f, name, may_be_left_out ? gg_format(f->arena, "none|%s", options) : options);
    if (gg_equal(form, "none"))
        return NULL;
    gg_fuzz_tensor *zero = gg_fuzz_tensor_of(f, name, type, shape, NULL);
    zero->fill = "0";
    if (!gg_equal(form, "0")) {
        double low = gg_lowest_integer(type), high = gg_highest_integer(type);
        zero->fill = gg_equal(form, "the middle")
                         ? gg_format(f->arena, "%.0f", (high + 1) / 2)
                         : gg_format(f->arena, "{%s: [%.0f, %.0f]}",
                                     gg_equal(form, "any") ? "integers" : "choice", low, high);
    }
    return gg_fuzz_connect(f, name, zero);
}

gg_fuzz_tensor *gg_fuzz_zero_point(gg_fuzz *f, const char *name, gg_dtype type, gg_shape shape) {
    return zero_point(f, name, type, shape, is_optional(f, name));
}

gg_fuzz_tensor *gg_fuzz_given_zero_point(gg_fuzz *f, const char *name, gg_dtype type,
                                         gg_shape shape) {
    return zero_point(f, name, type, shape, false);
}

gg_dtype gg_pick_result_type(gg_fuzz *f, gg_dtype operand, unsigned types) {
    if (!gg_pick_rare_flag(f, "a result of another type", 4))
        return operand;
    return gg_pick_type(f, "type of the result", types & ~GG_TYPE_BIT(operand));
}

gg_shape gg_pick_grain(gg_fuzz *f, const char *name, int64_t channels) {
    return gg_pick_flag(f, name) ? GG_SHAPE(channels) : GG_SCALAR_SHAPE;
}

void gg_fuzz_columns(gg_fuzz *f, const char *const names[3], gg_dtype type, gg_shape shape,
                     int64_t columns) {
    gg_shape grain = gg_pick_grain(f, "quantised by column", columns);
    gg_fuzz_codes(f, names[0], type, shape);
    gg_fuzz_input(f, names[1], grain, &gg_scale_values);
    gg_fuzz_zero_point(f, names[2], type, grain);
}

// So that few results saturate: the first suits small codes, the second any codes about their zero
// points, and the third codes far from those.
void gg_fuzz_scale_of_sums(gg_fuzz *f, const char *name, int64_t depth) {
    double root = sqrt((double)MAX(depth, 1));
    const double scales[] = {0.001 * root, 0.25 * root, fmin(root * root, 1000)};
    double scale = scales[gg_pick_index(f, name, "fine|coarse|very coarse")];
    gg_fuzz_input(f, name, GG_SCALAR_SHAPE, NULL)->fill =
        gg_format(f->arena, "{uniform: [%.3g, %.3g]}", scale, 2 * scale);
}

void gg_fuzz_integer_bias(gg_fuzz *f, const char *name, gg_shape shape) {
    static const gg_fills biases = {.integer = "{integers: [-20, 20]}|{integers: [-20000, 20000]}",
                                    .is_free = true};
    gg_fuzz_connect(f, name, gg_fuzz_tensor_of(f, name, GG_INT32, shape, &biases));
}

void gg_fuzz_limit_depth(gg_fuzz *f, int64_t depth) {
    if (depth > (INT32_MAX - 20000) / (255 * 255))
        gg_fuzz_refuse(f, "a sum may overflow");
}

int64_t gg_pick_blocks(gg_fuzz *f, int64_t block) {
    int64_t length = gg_pick_count(f, "blocks") * block;
    if (block > 1 && gg_pick_flag(f, "a short last block"))
        length -= gg_pick_within(f, "what the last block lacks", 1, block - 1);
    return length;
}

// Sets `axis` and `block_size`, and gives the shapes of x and of its scale.
static gg_shape pick_layout(gg_fuzz *f, gg_shape *x) {
    enum { PER_TENSOR, PER_AXIS, PER_BLOCK, AS_WEIGHTS };
    int grain = gg_pick_index(f, "scales",
                              gg_fuzz_has(f, "block_size")
                                  ? "one|along an axis|in blocks|in blocks of a matrix's rows"
                              : gg_fuzz_has(f, "axis") ? "one|along an axis"
                                                       : "one");
    *x = grain == AS_WEIGHTS ? gg_pick_shape(f, 2, 2) : gg_pick_shape(f, grain != PER_TENSOR, 4);
    gg_shape scale = GG_SCALAR_SHAPE;
    if (grain == PER_AXIS) {
        scale = GG_SHAPE(x->dim[gg_fuzz_axis(f, x->rank)]);
    } else if (grain != PER_TENSOR) {
        int axis = grain == AS_WEIGHTS ? 1 : gg_fuzz_axis(f, x->rank);
        int64_t block = gg_pick_int(f, "block_size", "2|1|3|16|32|33|128|256");
        if (!f->source)
            x->dim[axis] = gg_pick_blocks(f, block);
        gg_fuzz_set(f, GG_AN_INT("block_size", block));
        scale = *x;
        scale.dim[axis] = howmany(x->dim[axis], block);
    }
    gg_fuzz_omit(f, "axis");
    gg_fuzz_omit(f, "block_size");
    return scale;
}

// Ties are exact only under a scale that is a power of two.
static void pick_reals(gg_fuzz *f, gg_fuzz_tensor *x, gg_fuzz_tensor *scale) {
    if (x->value || !gg_pick_flag(f, "ties"))
        return;
    x->fill = "{choice: [-8.5, -2.5, -1.5, -0.5, 0.25, 0.5, 0.75, 1.5, 2.5, 17, 19, 126.5, 127.5]}";
    scale->fill = "{choice: [0.5, 1]}";
}

gg_fuzz_tensor *gg_fuzz_quantize(gg_fuzz *f, unsigned types) {
    static const gg_fills reals = {"default|{normal: [0, 8]}|{normal: [0, 0.1]}|large_logits|"
                                   "large_squares|outliers|some_zeros|wide_range|special",
                                   .is_free = true};
    gg_dtype type = gg_pick_type(f, "type of the codes", types);
    gg_shape shape, scales = pick_layout(f, &shape);
    gg_fuzz_tensor *x = gg_fuzz_input(f, "x", shape, &reals);
    gg_fuzz_tensor *scale = gg_fuzz_input(f, "y_scale", scales, &gg_scale_values);
    pick_reals(f, x, scale);
    bool can_be_named = gg_fuzz_has(f, "output_dtype");
    bool has_zero = zero_point(f, "y_zero_point", type, scales, type == GG_UINT8 || can_be_named);
    if (can_be_named && ((!has_zero && type != GG_UINT8) || gg_pick_flag(f, "output_dtype")))
        gg_fuzz_set(f, GG_AN_INT("output_dtype", type));
    gg_fuzz_omit(f, "output_dtype");
    if (!(GG_TYPE_BIT(type) & GG_FLOAT8S))
        gg_fuzz_omit(f, "saturate");
    return scale;
}

gg_fuzz_tensor *gg_fuzz_dequantize(gg_fuzz *f, unsigned types) {
    f->type = gg_pick_type(f, "type of the codes",
                           f->source ? types & GG_TYPE_BIT(f->source->type) : types);
    gg_shape shape, scales = pick_layout(f, &shape);
    gg_fuzz_codes(f, "x", f->type, shape);
    gg_fuzz_zero_point(f, "x_zero_point", f->type, scales);
    return gg_fuzz_input(f, "x_scale", scales, &gg_scale_values);
}
