// Tensors: contiguous, row-major and counted by reference.
//
// Whatever its type, an element takes eight bytes: a double for floating types, an int64_t for
// the rest (a uint64 as its bits). So a kernel is written once for all floats and once for all
// integers, and a float32 tensor can carry a float64 result. core/tensor/codec.h has the stored
// forms. A tensor does not change once a second reference to it exists.
//
// What is large and kept for long, such as a weight or a backend's result, is *packed*: it has only
// its stored form, and is widened for as long as it is read. All functions here take either kind.
#pragma once

#include "core/base/arena.h"
#include "core/tensor/dtype.h"
#include "core/tensor/shape.h"

typedef union gg_element {
    double real;
    int64_t integer;
} gg_element;

typedef struct gg_tensor {
    gg_dtype type;
    gg_shape shape;
    int64_t count;
    union { // NULL in a tensor that is packed, or only describes
        double *real;
        int64_t *integer;
        gg_element *elements;
    };
    char *packed;
    struct gg_tensor *owner; // of the elements, in a view
    gg_arena *store;         // of an owner that has only that; see gg_tensor_create_store
    _Atomic int references;
} gg_tensor;

// Zeros. The caller holds one reference.
gg_status gg_tensor_create(gg_dtype type, const gg_shape *shape, gg_tensor **tensor);

// The same, for a caller that sets every element.
gg_status gg_tensor_allocate(gg_dtype type, const gg_shape *shape, gg_tensor **tensor);

// It is never packed.
gg_status gg_tensor_copy(const gg_tensor *source, gg_tensor **copy);

// Whether a tensor of this kind is worth packing.
bool gg_packs(gg_dtype type, int64_t count);

// What it takes to keep so many elements.
double gg_tensor_bytes(gg_dtype type, int64_t count);

// A tensor with a copy of this stored form, packed if that is worth it.
gg_status gg_tensor_from_bytes(gg_dtype type, const gg_shape *shape, const void *bytes,
                               gg_tensor **tensor);

// An empty tensor whose `store` lives as long as it does, and a packed view of bytes in that store.
gg_status gg_tensor_create_store(gg_tensor **owner);
gg_status gg_tensor_borrow(const gg_tensor *owner, gg_dtype type, const gg_shape *shape,
                           const void *bytes, gg_tensor **tensor);

// New references to the same values. The first has elements. The second is rounded to its type, and
// packed if that is worth it.
gg_status gg_tensor_widened(const gg_tensor *tensor, gg_tensor **wide);
gg_status gg_tensor_stored(const gg_tensor *tensor, gg_tensor **stored);

// Puts a widened tensor, held by the arena, in place of each that is packed. Any may be NULL.
gg_status gg_tensors_widen(gg_arena *arena, gg_tensor **tensors, int count);

// The same elements under another shape of the same count, and a type of the same kind.
gg_status gg_tensor_view(const gg_tensor *source, gg_dtype type, const gg_shape *shape,
                         gg_tensor **view);

// A copy in another type, which is not packed. Floats are rounded and saturate; integers must fit.
gg_status gg_tensor_convert(const gg_tensor *source, gg_dtype type, gg_tensor **converted);

// A new reference to the values as their own type would store them: a copy only if any changes.
gg_status gg_tensor_rounded(const gg_tensor *exact, gg_tensor **rounded);

// All three accept NULL.
gg_tensor *gg_tensor_retain(const gg_tensor *tensor);
void gg_tensor_release(gg_tensor *tensor);
// Hands the caller's reference to the arena.
gg_tensor *gg_tensor_keep(gg_arena *arena, gg_tensor *tensor);

void gg_tensors_release(gg_tensor **tensors, int count);

// gg_tensor_create, with the reference held by the arena.
gg_status gg_tensor_create_in(gg_arena *arena, gg_dtype type, const gg_shape *shape,
                              gg_tensor **tensor);

// Either may be NULL.
bool gg_same_bits(const gg_tensor *a, const gg_tensor *b);

gg_element gg_tensor_element(const gg_tensor *tensor, int64_t position);

// An element of any type, as a double.
double gg_tensor_at(const gg_tensor *tensor, int64_t position);

// The largest finite magnitude, or 0.
double gg_tensor_peak(const gg_tensor *tensor);

// Whether it holds no infinity and no NaN.
bool gg_tensor_is_finite(const gg_tensor *tensor);

// The position of the first element of the largest magnitude, a NaN being larger than all. The
// tensor is floating, and not empty.
int64_t gg_tensor_extreme(const gg_tensor *tensor);

// "float32[2,3]"
const char *gg_type_text(gg_arena *arena, gg_dtype type, const gg_shape *shape);

// What a graph takes or gives. An optional that holds something is that thing.
typedef enum gg_kind { GG_KIND_TENSOR, GG_KIND_SEQUENCE, GG_KIND_NOTHING } gg_kind;

typedef struct gg_datum {
    gg_kind kind;
    int count; // 1 for a tensor
    gg_tensor **tensors;
} gg_datum;

gg_datum gg_datum_of(gg_arena *arena, gg_tensor *tensor);
