// Inputs that pick the rows of a table, in fuzzing.
#pragma once

#include "reference/fuzz/fuzz.h"

// As gg_fuzz_indices, for an input that has one type and no negative values.
gg_fuzz_tensor *gg_fuzz_indices_of(gg_fuzz *f, const char *name, gg_dtype type, gg_shape shape,
                                   int64_t count);

// The inputs cos_cache and sin_cache, with at least `least` rows. Returns how many they have.
int64_t gg_fuzz_angles(gg_fuzz *f, int64_t least, int64_t pairs);
