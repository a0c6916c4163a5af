// The random moves of a noise pass.
#pragma once

#include "harness/judge/noise/kernel_error.h"

// Real roundings are not always independent: equal values round alike, and a row may share one
// rounded sum or factor. So in every other pass, the draws are shared in those ways.
typedef struct gg_draws {
    gg_key key;
    bool are_shared;
} gg_draws;

// A floating format, with no largest value.
typedef struct gg_format_bits {
    int precision, min_exponent;
    bool flushes; // its subnormal numbers to zero, perhaps
} gg_format_bits;

// Sets `y` to `x`, moved as by a rounding. `widths` may be NULL; where one is wider than a unit in
// the last place, it takes that unit's place.
void gg_jitter(const gg_tensor *x, gg_format_bits format, const double *widths, gg_draws draws,
               gg_tensor *y);

// Moves a kernel's result by its error.
void gg_jitter_by(gg_tensor *y, const gg_kernel_error *error, gg_draws draws);

// The `widths` of a sum, which may be rounded at the size of its terms. The caller holds them.
gg_status gg_widths_of_sum(const gg_tensor *y, const gg_kernel_error *error, gg_format_bits format,
                           gg_tensor **widths);
