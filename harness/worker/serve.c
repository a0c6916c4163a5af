// The worker process: it loads one plug-in and answers requests until the harness hangs up.
#include "harness/worker/plugin.h"
#include "harness/worker/worker.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/resource.h>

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

static gg_status load(const char *path, gg_backend *table) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return GG_FAIL(GG_UNSUPPORTED, "%s", dlerror());
    const gg_backend *(*entry)(void);
    *(void **)&entry = dlsym(library, "gradgate_backend");
    GG_REQUIRE(entry, "%s: not a plug-in: it does not export the symbol gradgate_backend", path);
    const gg_backend *theirs = entry();
    GG_REQUIRE(theirs, "%s: gradgate_backend() returned NULL", path);
    GG_REQUIRE(theirs->abi >= 1 && theirs->abi <= GG_BACKEND_ABI,
               "%s: it has ABI version %u, and this gradgate knows those up to %d", path,
               theirs->abi, GG_BACKEND_ABI);
    memcpy(table, theirs, MIN(theirs->size, sizeof *table));
    GG_REQUIRE(
        table->name && ((table->supports && table->forward) || (table->prepare && table->run)),
        "%s: a plug-in needs `size`, `name`, and either `supports` and `forward` or `prepare` "
        "and `run`",
        path);
    int slots = !!table->allocate + !!table->free + !!table->upload + !!table->download;
    GG_REQUIRE(slots % 4 == 0,
               "%s: fill all of `allocate`, `free`, `upload` and `download`, or none", path);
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
    GG_TRY(load(path, &plugin->table));
    gg_status status = GG_OK;
    if (table->create)
        status = gg_plugin_status(
            plugin, table->create(&config, &plugin->instance, &plugin->info, &plugin->error),
            "create");
    else if (config.option_count)
        status = GG_FAIL(GG_INVALID, "it takes no options");
    plugin->created = status == GG_OK;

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
    return GG_OK;
}

int gg_worker_serve(gg_rank_sum *sum_over_ranks) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setvbuf(stdout, NULL, _IOLBF, 0);
    gg_channel channel = {.socket = GG_CHANNEL_SOCKET, .memory = GG_CHANNEL_MEMORY};
    fcntl(channel.socket, F_SETFD, FD_CLOEXEC);
    fcntl(channel.memory, F_SETFD, FD_CLOEXEC);
    gg_arena lasting = {0};
    gg_plugin *plugin = GG_NEW(&lasting, gg_plugin, 1);
    gg_residents *residents = NULL;
    plugin->sum_over_ranks = sum_over_ranks;
    for (bool connected = true; connected && gg_channel_receive(&channel);) {
        gg_arena arena = {0};
        gg_request request = (gg_request)gg_channel_get(&channel);
        gg_status status = GG_OK;
        if (request == GG_REQUEST_OPEN)
            status = serve_open(&lasting, plugin, &channel);
        else if (request == GG_REQUEST_MODEL)
            status = gg_serve_model(&arena, plugin, &channel);
        else if (request == GG_REQUEST_TRAINING)
            status = gg_serve_training(&arena, plugin, &channel);
        else if (request == GG_REQUEST_MODE)
            gg_serve_mode(plugin, &channel);
        else if (request == GG_REQUEST_RESET)
            gg_residents_clear(plugin, &residents);
        else
            status = gg_serve_node(&arena, plugin, &residents, request, &channel);
        if (status == GG_OK && channel.broken)
            status = GG_FAIL(GG_SYSTEM, "there is no shared memory for the backend's results");
        if (status != GG_OK || request == GG_REQUEST_RESET)
            gg_reply_begin(&channel, status);
        gg_arena_free(&arena);
        connected = gg_channel_send(&channel);
    }
    gg_residents_clear(plugin, &residents);
    gg_trained_clear(plugin);
    if (plugin->created && plugin->table.destroy)
        plugin->table.destroy(plugin->instance);
    gg_arena_free(&lasting);
    gg_channel_close(&channel);
    return 0;
}

int gg_worker_main(void) {
    return gg_worker_serve(NULL);
}
