// Seeded data for the property tests.
#include "tests/core/samples.h"

#include "core/tensor/codec.h"
#include "tests/support/support.h"

#include <math.h>

int64_t gg_sample_integer(int64_t lowest, int64_t highest) {
    static int64_t position;
    return gg_random_integer(gg_key_name((gg_key){0}, "samples"), position++, lowest, highest);
}

gg_shape gg_sample_shape(void) {
    gg_shape shape = {.rank = (int)gg_sample_integer(0, 4)};
    for (int i = 0; i < shape.rank; i++)
        shape.dim[i] = gg_sample_integer(0, 9) ? gg_sample_integer(1, 5) : 0;
    return shape;
}

gg_tensor *gg_sample_tensor(gg_dtype type, gg_shape shape) {
    gg_tensor *tensor;
    GG_ASSERT_OK(gg_tensor_create_in(gg_test_arena(), type, &shape, &tensor));
    int unused = type == GG_BOOL ? 63 : 64 - gg_dtype_describe(type)->bits;
    for (int64_t i = 0; i < tensor->count; i++)
        tensor->elements[i] =
            gg_decode(type, (uint64_t)gg_sample_integer(INT64_MIN, INT64_MAX) >> unused);
    return tensor;
}

bool gg_same_real(double a, double b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

void gg_assert_same_tensor(const gg_tensor *actual, const gg_tensor *expected) {
    bool same = actual->type == expected->type && gg_shape_equal(&actual->shape, &expected->shape);
    for (int64_t i = 0; same && i < actual->count; i++)
        same = gg_is_floating(actual->type)
                   ? gg_same_real(gg_tensor_at(actual, i), gg_tensor_at(expected, i))
                   : actual->integer[i] == expected->integer[i];
    cr_assert(same, "%s\nis not\n%s", gg_tensor_spelled(actual), gg_tensor_spelled(expected));
}

const char *gg_tensor_spelled(const gg_tensor *tensor) {
    gg_arena *arena = gg_test_arena();
    gg_strings words = {0};
    gg_strings_add(arena, &words, gg_type_text(arena, tensor->type, &tensor->shape));
    for (int64_t i = 0; i < tensor->count; i++)
        gg_strings_add(arena, &words, gg_format(arena, "%g", gg_tensor_at(tensor, i)));
    return gg_strings_join(arena, &words, " ");
}
