// Comparing two tensors, element by element. Either may be packed.
#pragma once

#include "core/result/result.h"
#include "core/tensor/tensor.h"

// An element may be off by atol + rtol |expected| + each[i].
typedef struct gg_allowance {
    double rtol, atol;
    const double *each; // may be NULL
    const bool *open;   // elements that cannot be judged; may be NULL
    bool rounds_once;   // add half a unit in the last place of the actual tensor's type
} gg_allowance;

typedef struct gg_comparison {
    double used;       // the worst error over its allowance
    gg_test_kind test; // that which `used` is from
    int64_t worst;     // -1 if there are no elements
    int64_t over;
    int64_t over_special; // of those, how many are infinite or NaN on either side
    int64_t excused;      // over their allowance, but open
    int64_t overflowed;   // rightly infinite, since the expected value is too large for the type
} gg_comparison;

// NULL if `actual` has the type and the shape.
const char *gg_compare_form(gg_arena *arena, gg_dtype type, const gg_shape *shape,
                            const gg_tensor *actual);

// For tensors of one shape. NaN equals NaN, and infinities must match in sign. Integers may be
// off by each[i] alone.
gg_comparison gg_compare(const gg_tensor *expected, const gg_tensor *actual,
                         const gg_allowance *allowance);

// What a backend may flush to zero: the smallest normal number of its arithmetic.
double gg_smallest_normal(gg_dtype type);

// A rough allowance for where noise is not measured: some roundings of the tensor's peak.
double gg_peak_allowance(gg_dtype type, double peak);

// With enough digits to tell the type's values apart.
const char *gg_element_text(gg_arena *arena, const gg_tensor *tensor, int64_t position);

gg_worst gg_worst_of(gg_arena *arena, const gg_comparison *comparison, const gg_tensor *expected,
                     const gg_tensor *actual);

// ": 3.2x its " and the name of an element's limit, or the same for another test. "" past all
// measure.
const char *gg_excess_text(gg_arena *arena, const gg_worst *worst, const char *element_limit);
