// One call of a kernel: its memory, its errors, and the tensors that it trades with the host.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "cpu/kernel.h"

struct gg_cpu_block {
    struct gg_cpu_block *next;
    max_align_t data[];
};

// A result that is computed in another type than the host's buffer has.
struct gg_cpu_rounding {
    struct gg_cpu_rounding *next;
    gg_backend_tensor to;
    const gg_cpu_array *from;
};

gg_backend_status gg_cpu_run(gg_cpu_call *call, gg_cpu_kernel *kernel) {
    if (setjmp(call->escape) == 0) {
        kernel(call);
        for (const struct gg_cpu_rounding *r = call->roundings; r; r = r->next)
            gg_cpu_convert(r->to.data, r->to.type, r->from->data, r->from->type, r->from->count);
    }
    while (call->blocks) {
        struct gg_cpu_block *block = call->blocks;
        call->blocks = block->next;
        free(block);
    }
    return call->status;
}

void gg_cpu_require(gg_cpu_call *call, bool condition, const char *format, ...) {
    if (condition)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(call->host->error->text, sizeof call->host->error->text, format, arguments);
    va_end(arguments);
    call->status = GG_BACKEND_FAILED;
    longjmp(call->escape, 1);
}

void gg_cpu_decline(gg_cpu_call *call, const char *reason) {
    snprintf(call->host->error->text, sizeof call->host->error->text, "%s", reason);
    call->status = GG_BACKEND_UNSUPPORTED;
    longjmp(call->escape, 1);
}

static struct gg_cpu_block *allocate(gg_cpu_call *call, int64_t count, size_t size) {
    bool fits = count >= 0 && (uint64_t)count <= PTRDIFF_MAX / 2 / size;
    struct gg_cpu_block *block = fits ? malloc(sizeof *block + (size_t)count * size) : NULL;
    gg_cpu_require(call, block, "no memory for %" PRId64 " elements of %zu bytes", count, size);
    return block;
}

void *gg_cpu_scratch(gg_cpu_call *call, int64_t count, size_t size) {
    struct gg_cpu_block *block = allocate(call, count, size);
    block->next = call->blocks;
    call->blocks = block;
    return block->data;
}

void *gg_cpu_save(gg_cpu_call *call, int64_t count, size_t size) {
    if (!call->node->wants_gradient)
        return gg_cpu_scratch(call, count, size);
    return call->host->saved = allocate(call, count, size);
}

void *gg_cpu_saved(gg_cpu_call *call) {
    gg_cpu_require(call, call->host->saved, "backward was called without the state of forward");
    return call->host->saved;
}

static gg_cpu_shape shape_of(gg_cpu_call *call, const gg_backend_tensor *tensor) {
    gg_cpu_shape shape = {0};
    gg_cpu_append(call, &shape, tensor->rank, tensor->shape);
    return shape;
}

// The 8-, 4- and 2-bit types are only ever moved, as bytes.
static int32_t storage_type(int32_t type) {
    return type > GG_TYPE_BFLOAT16 ? GG_TYPE_UINT8 : type;
}

const gg_cpu_array *gg_cpu_import(gg_cpu_call *call, const gg_backend_tensor *tensor,
                                  int32_t type) {
    gg_cpu_shape shape = shape_of(call, tensor);
    if (gg_cpu_count(call, &shape) == 0)
        return gg_cpu_new(call, storage_type(type), shape);
    gg_cpu_array *view = gg_cpu_wrap(call, tensor->data, storage_type(tensor->type), shape);
    for (int32_t axis = 0; axis < shape.rank; axis++)
        view->strides[axis] = tensor->strides[axis];
    return gg_cpu_as(call, view, storage_type(type));
}

static const gg_backend_tensor *host_input(gg_cpu_call *call, int32_t index) {
    const gg_backend_tensor *tensor = gg_backend_input(call->node, index);
    gg_cpu_require(call, tensor, "input %d is required", index);
    return tensor;
}

gg_cpu_shape gg_cpu_input_shape(gg_cpu_call *call, int32_t index) {
    return shape_of(call, host_input(call, index));
}

const gg_cpu_array *gg_cpu_input_view(gg_cpu_call *call, int32_t index) {
    return gg_cpu_import(call, host_input(call, index), call->type);
}

const gg_cpu_array *gg_cpu_input_as(gg_cpu_call *call, int32_t index, int32_t type) {
    return gg_cpu_pack(call, gg_cpu_import(call, host_input(call, index), type));
}

const gg_cpu_array *gg_cpu_input(gg_cpu_call *call, int32_t index) {
    return gg_cpu_input_as(call, index, call->type);
}

const gg_cpu_array *gg_cpu_optional(gg_cpu_call *call, int32_t index) {
    return gg_backend_input(call->node, index) ? gg_cpu_input(call, index) : NULL;
}

const gg_cpu_array *gg_cpu_integers(gg_cpu_call *call, const char *attribute, int32_t input) {
    const gg_backend_attribute *found = attribute ? gg_backend_find(call->node, attribute) : NULL;
    if (found) {
        gg_cpu_require(call, found->ints || !found->count, "%s must hold integers", attribute);
        gg_cpu_array *list = gg_cpu_new(call, GG_TYPE_INT64, (gg_cpu_shape){1, {found->count}});
        for (int64_t i = 0; i < found->count; i++)
            ((int64_t *)list->data)[i] = found->ints[i];
        return list;
    }
    bool given = input >= 0 && gg_backend_input(call->node, input);
    return given ? gg_cpu_input_as(call, input, GG_TYPE_INT64) : NULL;
}

gg_cpu_axes gg_cpu_reduced_axes(gg_cpu_call *call) {
    int32_t rank = gg_cpu_input_shape(call, 0).rank;
    gg_cpu_axes axes = gg_cpu_axis_set(call, gg_cpu_integers(call, "axes", 1), rank);
    bool all = !axes && !gg_backend_int(call->node, "noop_with_empty_axes", 0);
    return all ? gg_cpu_axis_range(0, rank) : axes;
}

int64_t gg_cpu_integer(gg_cpu_call *call, int32_t input) {
    const gg_cpu_array *x = gg_cpu_input_as(call, input, GG_TYPE_INT64);
    gg_cpu_require(call, x->count == 1, "input %d has %" PRId64 " elements, not 1", input,
                   x->count);
    return *(const int64_t *)x->data;
}

static gg_cpu_array *host_result(gg_cpu_call *call, int32_t index, int32_t type,
                                 gg_cpu_shape shape) {
    int64_t count = gg_cpu_count(call, &shape);
    const gg_backend_tensor *buffer = call->host->result(call->host, index, shape.rank, shape.size);
    gg_cpu_require(call, buffer, "the host has no buffer for result %d", index);
    if (count == 0)
        return gg_cpu_new(call, type, shape);
    if (storage_type(buffer->type) == type)
        return gg_cpu_wrap(call, buffer->data, type, shape);
    gg_cpu_array *wide = gg_cpu_new(call, type, shape);
    struct gg_cpu_rounding *rounding = gg_cpu_scratch(call, 1, sizeof *rounding);
    *rounding = (struct gg_cpu_rounding){call->roundings, *buffer, wide};
    rounding->to.type = storage_type(buffer->type);
    call->roundings = rounding;
    return wide;
}

bool gg_cpu_wants_output(const gg_cpu_call *call, int32_t index) {
    return index < call->node->output_count && call->node->output_types[index];
}

gg_cpu_array *gg_cpu_result_as(gg_cpu_call *call, int32_t index, int32_t type, gg_cpu_shape shape) {
    return gg_cpu_wants_output(call, index) ? host_result(call, index, storage_type(type), shape)
                                            : gg_cpu_new(call, storage_type(type), shape);
}

gg_cpu_array *gg_cpu_result(gg_cpu_call *call, int32_t index, gg_cpu_shape shape) {
    return gg_cpu_result_as(call, index, call->type, shape);
}

static const gg_backend_tensor *host_output(gg_cpu_call *call, int32_t index) {
    gg_cpu_require(call, index < call->node->output_count && call->host->outputs[index],
                   "backward was called without output %d", index);
    return call->host->outputs[index];
}

const gg_cpu_array *gg_cpu_output_view(gg_cpu_call *call, int32_t index) {
    return gg_cpu_import(call, host_output(call, index), call->type);
}

bool gg_cpu_has_cotangent(const gg_cpu_call *call, int32_t index) {
    return index < call->node->output_count && call->host->cotangents[index];
}

const gg_cpu_array *gg_cpu_cotangent_view(gg_cpu_call *call, int32_t index) {
    if (gg_cpu_has_cotangent(call, index))
        return gg_cpu_import(call, call->host->cotangents[index], call->type);
    return gg_cpu_zero(gg_cpu_new(call, call->type, shape_of(call, host_output(call, index))));
}

const gg_cpu_array *gg_cpu_cotangent(gg_cpu_call *call, int32_t index) {
    return gg_cpu_pack(call, gg_cpu_cotangent_view(call, index));
}

gg_cpu_array *gg_cpu_gradient(gg_cpu_call *call, int32_t index) {
    if (!gg_cpu_wants_gradient(call->node, index))
        return NULL;
    return host_result(call, index, call->type, gg_cpu_input_shape(call, index));
}
