// Requests to a worker, from the harness's side. The first loads its plug-in.
#include "harness/worker/worker.h"

#include "core/codec.h"
#include "harness/worker/process.h"

#include <sys/param.h>

static const double seconds_to_start = 120;

gg_status gg_worker_send(gg_worker *worker) {
    gg_channel *channel = &worker->channel;
    if (channel->broken)
        return GG_FAIL(GG_SYSTEM, "there is no shared memory for the backend's inputs");
    return gg_channel_send(channel) ? GG_OK : gg_worker_crashed(worker);
}

gg_status gg_worker_receive(gg_worker *worker) {
    gg_channel *channel = &worker->channel;
    GG_TRY(gg_worker_await(worker));
    int64_t status = gg_channel_get(channel);
    size_t size;
    const char *text = gg_channel_get_bytes(channel, &size);
    if (channel->broken || status < GG_OK || status > GG_MISBEHAVED)
        return GG_FAIL(GG_MISBEHAVED, "the worker's reply is damaged");
    return status == GG_OK ? GG_OK
                           : GG_FAIL((gg_status)status, "%.*s", (int)MIN(size, 1 << 14), text);
}

gg_status gg_worker_exchange(gg_worker *worker) {
    GG_TRY(gg_worker_send(worker));
    return gg_worker_receive(worker);
}

static gg_strings get_listing(gg_arena *arena, gg_channel *channel) {
    gg_strings lines = {0};
    for (const char *line; (line = gg_channel_get_text(channel, arena))[0];)
        gg_strings_add(arena, &lines, line);
    return lines;
}

static gg_status open_plugin(gg_arena *arena, gg_worker *worker, gg_backend_spec *spec) {
    gg_channel *channel = &worker->channel;
    if (!worker->is_rank)
        GG_TRY(gg_worker_spawn(worker));
    GG_TRY(gg_worker_begin(worker, GG_REQUEST_OPEN));
    gg_channel_put_text(channel, spec->path);
    gg_channel_put(channel, spec->threads);
    gg_channel_put(channel, spec->keys.count);
    for (int i = 0; i < spec->keys.count; i++) {
        gg_channel_put_text(channel, spec->keys.items[i]);
        gg_channel_put_text(channel, spec->values.items[i]);
    }
    GG_TRY(gg_worker_exchange(worker));
    spec->name = gg_channel_get_text(channel, arena);
    spec->operators = get_listing(arena, channel);
    spec->faults = get_listing(arena, channel);
    int64_t status = gg_channel_get(channel);
    const char *problem = gg_channel_get_text(channel, arena);
    spec->version = gg_channel_get_text(channel, arena);
    spec->device = gg_channel_get_text(channel, arena);
    spec->graph_level = gg_channel_get(channel);
    spec->needs_alignment = gg_channel_get(channel);
    return status == GG_OK
               ? GG_OK
               : GG_FAIL(status == GG_UNSUPPORTED ? GG_UNSUPPORTED : GG_INVALID, "%s", problem);
}

// Starting is not charged to a case.
static gg_status start(gg_arena *arena, gg_worker *worker, gg_backend_spec *spec, double seconds) {
    double seconds_left = worker->seconds_left;
    worker->seconds_left = seconds;
    gg_status status = open_plugin(arena, worker, spec);
    worker->seconds_left = seconds_left;
    if (status != GG_OK)
        gg_worker_stop(worker);
    return status;
}

void gg_backend_probe(gg_arena *arena, gg_backend_spec *spec, double seconds, gg_worker *worker) {
    *worker = (gg_worker){.spec = spec};
    spec->status = spec->path ? start(arena, worker, spec, MAX(seconds, seconds_to_start)) : GG_OK;
    spec->problem = spec->status == GG_OK ? "" : gg_format(arena, "%s", gg_error_message());
}

gg_status gg_worker_start(gg_worker *worker) {
    gg_arena arena = {0};
    gg_backend_spec again = *worker->spec;
    gg_status status = start(&arena, worker, &again, seconds_to_start);
    gg_arena_free(&arena);
    return status == GG_OK
               ? GG_OK
               : GG_FAIL(GG_CRASHED, "the backend could not be started: %s", gg_error_message());
}

gg_status gg_worker_begin(gg_worker *worker, gg_request request) {
    if (!worker->process)
        GG_TRY(worker->is_rank ? GG_FAIL(GG_CRASHED, "a rank died") : gg_worker_start(worker));
    worker->last_output[0] = '\0';
    gg_channel_begin(&worker->channel);
    gg_channel_put(&worker->channel, request);
    return GG_OK;
}

void gg_worker_put_tensor(gg_worker *worker, const gg_tensor *tensor) {
    gg_channel *channel = &worker->channel;
    gg_channel_put_shape(channel, tensor ? tensor->type : GG_NO_TYPE,
                         tensor ? &tensor->shape : &GG_SCALAR_SHAPE);
    void *room =
        tensor ? gg_channel_reserve(channel, (size_t)(tensor->count * gg_dtype_bytes(tensor->type)))
               : NULL;
    if (room)
        gg_tensor_pack(tensor, room);
}

gg_status gg_worker_get_result(gg_worker *worker, gg_arena *arena, gg_tensor **tensor,
                               const char **fault) {
    gg_channel *channel = &worker->channel;
    gg_dtype type;
    gg_shape shape;
    size_t size = 0;
    gg_channel_get_shape(channel, &type, &shape);
    const void *bytes = type ? gg_channel_get_bytes(channel, &size) : NULL;
    *fault = type ? gg_channel_get_text(channel, arena) : "";
    *tensor = NULL;
    if (channel->broken || size != (size_t)(gg_shape_count(&shape) * gg_dtype_bytes(type)))
        return GG_FAIL(GG_MISBEHAVED, "the worker's reply is damaged");
    if (!type)
        return GG_OK;
    GG_TRY(gg_tensor_create_in(arena, type, &shape, tensor));
    gg_tensor_unpack(*tensor, bytes);
    return GG_OK;
}
