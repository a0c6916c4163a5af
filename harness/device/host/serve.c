// Loading a plug-in, and handing each request to what serves it.
#include "harness/device/host/plugin.h"

#include "core/base/parallel.h"
#include <dlfcn.h>
#include <stdio.h>
#include <sys/param.h>

gg_status gg_plugin_status(gg_plugin *plugin, gg_backend_status status, const char *slot) {
    char *text = plugin->error.text;
    text[sizeof plugin->error.text - 1] = '\0';
    if (status != GG_BACKEND_OK && text[0])
        gg_error_set("%s", text);
    else if (status != GG_BACKEND_OK)
        gg_error_set("`%s` returned %d and gave no reason", slot, status);
    text[0] = '\0';
    return status == GG_BACKEND_OK                                                ? GG_OK
           : status == GG_BACKEND_UNSUPPORTED || status == GG_BACKEND_UNAVAILABLE ? GG_UNSUPPORTED
                                                                                  : GG_MISBEHAVED;
}

gg_status gg_plugin_shape(int32_t rank, const int64_t *dims, gg_shape *shape) {
    GG_REQUIRE(rank == 0 || (rank > 0 && dims), "it has rank %d and no sizes", rank);
    return gg_shape_from(dims, rank, shape);
}

void gg_reply_begin(gg_channel *channel, gg_status status) {
    gg_channel_begin(channel);
    gg_channel_put(channel, status);
    gg_channel_put_text(channel, status == GG_OK ? "" : gg_error_message());
}

static gg_status load(const char *path, const gg_backend **table) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return GG_FAIL(GG_UNSUPPORTED, "%s", dlerror());
    const gg_backend *(*entry)(void);
    *(void **)&entry = dlsym(library, "gradgate_backend");
    GG_REQUIRE(entry, "%s: not a plug-in: it does not export the symbol gradgate_backend", path);
    *table = entry();
    GG_REQUIRE(*table, "%s: gradgate_backend() returned NULL", path);
    return GG_OK;
}

static gg_status take_table(const gg_backend *theirs, gg_backend *table) {
    GG_REQUIRE(theirs->abi >= 1 && theirs->abi <= GG_BACKEND_ABI,
               "it has ABI version %u, and this gradgate knows those up to %d", theirs->abi,
               GG_BACKEND_ABI);
    *table = (gg_backend){0};
    memcpy(table, theirs, MIN(theirs->size, sizeof *table));
    GG_REQUIRE(table->name &&
                   ((table->supports && table->forward) || (table->prepare && table->run)),
               "a plug-in needs `size`, `name`, and either `supports` and `forward` or `prepare` "
               "and `run`");
    int slots = !!table->allocate + !!table->free + !!table->upload + !!table->download;
    GG_REQUIRE(slots % 4 == 0, "fill all of `allocate`, `free`, `upload` and `download`, or none");
    return GG_OK;
}

static void send_listing(const gg_plugin *plugin, const char *topic, gg_channel *channel) {
    const char *line;
    for (int32_t i = 0; plugin->table.list && (line = plugin->table.list(topic, i)) && line[0]; i++)
        gg_channel_put_text(channel, line);
    gg_channel_put_text(channel, "");
}

// A plug-in that cannot make an instance still gives its name and its listings.
static gg_status serve_open(gg_arena *arena, gg_plugin *plugin, gg_channel *channel) {
    const char *path = gg_channel_get_text(channel, arena);
    gg_backend_config config = {.threads = (int32_t)gg_channel_get(channel)};
    config.listed_only = (int32_t)gg_channel_get(channel);
    config.option_count = (int32_t)gg_channel_get(channel);
    const char **keys = GG_NEW(arena, const char *, config.option_count);
    const char **values = GG_NEW(arena, const char *, config.option_count);
    for (int i = 0; i < config.option_count; i++) {
        keys[i] = gg_channel_get_text(channel, arena);
        values[i] = gg_channel_get_text(channel, arena);
    }
    config.keys = keys;
    config.values = values;
    const gg_backend *table = &plugin->table;
    if (!plugin->given) {
        gg_threads_set(config.threads); // this is a worker
        GG_TRY(load(path, &plugin->given));
    }
    GG_TRY_AT(take_table(plugin->given, &plugin->table), "%s", path);
    gg_status status = GG_OK;
    if (table->create)
        status = gg_plugin_status(
            plugin, table->create(&config, &plugin->instance, &plugin->info, &plugin->error),
            "create");
    else if (config.option_count)
        status = GG_FAIL(GG_INVALID, "it takes no options");
    plugin->created = status == GG_OK;
    if (plugin->created && plugin->info.table)
        GG_TRY_AT(take_table(plugin->info.table, &plugin->table), "%s", path);

    gg_reply_begin(channel, GG_OK);
    gg_channel_put_text(channel, table->name);
    send_listing(plugin, "operators", channel);
    send_listing(plugin, "faults", channel);
    gg_channel_put(channel, status);
    gg_channel_put_text(channel, status == GG_OK ? "" : gg_error_message());
    gg_channel_put_text(channel, plugin->info.version);
    gg_channel_put_text(channel, plugin->info.device);
    gg_channel_put(channel, !(table->supports && table->forward));
    gg_channel_put(channel, plugin->info.alignment > 1);
    gg_channel_put(channel, table->arithmetic != NULL);
    gg_channel_put(channel, plugin->info.recovers != 0);
    gg_channel_put(channel, plugin->info.takes_paths != 0);
    return GG_OK;
}

static gg_status dispatch(gg_arena *arena, gg_plugin *plugin, gg_channel *channel) {
    gg_request request = (gg_request)gg_channel_get(channel);
    switch (request) {
    case GG_REQUEST_OPEN:
        return serve_open(&plugin->arena, plugin, channel);
    case GG_REQUEST_MODEL:
        return gg_serve_model(arena, plugin, channel);
    case GG_REQUEST_TRAINING:
        return gg_serve_training(arena, plugin, channel);
    case GG_REQUEST_MODE:
        gg_serve_mode(plugin, channel);
        return GG_OK;
    case GG_REQUEST_RESET:
        gg_residents_clear(plugin);
        gg_reply_begin(channel, GG_OK);
        return GG_OK;
    default:
        return gg_serve_node(arena, plugin, request, channel);
    }
}

void gg_plugin_serve(gg_plugin *plugin, gg_channel *channel) {
    gg_arena arena = {0};
    plugin->seconds = 0;
    gg_status status = dispatch(&arena, plugin, channel);
    channel->busy = (uint64_t)(plugin->seconds * 1e9);
    if (status == GG_OK && channel->broken)
        status = GG_FAIL(GG_SYSTEM, "there is no shared memory for the backend's results");
    if (status != GG_OK)
        gg_reply_begin(channel, status);
    gg_arena_free(&arena);
}

void gg_plugin_close(gg_plugin *plugin) {
    gg_residents_clear(plugin);
    gg_session_end(plugin);
    gg_trained_clear(plugin);
    if (plugin->created && plugin->table.destroy)
        plugin->table.destroy(plugin->instance);
    gg_arena_free(&plugin->arena);
}
