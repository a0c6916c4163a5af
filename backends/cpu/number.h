// The type `number` that this translation unit computes in, and whole-array arithmetic on it.
// Each name that leaves such a unit goes through GG_TYPED, which appends the type's name.
#pragma once

#include <float.h>
#include <tgmath.h>

#include "cpu/kernel.h"

#if defined GG_CPU_FLOAT64
typedef double number;
#define GG_TYPED(name) name##_float64
#define GG_CPU_REAL 1
#elif defined GG_CPU_INT64
typedef int64_t number;
#define GG_TYPED(name) name##_int64
#define GG_CPU_REAL 0
#elif defined GG_CPU_UINT64
typedef uint64_t number;
#define GG_TYPED(name) name##_uint64
#define GG_CPU_REAL 0
#else
typedef float number;
#define GG_TYPED(name) name##_float32
#define GG_CPU_REAL 1
#endif

#define GG_CPU_ELEMENTWISE (GG_BACKEND_STRIDED | GG_BACKEND_IN_PLACE)
#define GG_CPU_ELEMENTWISE_BOTH_WAYS                                                               \
    (GG_CPU_ELEMENTWISE | GG_BACKEND_STRIDED_BACKWARD | GG_BACKEND_IN_PLACE_BACKWARD)

static inline bool gg_cpu_is_nan(number x) {
    return isnan((double)x);
}

static inline number gg_cpu_plus(number a, number b) {
    return a + b;
}

static inline number gg_cpu_times(number a, number b) {
    return a * b;
}

// Unlike fmax and fmin, these pass a NaN on.
static inline number gg_cpu_larger(number a, number b) {
    return a > b || gg_cpu_is_nan(a) ? a : b;
}

static inline number gg_cpu_smaller(number a, number b) {
    return a < b || gg_cpu_is_nan(a) ? a : b;
}

#define gg_cpu_map GG_TYPED(gg_cpu_map)
#define gg_cpu_combine GG_TYPED(gg_cpu_combine)
#define gg_cpu_scalar GG_TYPED(gg_cpu_scalar)
#define gg_cpu_scale GG_TYPED(gg_cpu_scale)
#define gg_cpu_sum GG_TYPED(gg_cpu_sum)
#define gg_cpu_dot GG_TYPED(gg_cpu_dot)
#define gg_cpu_peak GG_TYPED(gg_cpu_peak)
#define gg_cpu_sum_to GG_TYPED(gg_cpu_sum_to)
#define gg_cpu_unary_forward GG_TYPED(gg_cpu_unary_forward)
#define gg_cpu_unary_backward GG_TYPED(gg_cpu_unary_backward)
#define gg_cpu_fold_forward GG_TYPED(gg_cpu_fold_forward)

// number/algebra.c

typedef number gg_cpu_binary(number a, number b);

// y = f(a, b), with a and b broadcast to y; y may be either of them.
void gg_cpu_map(gg_cpu_call *call, const gg_cpu_array *y, gg_cpu_binary *f, const gg_cpu_array *a,
                const gg_cpu_array *b);

// The same into a new array.
gg_cpu_array *gg_cpu_combine(gg_cpu_call *call, gg_cpu_binary *f, const gg_cpu_array *a,
                             const gg_cpu_array *b);
gg_cpu_array *gg_cpu_scalar(gg_cpu_call *call, number value);
void gg_cpu_scale(const gg_cpu_array *x, number factor);

// Sums are pairwise, so that their error hardly grows with the count.
number gg_cpu_sum(const number *x, int64_t count);
number gg_cpu_dot(const number *a, const number *b, int64_t count);
number gg_cpu_peak(const number *x, int64_t count); // the largest, or NaN

// Sums x over the axes along which y would be broadcast to it. Does nothing if y is NULL.
void gg_cpu_sum_to(gg_cpu_call *call, const gg_cpu_array *y, const gg_cpu_array *x);

// number/elementwise.c

// One element of a unary operator, with the values of the operator's float attributes.
typedef struct gg_cpu_point {
    number x, y, dy, alpha, beta;
} gg_cpu_point;

// The `detail` of an operator that uses the two kernels below. `alpha` and `beta` are the
// defaults of the first two attributes that the operator lists.
typedef struct gg_cpu_unary {
    number (*value)(const gg_cpu_point *p);
    number (*gradient)(const gg_cpu_point *p);
    float alpha, beta;
} gg_cpu_unary;

void gg_cpu_unary_forward(gg_cpu_call *call);
void gg_cpu_unary_backward(gg_cpu_call *call);

// The `detail` of an operator that folds its inputs, broadcast together, from the left.
typedef struct gg_cpu_fold {
    gg_cpu_binary *f;
} gg_cpu_fold;

void gg_cpu_fold_forward(gg_cpu_call *call);
