// The largest magnitude in a tensor. Magnitudes are in the order of their bits, in the stored forms
// too, and a maximum of integers is vectorised.
#include "core/base/machine.h"
#include "core/base/parallel.h"
#include "core/tensor/codec.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum { BLOCK = 2048 };

#define LARGEST_BITS(name, word, all_but_sign)                                                     \
    GG_VECTORISED static int64_t name(const char *bytes, int64_t count, int64_t most) {            \
        word peak = 0, limit = (word)MIN(most, all_but_sign);                                      \
        for (int64_t i = 0; i < count; i++) {                                                      \
            word bits;                                                                             \
            memcpy(&bits, bytes + (size_t)i * sizeof bits, sizeof bits);                           \
            bits &= (all_but_sign);                                                                \
            bits &= (word) - (bits <= limit);                                                      \
            peak = MAX(peak, bits);                                                                \
        }                                                                                          \
        return peak;                                                                               \
    }

LARGEST_BITS(largest_half, int16_t, INT16_MAX)
LARGEST_BITS(largest_single, int32_t, INT32_MAX)
LARGEST_BITS(largest_double, int64_t, INT64_MAX)

// As the bits of a double.
static int64_t largest_among(const gg_tensor *x, int64_t first, int64_t count, bool is_finite) {
    gg_dtype type = x->packed ? x->type : GG_FLOAT64;
    int size = gg_dtype_bytes(type);
    int64_t most = is_finite ? (int64_t)gg_encode(type, (gg_element){INFINITY}) - 1 : INT64_MAX;
    const char *bytes = (x->packed ? x->packed : (const char *)x->elements) + first * size;
    int64_t bits = (size == 2   ? largest_half
                    : size == 4 ? largest_single
                                : largest_double)(bytes, count, most);
    return gg_decode(type, (uint64_t)bits).integer & INT64_MAX;
}

typedef struct {
    int64_t bits, start; // of its block
} magnitude;

typedef struct {
    const gg_tensor *tensor;
    bool is_finite;
    magnitude *largest; // by chunk
} peak_search;

static void search_chunk(void *context, int64_t first, int64_t end) {
    const peak_search *s = context;
    magnitude *largest = &s->largest[first / GG_CHUNK];
    for (int64_t i = first; i < end; i += BLOCK) {
        int64_t bits = largest_among(s->tensor, i, MIN(end - i, BLOCK), s->is_finite);
        if (bits > largest->bits)
            *largest = (magnitude){bits, i};
    }
}

static magnitude find_largest(const gg_tensor *tensor, bool is_finite) {
    gg_arena arena = {0};
    magnitude largest = {0};
    int64_t chunks = gg_chunk_count(tensor->count);
    peak_search s = {tensor, is_finite, chunks > 1 ? GG_NEW(&arena, magnitude, chunks) : &largest};
    gg_in_chunks(tensor->count, search_chunk, &s);
    for (int64_t i = 0; i < chunks; i++)
        largest = s.largest[i].bits > largest.bits ? s.largest[i] : largest;
    gg_arena_free(&arena);
    return largest;
}

double gg_tensor_peak(const gg_tensor *tensor) {
    if (gg_is_floating(tensor->type))
        return (gg_element){.integer = find_largest(tensor, true).bits}.real;
    double peak = 0;
    for (int64_t i = 0; i < tensor->count; i++)
        peak = fmax(peak, fabs(gg_tensor_at(tensor, i)));
    return peak;
}

bool gg_tensor_is_finite(const gg_tensor *tensor) {
    return !gg_is_floating(tensor->type) ||
           find_largest(tensor, false).bits < (gg_element){INFINITY}.integer;
}

int64_t gg_tensor_extreme(const gg_tensor *tensor) {
    magnitude largest = find_largest(tensor, false);
    int64_t position = largest.start;
    while (largest_among(tensor, position, 1, false) != largest.bits)
        position++;
    return position;
}
