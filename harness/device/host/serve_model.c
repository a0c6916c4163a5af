// Graph-level requests: prepare a model, run it, and perhaps ask for its gradients.
#include "harness/device/host/plugin.h"

#include "core/base/machine.h"
#include "core/base/text.h"

typedef struct {
    gg_backend_run run; // first, so that the plug-in's pointer leads back here
    gg_arena *arena;
    gg_plugin *plugin;
    gg_buffer **results;
    const char *fault;
    bool is_out_of_memory; // the fault is then not the backend's
} model_call;

static gg_status make_buffer(model_call *c, gg_dtype type, const gg_shape *shape,
                             const void *elements, gg_buffer **buffer) {
    GG_TRY(gg_buffer_create(c->plugin,
                            (gg_buffer_plan){.type = type, .shape = *shape, .on_host = true},
                            elements, buffer));
    gg_arena_defer(c->arena, gg_buffer_destroy, *buffer);
    return GG_OK;
}

static gg_backend_tensor *give_result(gg_backend_run *run, int32_t index, int32_t type,
                                      int32_t rank, const int64_t *dims) {
    model_call *c = (model_call *)run;
    gg_shape shape;
    if (index < 0 || index >= run->result_count)
        return NULL;
    gg_status status = gg_dtype_supported(type) ? gg_plugin_shape(rank, dims, &shape)
                                                : GG_FAIL(GG_INVALID, "there is no type %d", type);
    double start = gg_seconds_now();
    if (status == GG_OK)
        status = make_buffer(c, (gg_dtype)type, &shape, NULL, &c->results[index]);
    c->plugin->seconds -= gg_seconds_now() - start;
    c->is_out_of_memory |= status == GG_SYSTEM;
    if (status == GG_OK)
        return gg_arena_copy(c->arena, &c->results[index]->view, 1, sizeof(gg_backend_tensor));
    c->fault = gg_format(c->arena, "it asked for '%s', but %s", run->result_names[index],
                         gg_error_message());
    return NULL;
}

static const char **read_names(gg_arena *arena, gg_channel *channel, int32_t *count) {
    *count = (int32_t)gg_channel_get(channel);
    const char **names = GG_NEW(arena, const char *, *count);
    for (int i = 0; i < *count; i++)
        names[i] = gg_channel_get_text(channel, arena);
    return names;
}

static gg_status read_tensors(model_call *c, gg_channel *channel, int count,
                              const gg_backend_tensor *const **tensors) {
    const gg_backend_tensor **views = GG_NEW(c->arena, const gg_backend_tensor *, count);
    *tensors = views;
    for (int i = 0; i < count; i++) {
        gg_dtype type;
        gg_shape shape;
        gg_buffer *buffer;
        gg_channel_get_shape(channel, &type, &shape);
        if (!type)
            continue;
        GG_TRY(make_buffer(c, type, &shape, gg_channel_get_bytes(channel, &(size_t){0}), &buffer));
        views[i] = &buffer->view;
    }
    return GG_OK;
}

static gg_status invoke(model_call *c, gg_backend_status (*slot)(void *, void *, gg_backend_run *),
                        const char *name, void *session) {
    c->results = GG_NEW(c->arena, gg_buffer *, c->run.result_count);
    gg_status status =
        gg_plugin_status(c->plugin, slot(c->plugin->instance, session, &c->run), name);
    return c->fault ? GG_FAIL(c->is_out_of_memory ? GG_SYSTEM : GG_MISBEHAVED, "%s", c->fault)
                    : status;
}

typedef struct gg_session {
    gg_arena arena;
    void *handle;
} gg_session;

void gg_session_end(gg_plugin *plugin) {
    gg_session *session = plugin->session;
    if (!session)
        return;
    if (plugin->table.release_session)
        plugin->table.release_session(plugin->instance, session->handle);
    plugin->session = NULL;
    gg_arena arena = session->arena;
    gg_arena_free(&arena);
}

// A plug-in has one session at a time, and its model's bytes last as long as it does.
static gg_status prepare(gg_plugin *plugin, gg_backend_model model, bool is_kept) {
    gg_session_end(plugin);
    gg_session session = {0};
    if (is_kept)
        model.bytes = gg_arena_copy(&session.arena, model.bytes, (int64_t)model.size, 1);
    gg_status status = gg_plugin_status(
        plugin, plugin->table.prepare(plugin->instance, &model, &session.handle, &plugin->error),
        "prepare");
    if (status != GG_OK) {
        gg_arena_free(&session.arena);
        return status;
    }
    plugin->session = GG_NEW(&session.arena, gg_session, 1);
    *plugin->session = session;
    return GG_OK;
}

gg_status gg_serve_model(gg_arena *arena, gg_plugin *plugin, gg_channel *channel) {
    model_call forward = {
        .run = {.result = give_result, .error = &plugin->error}, .arena = arena, .plugin = plugin};
    gg_backend_run *run = &forward.run;
    bool keeps = gg_channel_get(channel), reuses = gg_channel_get(channel);
    gg_backend_model model = {0};
    if (!reuses) {
        size_t size;
        model.bytes = gg_channel_get_bytes(channel, &size);
        model.size = size;
        const char *path = gg_channel_get_text(channel, arena);
        model.path = path[0] ? path : NULL;
        model.exposed = (int32_t)gg_channel_get(channel);
    }
    run->input_names = read_names(arena, channel, &run->input_count);
    GG_TRY(read_tensors(&forward, channel, run->input_count, &run->inputs));
    model_call backward = forward;
    run->result_names = read_names(arena, channel, &run->result_count);
    backward.run.result_names = read_names(arena, channel, &backward.run.result_count);
    backward.run.cotangent_count = backward.run.result_count ? run->result_count : 0;
    backward.results = GG_NEW(arena, gg_buffer *, backward.run.result_count);
    GG_TRY(
        read_tensors(&backward, channel, backward.run.cotangent_count, &backward.run.cotangents));

    double start = gg_seconds_now();
    if (!reuses)
        GG_TRY(prepare(plugin, model, keeps));
    if (!plugin->session)
        return GG_FAIL(GG_MISBEHAVED, "the model could not be prepared a second time");
    const gg_backend *table = &plugin->table;
    void *session = plugin->session->handle;
    bool has_autodiff = table->gradients &&
                        (!table->has_gradients || table->has_gradients(plugin->instance, session));
    gg_status status = invoke(&forward, table->run, "run", session);
    if (status == GG_OK && backward.run.result_count && has_autodiff)
        status = invoke(&backward, table->gradients, "gradients", session);
    if (!keeps)
        gg_session_end(plugin);
    plugin->seconds += gg_seconds_now() - start;
    GG_TRY(status);
    gg_reply_begin(channel, GG_OK);
    gg_channel_put(channel, has_autodiff);
    for (int i = 0; i < run->result_count; i++)
        GG_TRY(gg_buffer_send(arena, forward.results[i], channel));
    for (int i = 0; i < backward.run.result_count; i++)
        GG_TRY(gg_buffer_send(arena, backward.results[i], channel));
    return GG_OK;
}
