// Guard bands, poison and layouts. Poison is a NaN with a payload that no arithmetic makes, so an
// element that is left unwritten, or that is computed from an unwritten one, can be told.
#include "harness/device/host/plugin.h"

#include "core/base/limit.h"
#include "core/base/machine.h"
#include "core/base/parallel.h"

#include <stdlib.h>
#include <sys/param.h>

enum { GUARD_BYTES = 1024, ROW_PADDING = 3, BLOCK_BYTES = 256 };

static uint64_t poison_of(int32_t type) {
    return type == GG_TYPE_FLOAT32    ? 0x7FDA5A5A
           : type == GG_TYPE_FLOAT16  ? 0x7F5A
           : type == GG_TYPE_BFLOAT16 ? 0x7FDA
           : type == GG_TYPE_FLOAT64  ? 0x7FFDA5A5A5A5A5A5
                                      : 0xA5A5A5A5A5A5A5A5;
}

static void fill_with_poison(uint8_t *bytes, size_t size, int32_t type) {
    uint64_t poison = poison_of(type);
    size_t done = MIN(size, gg_backend_element_size(type));
    memcpy(bytes, &poison, done);
    for (; done < size; done *= 2)
        gg_copy_bytes(bytes + done, bytes, MIN(done, size - done));
}

// Returns the elements spanned. A transposed view has its last two axes swapped in memory.
static size_t lay_out(gg_buffer *buffer, int layout) {
    const gg_shape *shape = &buffer->shape;
    int64_t span = layout == GG_LAYOUT_PADDED && shape->rank == 1 ? 2 : 1;
    for (int place = 0; place < shape->rank; place++) {
        bool swapped = layout == GG_LAYOUT_TRANSPOSED && shape->rank > 1 && place < 2;
        int axis = shape->rank - 1 - (swapped ? 1 - place : place);
        buffer->strides[axis] = span;
        span *= shape->dim[axis] + (layout == GG_LAYOUT_PADDED && place < 2 ? ROW_PADDING : 0);
    }
    return (size_t)span;
}

static void scatter(const gg_buffer *buffer, const uint8_t *elements, uint8_t *image) {
    const gg_shape *shape = &buffer->shape;
    size_t size = gg_backend_element_size(buffer->view.type);
    int64_t length = shape->rank ? shape->dim[shape->rank - 1] : 1;
    size_t step = size * (size_t)(shape->rank ? buffer->strides[shape->rank - 1] : 1);
    for (int64_t first = 0, count = gg_shape_count(shape); first < count; first += length) {
        gg_shape index = gg_shape_locate(shape, first);
        uint8_t *row = image;
        for (int axis = 0; axis < shape->rank; axis++)
            row += (size_t)(index.dim[axis] * buffer->strides[axis]) * size;
        for (int64_t i = 0; i < length; i++, row += step, elements += size)
            if (size == 4) // the usual cases, with sizes that the compiler knows
                memcpy(row, elements, 4);
            else if (size == 2)
                memcpy(row, elements, 2);
            else
                memcpy(row, elements, size);
    }
}

static void fill_between_guards(const gg_buffer *buffer, const void *elements, uint8_t *image) {
    fill_with_poison(image, buffer->start, buffer->view.type);
    gg_copy_bytes(image + buffer->start, elements, buffer->end - buffer->start);
    fill_with_poison(image + buffer->end, buffer->size - buffer->end, buffer->view.type);
}

static gg_status upload(const gg_buffer *buffer, const uint8_t *image) {
    gg_plugin *plugin = buffer->device;
    return gg_plugin_status(plugin,
                            plugin->table.upload(plugin->instance, buffer->allocation, image,
                                                 buffer->size, &plugin->error),
                            "upload");
}

static gg_status move_to_device(gg_plugin *plugin, gg_buffer *buffer) {
    uint8_t *image = buffer->allocation;
    buffer->device = plugin;
    buffer->allocation = plugin->table.allocate(plugin->instance, buffer->size);
    gg_status status =
        buffer->allocation
            ? upload(buffer, image)
            : GG_FAIL(GG_MISBEHAVED, "the backend could not allocate %zu bytes", buffer->size);
    free(image);
    return status;
}

gg_status gg_buffer_create(gg_plugin *plugin, gg_buffer_plan plan, const void *elements,
                           gg_buffer **result) {
    GG_TRY(
        gg_limit_check(GG_LIMIT_MEMORY, gg_tensor_bytes(plan.type, gg_shape_count(&plan.shape))));
    gg_buffer made = {.shape = plan.shape}, *buffer = malloc(sizeof made);
    size_t size = (size_t)gg_dtype_bytes(plan.type);
    made.start = GUARD_BYTES + (plan.layout == GG_LAYOUT_MISALIGNED ? size : 0);
    made.end = made.start + lay_out(&made, plan.layout) * size;
    made.size = roundup(made.end + GUARD_BYTES, 256);
    made.allocation = buffer ? aligned_alloc(256, made.size) : NULL;
    if (!made.allocation) {
        free(buffer);
        return GG_FAIL(GG_SYSTEM, "no memory for a buffer of shape %s", GG_SHAPE_TEXT(&plan.shape));
    }
    gg_prefer_huge_pages(made.allocation, made.size);
    *buffer = made;
    buffer->view = (gg_backend_tensor){.type = (int32_t)plan.type,
                                       .rank = plan.shape.rank,
                                       .shape = buffer->shape.dim,
                                       .strides = buffer->strides};
    if (elements && plan.layout <= GG_LAYOUT_MISALIGNED) {
        fill_between_guards(buffer, elements, made.allocation);
    } else {
        fill_with_poison(made.allocation, made.size, buffer->view.type);
        if (elements)
            scatter(buffer, elements, made.allocation + made.start);
    }
    gg_status status =
        plugin->table.allocate && !plan.on_host ? move_to_device(plugin, buffer) : GG_OK;
    if (status != GG_OK) {
        gg_buffer_destroy(buffer);
        return status;
    }
    buffer->view.data = buffer->allocation + buffer->start;
    *result = buffer;
    return GG_OK;
}

gg_status gg_buffer_refill(gg_buffer *buffer, const void *elements) {
    if (!buffer->device) {
        fill_between_guards(buffer, elements, buffer->allocation);
        return GG_OK;
    }
    uint8_t *image = malloc(buffer->size);
    if (!image)
        return GG_FAIL(GG_SYSTEM, "out of memory");
    fill_between_guards(buffer, elements, image);
    gg_status status = upload(buffer, image);
    free(image);
    return status;
}

void gg_buffer_destroy(void *object) {
    gg_buffer *buffer = object;
    if (buffer && !buffer->device)
        free(buffer->allocation);
    else if (buffer && buffer->allocation)
        buffer->device->table.free(buffer->device->instance, buffer->allocation);
    free(buffer);
}

gg_status gg_buffer_snapshot(gg_arena *arena, const gg_buffer *buffer, uint8_t **image) {
    if (!(*image = malloc(buffer->size)))
        return GG_FAIL(GG_SYSTEM, "out of memory");
    gg_arena_defer(arena, free, *image);
    gg_plugin *plugin = buffer->device;
    if (plugin)
        return gg_plugin_status(plugin,
                                plugin->table.download(plugin->instance, *image, buffer->allocation,
                                                       buffer->size, &plugin->error),
                                "download");
    gg_copy_bytes(*image, buffer->allocation, buffer->size);
    return GG_OK;
}

gg_status gg_buffer_look_at(gg_arena *arena, const gg_buffer *buffer, uint8_t **image) {
    *image = buffer->allocation;
    return buffer->device ? gg_buffer_snapshot(arena, buffer, image) : GG_OK;
}

static const char *describe_write(gg_arena *arena, const gg_buffer *buffer, size_t byte) {
    size_t size = gg_backend_element_size(buffer->view.type);
    if (byte < buffer->start)
        return gg_format(arena, "was written %zu elements before its start",
                         (buffer->start - byte + size - 1) / size);
    if (byte >= buffer->end)
        return gg_format(arena, "was written past its end, at element %zu of %zu",
                         (byte - buffer->start) / size, (buffer->end - buffer->start) / size);
    return gg_format(arena, "was overwritten, at element %zu", (byte - buffer->start) / size);
}

// `size` if there is none.
static size_t first_difference(const uint8_t *a, const uint8_t *b, size_t size) {
    size_t byte = memcmp(a, b, size) == 0 ? size : 0;
    while (byte < size && a[byte] == b[byte])
        byte++;
    return byte;
}

gg_status gg_buffer_check_unchanged(gg_arena *arena, const gg_buffer *buffer, const uint8_t *before,
                                    const char **fault) {
    uint8_t *now;
    GG_TRY(gg_buffer_look_at(arena, buffer, &now));
    size_t byte = first_difference(now, before, buffer->size);
    *fault = byte < buffer->size ? describe_write(arena, buffer, byte) : NULL;
    return GG_OK;
}

// For elements of two or four bytes.
GG_VECTORISED static int count_poisoned_bytes(const uint8_t *block, uint32_t poison, size_t size) {
    int wholes = 0, halves = 0;
    for (int byte = 0; byte < BLOCK_BYTES; byte += 4) {
        uint32_t found;
        memcpy(&found, block + byte, sizeof found);
        wholes += found == poison;
        halves += ((found & 0xFFFF) == poison) + (found >> 16 == poison);
    }
    return size == 4 ? 4 * wholes : 2 * halves;
}

// The first byte from `start` to `end` whose element is poison, or is not; `end` if there is none.
static size_t find(const uint8_t *image, size_t start, size_t end, int32_t type, bool poisoned) {
    size_t size = gg_backend_element_size(type);
    uint64_t poison = poison_of(type) & (UINT64_MAX >> (64 - 8 * size));
    while ((size == 2 || size == 4) && start + BLOCK_BYTES <= end &&
           count_poisoned_bytes(image + start, (uint32_t)poison, size) ==
               (poisoned ? 0 : BLOCK_BYTES))
        start += BLOCK_BYTES;
    while (start < end && (memcmp(image + start, &poison, size) == 0) != poisoned)
        start += size;
    return start;
}

gg_status gg_buffer_check_holds(gg_arena *arena, const gg_buffer *buffer, const uint8_t *elements,
                                const char **fault) {
    uint8_t *now;
    GG_TRY(gg_buffer_look_at(arena, buffer, &now));
    size_t byte = find(now, 0, buffer->start, buffer->view.type, false);
    if (byte == buffer->start)
        byte += first_difference(now + byte, elements, buffer->end - byte);
    if (byte == buffer->end)
        byte = find(now, byte, buffer->size, buffer->view.type, false);
    *fault = byte < buffer->size ? describe_write(arena, buffer, byte) : NULL;
    return GG_OK;
}

static const char *fault_of_result(gg_arena *arena, const gg_buffer *buffer, const uint8_t *image) {
    int32_t type = buffer->view.type;
    size_t byte = find(image, 0, buffer->start, type, false);
    if (byte < buffer->start ||
        (byte = find(image, buffer->end, buffer->size, type, false)) < buffer->size)
        return describe_write(arena, buffer, byte);
    // An integer's poison is a valid value too; the comparison finds it where it is wrong.
    if (!gg_is_real((gg_dtype)type) ||
        (byte = find(image, buffer->start, buffer->end, type, true)) == buffer->end)
        return NULL;
    gg_shape index = gg_shape_locate(
        &buffer->shape, (int64_t)((byte - buffer->start) / gg_backend_element_size(type)));
    return gg_format(arena,
                     "has poison at %s: that element was left unwritten, or computed from "
                     "memory that was unwritten or out of bounds",
                     GG_SHAPE_TEXT(&index));
}

gg_status gg_buffer_send(gg_arena *arena, const gg_buffer *buffer, gg_channel *channel) {
    if (!buffer) {
        gg_channel_put_shape(channel, GG_NO_TYPE, &GG_SCALAR_SHAPE);
        return GG_OK;
    }
    uint8_t *image;
    GG_TRY(gg_buffer_look_at(arena, buffer, &image));
    gg_channel_put_shape(channel, (gg_dtype)buffer->view.type, &buffer->shape);
    gg_channel_put_bytes(channel, image + buffer->start, buffer->end - buffer->start);
    gg_channel_put_text(channel, fault_of_result(arena, buffer, image));
    return GG_OK;
}
