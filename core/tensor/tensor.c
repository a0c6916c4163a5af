// The life of a tensor.
#include "core/tensor/tensor.h"

#include "core/base/limit.h"
#include "core/base/machine.h"
#include "core/base/parallel.h"
#include "core/tensor/codec.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { FEWEST_PACKED = 9, BLOCK = 512 };

static gg_status describe(gg_dtype type, const gg_shape *shape, gg_tensor **tensor) {
    GG_TRY(gg_shape_check(shape));
    gg_tensor *made = calloc(1, sizeof *made);
    if (!made)
        return GG_FAIL(GG_SYSTEM, "out of memory");
    made->type = type;
    made->shape = *shape;
    made->count = gg_shape_count(shape);
    made->references = 1;
    *tensor = made;
    return GG_OK;
}

typedef enum { ZEROS, UNSET, PACKED } content;

static gg_status create(gg_dtype type, const gg_shape *shape, content with, gg_tensor **tensor) {
    GG_TRY(gg_shape_check(shape));
    size_t count = (size_t)MAX(gg_shape_count(shape), 1),
           size = with == PACKED ? (size_t)gg_dtype_bytes(type) : sizeof(gg_element);
    GG_TRY_AT(gg_limit_check(GG_LIMIT_MEMORY, (double)count * (double)size), "a tensor of shape %s",
              GG_SHAPE_TEXT(shape));
    void *memory = with == ZEROS ? calloc(count, size) : malloc(count * size);
    if (!memory || describe(type, shape, tensor) != GG_OK) {
        free(memory);
        return GG_FAIL(GG_SYSTEM, "no memory for a tensor of shape %s", GG_SHAPE_TEXT(shape));
    }
    gg_prefer_huge_pages(memory, count * size);
    if (with == PACKED)
        (*tensor)->packed = memory;
    else
        (*tensor)->elements = memory;
    return GG_OK;
}

gg_status gg_tensor_create(gg_dtype type, const gg_shape *shape, gg_tensor **tensor) {
    return create(type, shape, ZEROS, tensor);
}

gg_status gg_tensor_allocate(gg_dtype type, const gg_shape *shape, gg_tensor **tensor) {
    return create(type, shape, UNSET, tensor);
}

gg_status gg_tensor_create_in(gg_arena *arena, gg_dtype type, const gg_shape *shape,
                              gg_tensor **tensor) {
    GG_TRY(gg_tensor_create(type, shape, tensor));
    gg_tensor_keep(arena, *tensor);
    return GG_OK;
}

gg_status gg_tensor_copy(const gg_tensor *source, gg_tensor **copy) {
    GG_TRY(gg_tensor_allocate(source->type, &source->shape, copy));
    if (source->packed)
        gg_tensor_unpack(*copy, source->packed);
    else
        memcpy((*copy)->elements, source->elements, (size_t)source->count * sizeof(gg_element));
    return GG_OK;
}

gg_status gg_tensor_view(const gg_tensor *source, gg_dtype type, const gg_shape *shape,
                         gg_tensor **view) {
    if (source->packed && type != source->type) {
        GG_TRY(gg_tensor_allocate(source->type, shape, view));
        gg_tensor_unpack(*view, source->packed);
        (*view)->type = type;
        return GG_OK;
    }
    GG_TRY(describe(type, shape, view));
    (*view)->elements = source->elements;
    (*view)->packed = source->packed;
    (*view)->owner = gg_tensor_retain(source->owner ? source->owner : source);
    return GG_OK;
}

bool gg_packs(gg_dtype type, int64_t count) {
    return count >= FEWEST_PACKED && gg_is_real(type) && type != GG_FLOAT64;
}

double gg_tensor_bytes(gg_dtype type, int64_t count) {
    return (double)count * (gg_packs(type, count) ? gg_dtype_bytes(type) : (int)sizeof(gg_element));
}

gg_status gg_tensor_from_bytes(gg_dtype type, const gg_shape *shape, const void *bytes,
                               gg_tensor **tensor) {
    GG_TRY(create(type, shape, gg_packs(type, gg_shape_count(shape)) ? PACKED : UNSET, tensor));
    gg_tensor_unpack(*tensor, bytes);
    return GG_OK;
}

gg_status gg_tensor_create_store(gg_tensor **owner) {
    GG_TRY(describe(GG_NO_TYPE, &GG_SCALAR_SHAPE, owner));
    if (((*owner)->store = calloc(1, sizeof(gg_arena))))
        return GG_OK;
    gg_tensor_release(*owner);
    return GG_FAIL(GG_SYSTEM, "out of memory");
}

gg_status gg_tensor_borrow(const gg_tensor *owner, gg_dtype type, const gg_shape *shape,
                           const void *bytes, gg_tensor **tensor) {
    GG_TRY(describe(type, shape, tensor));
    (*tensor)->packed = (char *)bytes;
    (*tensor)->owner = gg_tensor_retain(owner);
    return GG_OK;
}

gg_status gg_tensor_widened(const gg_tensor *tensor, gg_tensor **wide) {
    if (tensor && tensor->packed)
        return gg_tensor_copy(tensor, wide);
    *wide = gg_tensor_retain(tensor);
    return GG_OK;
}

gg_status gg_tensor_stored(const gg_tensor *tensor, gg_tensor **stored) {
    if (tensor->packed || !gg_packs(tensor->type, tensor->count))
        return gg_tensor_rounded(tensor, stored);
    GG_TRY(create(tensor->type, &tensor->shape, PACKED, stored));
    gg_tensor_pack(tensor, (*stored)->packed);
    return GG_OK;
}

gg_status gg_tensors_widen(gg_arena *arena, gg_tensor **tensors, int count) {
    for (int i = 0; i < count; i++)
        if (tensors[i] && tensors[i]->packed) {
            GG_TRY(gg_tensor_copy(tensors[i], &tensors[i]));
            gg_tensor_keep(arena, tensors[i]);
        }
    return GG_OK;
}

static bool convert_element(const gg_tensor *source, int64_t i, gg_tensor *target) {
    double number = gg_tensor_at(source, i);
    if (gg_is_floating(target->type)) {
        target->real[i] = gg_round_saturating(target->type, number);
        return true;
    }
    bool floating = gg_is_floating(source->type);
    if (floating && !(number >= -0x1p63 && number < 0x1p64 && number == trunc(number)))
        return false;
    int64_t whole = target->integer[i] = !floating    ? source->integer[i]
                                         : number < 0 ? (int64_t)number
                                                      : (int64_t)(uint64_t)number;
    if (target->type == GG_BOOL)
        return whole == 0 || whole == 1;
    return gg_wrap(target->type, whole) == whole && (gg_tensor_at(target, i) < 0) == (number < 0);
}

typedef struct {
    const gg_tensor *source;
    gg_tensor *target;
} conversion;

GG_VECTORISED static void saturate(const double *x, double largest, int64_t count, double *y) {
    for (int64_t i = 0; i < count; i++)
        y[i] = ((fabs(x[i]) > largest) & (fabs(x[i]) < INFINITY)) ? copysign(largest, x[i]) : x[i];
}

static void convert_floats(void *context, int64_t first, int64_t end) {
    const conversion *c = context;
    gg_dtype type = c->target->type;
    for (int64_t i = first; i < end; i += BLOCK) {
        int64_t length = MIN(end - i, BLOCK);
        gg_element *y = c->target->elements + i;
        saturate((const double *)gg_tensor_read(c->source, i, length, y),
                 gg_dtype_describe(type)->largest, length, (double *)y);
        gg_round_each(type, (double *)y, (double *)y, length);
    }
}

gg_status gg_tensor_convert(const gg_tensor *source, gg_dtype type, gg_tensor **converted) {
    gg_tensor *target;
    GG_TRY(gg_tensor_allocate(type, &source->shape, &target));
    bool are_floats = gg_is_floating(source->type) && gg_is_floating(type);
    if (are_floats)
        gg_in_chunks(source->count, convert_floats, &(conversion){source, target});
    for (int64_t i = 0; !are_floats && i < source->count; i++)
        if (!convert_element(source, i, target)) {
            gg_tensor_release(target);
            return GG_FAIL(GG_INVALID, "the value %.17g does not fit %s", gg_tensor_at(source, i),
                           gg_dtype_name(type));
        }
    *converted = target;
    return GG_OK;
}

gg_status gg_tensor_rounded(const gg_tensor *exact, gg_tensor **rounded) {
    if (!gg_is_floating(exact->type) || exact->packed ||
        !gg_rounding_changes(exact->type, exact->real, exact->count)) {
        *rounded = gg_tensor_retain(exact);
        return GG_OK;
    }
    GG_TRY(gg_tensor_allocate(exact->type, &exact->shape, rounded));
    gg_round_each(exact->type, exact->real, (*rounded)->real, exact->count);
    return GG_OK;
}

gg_tensor *gg_tensor_retain(const gg_tensor *tensor) {
    gg_tensor *shared = (gg_tensor *)tensor;
    if (shared)
        shared->references++;
    return shared;
}

void gg_tensor_release(gg_tensor *tensor) {
    if (!tensor || --tensor->references > 0)
        return;
    if (tensor->owner)
        gg_tensor_release(tensor->owner);
    else
        free(tensor->packed ? tensor->packed : (void *)tensor->elements);
    if (tensor->store)
        gg_arena_free(tensor->store);
    free(tensor->store);
    free(tensor);
}

void gg_tensors_release(gg_tensor **tensors, int count) {
    for (int i = 0; i < count; i++) {
        gg_tensor_release(tensors[i]);
        tensors[i] = NULL;
    }
}

static void release_deferred(void *tensor) {
    gg_tensor_release(tensor);
}

gg_tensor *gg_tensor_keep(gg_arena *arena, gg_tensor *tensor) {
    if (tensor)
        gg_arena_defer(arena, release_deferred, tensor);
    return tensor;
}

bool gg_same_bits(const gg_tensor *a, const gg_tensor *b) {
    if (!a || !b)
        return a == b;
    bool same = a->type == b->type && gg_shape_equal(&a->shape, &b->shape);
    if (same && a->packed && b->packed)
        return !memcmp(a->packed, b->packed, (size_t)(a->count * gg_dtype_bytes(a->type)));
    for (int64_t i = 0; same && i < a->count; i += BLOCK) {
        gg_element left[BLOCK], right[BLOCK];
        int64_t count = MIN(BLOCK, a->count - i);
        same =
            !memcmp((const char *)gg_tensor_read(a, i, count, left),
                    (const char *)gg_tensor_read(b, i, count, right), (size_t)count * sizeof *left);
    }
    return same;
}

gg_element gg_tensor_element(const gg_tensor *tensor, int64_t position) {
    return *gg_tensor_read(tensor, position, 1, &(gg_element){0});
}

double gg_tensor_at(const gg_tensor *tensor, int64_t position) {
    if (gg_is_floating(tensor->type))
        return gg_tensor_element(tensor, position).real;
    int64_t whole = tensor->integer[position];
    return tensor->type == GG_UINT64 ? (double)(uint64_t)whole : (double)whole;
}

const char *gg_type_text(gg_arena *arena, gg_dtype type, const gg_shape *shape) {
    return gg_format(arena, "%s%s", gg_dtype_name(type), GG_SHAPE_TEXT(shape));
}

gg_datum gg_datum_of(gg_arena *arena, gg_tensor *tensor) {
    return (gg_datum){GG_KIND_TENSOR, 1, gg_arena_copy(arena, &tensor, 1, sizeof(gg_tensor *))};
}
