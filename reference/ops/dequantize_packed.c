// DequantizePacked: decodes the blocks of GGUF's quantised formats. Each function below gives
// element i of one block. Only its last operation can round, so a kernel's float32 result has no
// slack.
#include "core/tensor/codec.h"
#include "reference/kernels/kit.h"

typedef const int64_t *bytes;

static double real_at(gg_dtype type, bytes at) {
    uint64_t bits = 0;
    for (int k = 0; k < gg_dtype_bytes(type); k++)
        bits |= (uint64_t)at[k] << 8 * k;
    return gg_decode(type, bits).real;
}

static double half(bytes at) {
    return real_at(GG_FLOAT16, at);
}

static int signed_byte(bytes at) {
    return (int)gg_wrap(GG_INT8, *at);
}

// Field i of `bits` bits. A run of `run` bytes gives all its lowest fields first, then the next.
static int field(bytes at, int bits, int run, int i) {
    int planes = 8 / bits;
    return (int)(at[i / (run * planes) * run + i % run] >> i / run % planes * bits) &
           ((1 << bits) - 1);
}

static double q4_0(bytes b, int i) {
    return half(b) * (field(b + 2, 4, 16, i) - 8);
}

static double q4_1(bytes b, int i) {
    return half(b) * field(b + 4, 4, 16, i) + half(b + 2);
}

static int five_bits(bytes at, int i) {
    return field(at, 1, 1, i) << 4 | field(at + 4, 4, 16, i);
}

static double q5_0(bytes b, int i) {
    return half(b) * (five_bits(b + 2, i) - 16);
}

static double q5_1(bytes b, int i) {
    return half(b) * five_bits(b + 4, i) + half(b + 2);
}

static double q8_0(bytes b, int i) {
    return half(b) * signed_byte(b + 2 + i);
}

static double q8_1(bytes b, int i) {
    return half(b) * signed_byte(b + 4 + i);
}

static double q2_k(bytes b, int i) {
    int scale = field(b + i / 16, 4, 1, 0), least = field(b + i / 16, 4, 1, 1);
    return half(b + 80) * scale * field(b + 16, 2, 32, i) - half(b + 82) * least;
}

static double q3_k(bytes b, int i) {
    int scale = (field(b + 104, 2, 4, i / 16) << 4 | field(b + 96, 4, 8, i / 16)) - 32;
    return half(b + 108) * scale * ((field(b, 1, 32, i) << 2 | field(b + 32, 2, 32, i)) - 4);
}

// Q4_K and Q5_K have a scale and a minimum of 6 bits for each 32 codes. The last four of each keep
// their top bits above the first four.
static double scaled_less_minimum(bytes b, int i, int code) {
    int part = i / 32, factors[2];
    for (int k = 0; k < 2; k++) {
        int first = (int)b[4 + 4 * k + part % 4];
        factors[k] = part < 4 ? first & 63 : first >> 6 << 4 | field(b + 8 + part, 4, 1, k);
    }
    return half(b) * factors[0] * code - half(b + 2) * factors[1];
}

static double q4_k(bytes b, int i) {
    return scaled_less_minimum(b, i, field(b + 16, 4, 32, i));
}

static double q5_k(bytes b, int i) {
    return scaled_less_minimum(b, i, field(b + 16, 1, 32, i) << 4 | field(b + 48, 4, 32, i));
}

static double q6_k(bytes b, int i) {
    int code = field(b + 128, 2, 32, i) << 4 | field(b, 4, 64, i);
    return half(b + 208) * signed_byte(b + 192 + i / 16) * (code - 32);
}

static double q8_k(bytes b, int i) {
    return real_at(GG_FLOAT32, b) * signed_byte(b + 4 + i);
}

static const int levels[] = {-127, -104, -83, -65, -49, -35, -22, -10,
                             1,    13,   25,  38,  53,  69,  89,  113};

static double iq4_nl(bytes b, int i) {
    return half(b) * levels[field(b + 2, 4, 16, i)];
}

static double iq4_xs(bytes b, int i) {
    int scale = (field(b + 2, 2, 1, i / 32) << 4 | field(b + 4, 4, 1, i / 32)) - 32;
    return half(b) * scale * levels[field(b + 8, 4, 16, i)];
}

// A byte is a fraction of 256 in base 3. Runs of 32, 16 and 4 bytes give 5, 5 and 4 digits each.
static double tq1_0(bytes b, int i) {
    int start = i < 160 ? 0 : i < 240 ? 32 : 48, run = i < 160 ? 32 : i < 240 ? 16 : 4;
    int place = i - 5 * start, fraction = (int)b[start + place % run];
    for (int digit = 0; digit < place / run; digit++)
        fraction = fraction * 3 % 256;
    return half(b + 52) * ((fraction * 3 >> 8) - 1);
}

static double tq2_0(bytes b, int i) {
    return half(b + 64) * (field(b, 2, 32, i) - 1);
}

// These formats have no negative zero.
static double float4(int code) {
    return gg_decode(GG_FLOAT4_E2M1, code == 8 ? 0 : (uint64_t)code).real;
}

static double mxfp4(bytes b, int i) {
    return ldexp(float4(field(b + 1, 4, 16, i)), (int)b[0] - 127);
}

// The scale is a float8e4m3 whose sign is ignored. The pattern 127 is 0, and 255 is 480.
static double nvfp4(bytes b, int i) {
    int64_t code = b[i / 16];
    double scale = code == 127 ? 0 : code == 255 ? 480 : fabs(real_at(GG_FLOAT8_E4M3FN, &code));
    return scale * float4(field(b + 4, 4, 8, i));
}

static double q1_0(bytes b, int i) {
    return field(b + 2, 1, 1, i) ? half(b) : -half(b);
}

static double q2_0(bytes b, int i) {
    return half(b) * (field(b + 2, 2, 1, i) - 1);
}

// Those without a function index GGML's codebooks.
static const struct format {
    const char *name;
    int elements, size;
    double (*element)(bytes block, int i);
} formats[] = {
    {"gguf:q4_0", 32, 18, q4_0},     {"gguf:q4_1", 32, 20, q4_1},
    {"gguf:q5_0", 32, 22, q5_0},     {"gguf:q5_1", 32, 24, q5_1},
    {"gguf:q8_0", 32, 34, q8_0},     {"gguf:q8_1", 32, 36, q8_1},
    {"gguf:q2_k", 256, 84, q2_k},    {"gguf:q3_k", 256, 110, q3_k},
    {"gguf:q4_k", 256, 144, q4_k},   {"gguf:q5_k", 256, 176, q5_k},
    {"gguf:q6_k", 256, 210, q6_k},   {"gguf:q8_k", 256, 292, q8_k},
    {"gguf:iq4_nl", 32, 18, iq4_nl}, {"gguf:iq4_xs", 256, 136, iq4_xs},
    {"gguf:tq1_0", 256, 54, tq1_0},  {"gguf:tq2_0", 256, 66, tq2_0},
    {"gguf:mxfp4", 32, 17, mxfp4},   {"gguf:nvfp4", 64, 36, nvfp4},
    {"gguf:q1_0", 128, 18, q1_0},    {"gguf:q2_0", 64, 18, q2_0},
    {"gguf:iq1_s", 256, 50, NULL},   {"gguf:iq1_m", 256, 56, NULL},
    {"gguf:iq2_xxs", 256, 66, NULL}, {"gguf:iq2_xs", 256, 74, NULL},
    {"gguf:iq2_s", 256, 82, NULL},   {"gguf:iq3_xxs", 256, 98, NULL},
    {"gguf:iq3_s", 256, 110, NULL},
};

static gg_status dequantize_packed_shape(gg_call *call) {
    const char *name = gg_text(call, "format");
    const struct format *f = formats;
    while (f < formats + GG_COUNT(formats) && !gg_equal(f->name, name))
        f++;
    GG_REQUIRE(f < formats + GG_COUNT(formats), "there is no format '%s'", name);
    if (!f->element)
        return GG_FAIL(GG_UNSUPPORTED, "the format '%s' needs a codebook that the reference lacks",
                       name);
    *GG_PLAN(call, struct format) = *f;
    gg_dtype type;
    gg_shape shape;
    gg_ints sizes = gg_int_list(call, "shape");
    GG_TRY(gg_type_attribute(call, "output_dtype", GG_FLOATS, GG_FLOAT32, &type));
    GG_TRY(gg_shape_from(sizes.at, sizes.count, &shape));
    GG_REQUIRE(shape.rank > 0 && shape.dim[shape.rank - 1] % f->elements == 0,
               "shape is %s, but its last size must be a multiple of %d", GG_SHAPE_TEXT(&shape),
               f->elements);
    GG_TRY(gg_require_shape(call, 0, &GG_SHAPE(gg_shape_count(&shape) / f->elements * f->size)));
    gg_set_output(call, 0, type, &shape);
    return GG_OK;
}

static gg_status dequantize_packed_forward(gg_call *call) {
    const struct format *f = call->plan;
    gg_tensor *y = call->out[0];
    for (int64_t i = 0; i < y->count; i++) {
        double exact =
            f->element(call->in[0]->integer + i / f->elements * f->size, (int)(i % f->elements));
        y->real[i] = gg_round(y->type, gg_round(GG_FLOAT32, exact));
    }
    return GG_OK;
}

// Bytes up to 123 are never the high byte of a scale that is infinite or NaN.
static void dequantize_packed_fuzz(gg_fuzz *f) {
    static const gg_fills contents = {.integer = "{integers: [0, 123]}|whole range",
                                      .is_free = true};
    gg_strings names = {0};
    for (int i = 0; formats[i].element; i++)
        gg_strings_add(f->arena, &names, formats[i].name);
    const struct format *format =
        &formats[gg_pick_index(f, "format", gg_strings_join(f->arena, &names, "|"))];
    gg_shape shape = gg_pick_filled_shape(f, 1, 3);
    gg_fuzz_input(f, "x", GG_SHAPE(gg_shape_count(&shape) * format->size), &contents);
    shape.dim[shape.rank - 1] *= format->elements;
    gg_fuzz_set(f, GG_A_TEXT("format", format->name));
    gg_fuzz_ints(f, "shape", shape.dim, shape.rank);
}

const gg_op gg_op_dequantize_packed = {
    .name = "DequantizePacked",
    .versions = {29},
    .types = GG_TYPE_BIT(GG_UINT8),
    .inputs = {{"x", GG_T}},
    .attributes = {{"format", GG_TEXT, .required = true},
                   {"output_dtype", GG_INT, GG_FLOAT32, .tries = "default|float16|bfloat16"},
                   {"shape", GG_INT_LIST, .required = true}},
    .shape = dequantize_packed_shape,
    .forward = dequantize_packed_forward,
    .bound = gg_bound_exact,
    .fuzz = dequantize_packed_fuzz,
};
