// The life of a device, and what all requests share. The first makes the backend's instance.
#include "harness/device/link.h"

#include "core/tensor/codec.h"

#include <sys/param.h>

static const double seconds_to_start = 120;

gg_status gg_request_begin(gg_device *device, gg_request request, gg_channel **channel) {
    if (!device->link)
        GG_TRY(device->is_rank ? GG_FAIL(GG_CRASHED, "a rank died") : gg_device_start(device));
    *channel = &device->link->channel;
    gg_channel_begin(*channel);
    gg_channel_put(*channel, request);
    return GG_OK;
}

gg_status gg_request_send(gg_device *device) {
    if (device->link->channel.broken)
        return GG_FAIL(GG_SYSTEM, "there is no shared memory for the backend's inputs");
    return device->link->send(device);
}

gg_status gg_request_receive(gg_device *device) {
    GG_TRY(device->link->await(device));
    gg_channel *channel = &device->link->channel;
    int64_t status = gg_channel_get(channel);
    device->seconds_busy += (double)channel->busy * 1e-9;
    channel->busy = 0;
    size_t size;
    const char *text = gg_channel_get_bytes(channel, &size);
    if (channel->broken || status < GG_OK || status > GG_MISBEHAVED)
        return GG_FAIL(GG_MISBEHAVED, "the worker's reply is damaged");
    return status == GG_OK ? GG_OK
                           : GG_FAIL((gg_status)status, "%.*s", (int)MIN(size, 1 << 14), text);
}

gg_status gg_request_exchange(gg_device *device) {
    GG_TRY(gg_request_send(device));
    return gg_request_receive(device);
}

static gg_strings get_listing(gg_arena *arena, gg_channel *channel) {
    gg_strings lines = {0};
    for (const char *line; (line = gg_channel_get_text(channel, arena))[0];)
        gg_strings_add(arena, &lines, line);
    return lines;
}

static gg_status open_plugin(gg_arena *arena, gg_device *device, gg_backend_spec *spec) {
    gg_channel *channel;
    if (!device->link)
        GG_TRY(spec->table ? gg_link_in_process(device) : gg_link_worker(device));
    device->starts++;
    GG_TRY(gg_request_begin(device, GG_REQUEST_OPEN, &channel));
    gg_channel_put_text(channel, spec->path);
    gg_channel_put(channel, spec->threads);
    gg_channel_put(channel, spec->listed_only);
    gg_channel_put(channel, spec->keys.count);
    for (int i = 0; i < spec->keys.count; i++) {
        gg_channel_put_text(channel, spec->keys.items[i]);
        gg_channel_put_text(channel, spec->values.items[i]);
    }
    GG_TRY(gg_request_exchange(device));

    spec->name = gg_channel_get_text(channel, arena);
    spec->operators = get_listing(arena, channel);
    spec->faults = get_listing(arena, channel);
    int64_t status = gg_channel_get(channel);
    const char *problem = gg_channel_get_text(channel, arena);
    spec->version = gg_channel_get_text(channel, arena);
    spec->device = gg_channel_get_text(channel, arena);
    spec->level = gg_channel_get(channel) ? GG_LEVEL_GRAPH : GG_LEVEL_OP;
    spec->needs_alignment = gg_channel_get(channel);
    spec->declares_arithmetic = gg_channel_get(channel);
    spec->recovers = gg_channel_get(channel);
    spec->takes_paths = gg_channel_get(channel);
    return status == GG_OK
               ? GG_OK
               : GG_FAIL(status == GG_UNSUPPORTED ? GG_UNSUPPORTED : GG_INVALID, "%s", problem);
}

// Starting is not charged to a case.
static gg_status start(gg_arena *arena, gg_device *device, gg_backend_spec *spec, double seconds) {
    double seconds_left = device->seconds_left;
    device->seconds_left = MAX(seconds, seconds_to_start);
    gg_status status = open_plugin(arena, device, spec);
    device->seconds_left = seconds_left;
    if (status != GG_OK)
        gg_device_stop(device);
    return status;
}

void gg_device_probe(gg_arena *arena, gg_backend_spec *backend, double seconds, gg_device *device) {
    *device = (gg_device){.backend = backend};
    backend->status = gg_is_reference(device) ? GG_OK : start(arena, device, backend, seconds);
    backend->problem = backend->status == GG_OK ? "" : gg_text_copy(arena, gg_error_message());
}

gg_status gg_device_start(gg_device *device) {
    gg_arena arena = {0};
    gg_backend_spec again = *device->backend;
    gg_status status = start(&arena, device, &again, device->seconds_left);
    gg_arena_free(&arena);
    GG_TRY_AT(status == GG_OK || status == GG_SYSTEM ? status : GG_CRASHED,
              "the backend could not be started");
    return GG_OK;
}

void gg_device_stop(gg_device *device) {
    if (device->link)
        device->link->close(device);
}

void gg_put_tensor(gg_channel *channel, const gg_tensor *tensor) {
    gg_channel_put_shape(channel, tensor ? tensor->type : GG_NO_TYPE,
                         tensor ? &tensor->shape : &GG_SCALAR_SHAPE);
    void *room =
        tensor ? gg_channel_reserve(channel, (size_t)(tensor->count * gg_dtype_bytes(tensor->type)))
               : NULL;
    if (room)
        gg_tensor_pack(tensor, room);
}

const char *gg_get_fault(gg_channel *channel, gg_arena *arena) {
    const char *fault = gg_channel_get_text(channel, arena);
    return fault[0] ? fault : NULL;
}

gg_status gg_get_result(gg_channel *channel, gg_arena *arena, gg_tensor **tensor,
                        const char **fault) {
    gg_dtype type;
    gg_shape shape;
    size_t size = 0;
    gg_channel_get_shape(channel, &type, &shape);
    const void *bytes = type ? gg_channel_get_bytes(channel, &size) : NULL;
    *fault = type ? gg_get_fault(channel, arena) : NULL;
    *tensor = NULL;
    if (channel->broken || size != (size_t)(gg_shape_count(&shape) * gg_dtype_bytes(type)))
        return GG_FAIL(GG_MISBEHAVED, "the worker's reply is damaged");
    if (!type)
        return GG_OK;
    GG_TRY(gg_tensor_from_bytes(type, &shape, bytes, tensor));
    gg_tensor_keep(arena, *tensor);
    return GG_OK;
}
