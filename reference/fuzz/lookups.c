// Indices of a fixed type, and the tables of rotary embeddings.
#include "reference/fuzz/lookups.h"

#include <sys/param.h>

gg_fuzz_tensor *gg_fuzz_indices_of(gg_fuzz *f, const char *name, gg_dtype type, gg_shape shape,
                                   int64_t count) {
    gg_pick_type(f, gg_format(f->arena, "type of %s", name), GG_TYPE_BIT(type)); // settles it
    return gg_fuzz_indices(f, name, shape, count, false);
}

int64_t gg_fuzz_angles(gg_fuzz *f, int64_t least, int64_t pairs) {
    int64_t rows = gg_pick_count(f, "positions");
    rows = MAX(rows, least);
    gg_fuzz_input(f, "cos_cache", GG_SHAPE(rows, pairs), &gg_values_within_one);
    gg_fuzz_input(f, "sin_cache", GG_SHAPE(rows, pairs), &gg_values_within_one);
    return rows;
}
