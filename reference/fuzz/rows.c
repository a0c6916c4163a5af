// The axes and the data of reductions, running totals and normalisations.
#include "reference/fuzz/rows.h"

enum { FEW = 12 };

#define TERMS                                                                                      \
    "default|exact|some_zeros|some_special|masked_rows|{uniform: [1, 2]}|outliers|large_mean|"     \
    "negative_mean|large_squares|cancelling|{normal: [0, 0.001]}"

const gg_row_fills gg_term_values = {
    &(const gg_fills){TERMS, "default|{integers: [0, 1]}|large_integers"},
    &(const gg_fills){TERMS, "default|{integers: [0, 1]}|{integers: [0, 1000]}"}};

const gg_row_fills gg_squared_values = {
    &(const gg_fills){TERMS, "default|{integers: [0, 1]}|{integers: [0, 10000]}"},
    &(const gg_fills){TERMS, "default|{integers: [0, 1]}"}};

const gg_row_fills gg_factor_values = {
    &(const gg_fills){"default|exact|some_zeros|some_special|{uniform: [1, 2]}|{normal: [0, 8]}",
                      "default|{integers: [0, 1]}|{integers: [3, 5]}"},
    &(const gg_fills){"{uniform: [0.99, 1.01]}|{uniform: [-1.01, -0.99]}|{choice: [-1, 1]}|exact",
                      "1|{integers: [0, 1]}"}};

const gg_fills gg_normalised_values = {
    "default|exact|some_zeros|some_nans|{uniform: [1, 2]}|outliers|large_mean|negative_mean|"
    "large_products|large_squares|{normal: [0, 0.001]}|0|3"};

const gg_fills *gg_fills_for_rows(const gg_row_fills *fills, int64_t length) {
    return length <= FEW ? fills->few : fills->many;
}

void gg_fuzz_reduction(gg_fuzz *f, gg_shape shape, const gg_row_fills *fills) {
    int64_t axes[GG_MAX_RANK], length = 1;
    int count = gg_pick_axes(f, "axes", shape.rank, axes);
    if (count ||
        (gg_fuzz_has(f, "noop_with_empty_axes") && gg_pick_flag(f, "an empty list of axes")))
        gg_fuzz_ints(f, "axes", axes, count);
    for (int i = 0; i < count; i++)
        length *= shape.dim[(axes[i] + shape.rank) % shape.rank];
    gg_fuzz_input(f, "data", shape,
                  gg_fills_for_rows(fills, count ? length : gg_shape_count(&shape)));
}

void gg_fuzz_statistics(gg_fuzz *f, const gg_shape *shape, int64_t length) {
    if (!length)
        gg_fuzz_refuse(f, "there is nothing to measure");
    // With the default stash, float64 data may be normalised in float32.
    if (f->type == GG_FLOAT64)
        gg_fuzz_set(f, GG_AN_INT("stash_type", GG_FLOAT64));
    gg_fuzz_spend(f, 64 * (double)gg_shape_count(shape));
}

gg_shape gg_fuzz_layers(gg_fuzz *f, gg_dtype scale_type) {
    gg_shape shape = gg_pick_shape(f, 1, 5), layer = {0};
    for (int axis = gg_fuzz_axis(f, shape.rank); axis < shape.rank; axis++)
        layer.dim[layer.rank++] = shape.dim[axis];
    gg_fuzz_statistics(f, &shape, gg_shape_count(&layer));
    gg_fuzz_input(f, f->op->inputs[0].name, shape, &gg_normalised_values);
    if (gg_pick_rare_flag(f, "a broadcast scale", 2))
        layer = gg_pick_broadcast(f, "shape of the scale", shape);
    gg_fuzz_typed(f, f->op->inputs[1].name, scale_type, layer, &gg_moderate_values);
    return layer;
}

int64_t gg_pick_divisor(gg_fuzz *f, const char *name, int64_t number) {
    int64_t least = 1, middle = 1;
    for (int64_t i = 2; i * i <= number; i++)
        if (number % i == 0) {
            least = least == 1 ? i : least;
            middle = i;
        }
    const int64_t divisors[] = {1, number, least, number / least, middle};
    int form = gg_pick_index(
        f, name,
        number < 2   ? "1"
        : least == 1 ? "1|the whole"
                     : "1|the whole|the least factor|the greatest factor|a middle factor");
    return divisors[form];
}
