// Conversion between eight-byte elements and their stored forms.
#include "core/tensor/codec.h"

#include "core/base/machine.h"
#include "core/base/parallel.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "stored forms are little-endian");

typedef union {
    float real;
    uint32_t bits;
} single;

static uint64_t infinity_bits(const gg_dtype_info *format) {
    return (UINT64_C(1) << (format->bits - 1)) - (UINT64_C(1) << (format->precision - 1));
}

// For the signed formats narrower than float32; x is already rounded.
static uint64_t encode_small(const gg_dtype_info *format, double x) {
    int fraction = format->precision - 1;
    uint64_t sign_bit = UINT64_C(1) << (format->bits - 1), sign = signbit(x) ? sign_bit : 0;
    if (isnan(x))
        return format->specials == GG_SPECIALS_IEEE
                   ? infinity_bits(format) | UINT64_C(1) << (fraction - 1)
               : format->specials == GG_SPECIALS_NAN_ALL_ONES ? sign_bit - 1
                                                              : sign_bit;
    if (isinf(x))
        return sign | infinity_bits(format);
    int exponent =
        gg_exponent_of(x) < format->min_exponent ? format->min_exponent : gg_exponent_of(x);
    // The hidden bit of a normal number carries into the exponent field.
    uint64_t significand = (uint64_t)(fabs(x) * gg_power_of_two(fraction - exponent));
    return sign | (((uint64_t)(exponent - format->min_exponent) << fraction) + significand);
}

static double decode_small(const gg_dtype_info *format, uint64_t bits) {
    int fraction = format->precision - 1;
    uint64_t sign_bit = UINT64_C(1) << (format->bits - 1), magnitude = bits & (sign_bit - 1);
    double sign = bits & sign_bit ? -1 : 1;
    if (format->specials == GG_SPECIALS_IEEE && magnitude >= infinity_bits(format))
        return magnitude == infinity_bits(format) ? sign * INFINITY : NAN;
    if ((format->specials == GG_SPECIALS_NAN_ALL_ONES && magnitude == sign_bit - 1) ||
        (format->specials == GG_SPECIALS_NAN_MINUS_ZERO && sign < 0 && magnitude == 0))
        return NAN;
    uint64_t field = magnitude >> fraction, above_lowest = field ? field - 1 : 0;
    return sign * (double)(magnitude - (above_lowest << fraction)) *
           gg_power_of_two((int)above_lowest + format->min_exponent - fraction);
}

uint64_t gg_encode(gg_dtype type, gg_element element) {
    const gg_dtype_info *format = gg_dtype_describe(type);
    if (!format->precision || type == GG_FLOAT64)
        return (uint64_t)element.integer << (64 - format->bits) >> (64 - format->bits);
    double x = gg_round(type, element.real);
    if (type == GG_FLOAT32)
        return (single){.real = (float)x}.bits;
    if (type == GG_FLOAT8_E8M0)
        return isnan(x) ? 255 : x <= 0 ? 0 : (uint64_t)(ilogb(x) + 127);
    return encode_small(format, x);
}

gg_element gg_decode(gg_dtype type, uint64_t bits) {
    if (!gg_is_floating(type) || type == GG_FLOAT64)
        return (gg_element){.integer = gg_wrap(type, (int64_t)bits)};
    if (type == GG_FLOAT32 || type == GG_BFLOAT16)
        return (gg_element){
            (single){.bits = (uint32_t)(bits << (type == GG_FLOAT32 ? 0 : 16))}.real};
    if (type == GG_FLOAT8_E8M0)
        return (gg_element){(bits & 255) == 255 ? NAN : ldexp(1, (int)(bits & 255) - 127)};
    return (gg_element){decode_small(gg_dtype_describe(type), bits)};
}

typedef float unaligned_single __attribute__((aligned(1), may_alias));
typedef uint16_t unaligned_half __attribute__((aligned(1), may_alias));

// These are gg_encode and gg_decode for the types that models are in, as loops with no branch.

GG_VECTORISED static void encode_singles(const double *x, int64_t count, unaligned_single *out) {
    for (int64_t i = 0; i < count; i++)
        out[i] = (float)x[i];
}

GG_VECTORISED static void decode_singles(const unaligned_single *in, int64_t count, double *x) {
    for (int64_t i = 0; i < count; i++)
        x[i] = in[i];
}

// Scaled so that their smallest normal numbers agree, a half is the leading bits of a double.
GG_VECTORISED static void encode_rounded_halves(const gg_dtype_info *format, const double *x,
                                                int64_t count, unaligned_half *out) {
    int shift = 53 - format->precision;
    uint64_t infinity = infinity_bits(format), nan = infinity | UINT64_C(1) << (51 - shift);
    double least = gg_power_of_two(format->min_exponent);
    uint64_t bias = (gg_double_bits){least / 2}.bits;
    for (int64_t i = 0; i < count; i++) {
        double size = fabs(x[i]);
        uint64_t code = ((gg_double_bits){size < least ? size + least : size}.bits - bias) >> shift;
        code = size < least ? code - (UINT64_C(1) << (52 - shift)) : MIN(code, infinity);
        out[i] = (uint16_t)(isnan(size) ? nan : code | (gg_double_bits){x[i]}.bits >> 63 << 15);
    }
}

GG_VECTORISED static void decode_bfloat16s(const unaligned_half *in, int64_t count, double *x) {
    for (int64_t i = 0; i < count; i++)
        x[i] = (single){.bits = (uint32_t)in[i] << 16}.real;
}

GG_VECTORISED static void decode_float16s(const unaligned_half *in, int64_t count, double *x) {
    for (int64_t i = 0; i < count; i++) {
        int32_t magnitude = in[i] & 0x7FFF;
        float size = magnitude < 0x400 ? (float)magnitude * 0x1p-24F
                     : magnitude < 0x7C00
                         ? (single){.bits = (uint32_t)(magnitude + 0x1C000) << 13}.real
                         : INFINITY;
        x[i] = magnitude > 0x7C00 ? NAN : in[i] & 0x8000 ? -size : size;
    }
}

void gg_encode_each(gg_dtype type, const gg_element *x, int64_t count, void *bytes) {
    size_t size = (size_t)gg_dtype_bytes(type);
    if (type == GG_FLOAT32) {
        encode_singles((const double *)x, count, bytes);
    } else if (type == GG_FLOAT16 || type == GG_BFLOAT16) {
        double rounded[512];
        for (int64_t i = 0; i < count; i += GG_COUNT(rounded)) {
            int64_t length = MIN(count - i, GG_COUNT(rounded));
            gg_round_each(type, (const double *)x + i, rounded, length);
            encode_rounded_halves(gg_dtype_describe(type), rounded, length,
                                  (unaligned_half *)bytes + i);
        }
    } else {
        for (int64_t i = 0; i < count; i++)
            memcpy((char *)bytes + (size_t)i * size, &(uint64_t){gg_encode(type, x[i])}, size);
    }
}

void gg_decode_each(gg_dtype type, const void *bytes, int64_t count, gg_element *x) {
    size_t size = (size_t)gg_dtype_bytes(type);
    if (type == GG_FLOAT32) {
        decode_singles(bytes, count, (double *)x);
    } else if (type == GG_FLOAT16 || type == GG_BFLOAT16) {
        (type == GG_FLOAT16 ? decode_float16s : decode_bfloat16s)(bytes, count, (double *)x);
    } else {
        for (int64_t i = 0; i < count; i++) {
            uint64_t bits = 0;
            memcpy(&bits, (const char *)bytes + (size_t)i * size, size);
            x[i] = gg_decode(type, bits);
        }
    }
}

typedef struct {
    const gg_tensor *tensor;
    char *bytes;
} transfer;

static void pack_chunk(void *context, int64_t first, int64_t end) {
    const gg_tensor *x = ((transfer *)context)->tensor;
    char *out = ((transfer *)context)->bytes + first * gg_dtype_bytes(x->type);
    gg_encode_each(x->type, x->elements + first, end - first, out);
}

void gg_tensor_pack(const gg_tensor *tensor, void *bytes) {
    if (tensor->packed)
        gg_copy_bytes(bytes, tensor->packed,
                      (size_t)(tensor->count * gg_dtype_bytes(tensor->type)));
    else
        gg_in_chunks(tensor->count, pack_chunk, &(transfer){tensor, bytes});
}

static void unpack_chunk(void *context, int64_t first, int64_t end) {
    const gg_tensor *x = ((transfer *)context)->tensor;
    const char *in = ((transfer *)context)->bytes + first * gg_dtype_bytes(x->type);
    gg_decode_each(x->type, in, end - first, x->elements + first);
}

void gg_tensor_unpack(gg_tensor *tensor, const void *bytes) {
    if (tensor->packed)
        gg_copy_bytes(tensor->packed, bytes,
                      (size_t)(tensor->count * gg_dtype_bytes(tensor->type)));
    else
        gg_in_chunks(tensor->count, unpack_chunk, &(transfer){tensor, (char *)bytes});
}

const gg_element *gg_tensor_read(const gg_tensor *tensor, int64_t first, int64_t count,
                                 gg_element *room) {
    if (!tensor->packed)
        return tensor->elements + first;
    gg_decode_each(tensor->type, tensor->packed + first * gg_dtype_bytes(tensor->type), count,
                   room);
    return room;
}
