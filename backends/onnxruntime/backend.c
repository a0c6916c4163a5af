// The ONNX Runtime backend: its options, its instance and its table.
#include "runtime.h"

#include <stdlib.h>

typedef struct {
    const char *library;
    gg_ort_provider provider;
    GraphOptimizationLevel level;
} settings;

static gg_backend_status read_level(const char *name, GraphOptimizationLevel *level,
                                    gg_backend_error *error) {
    static const struct {
        const char *name;
        GraphOptimizationLevel level;
    } levels[] = {{"off", ORT_DISABLE_ALL},
                  {"basic", ORT_ENABLE_BASIC},
                  {"extended", ORT_ENABLE_EXTENDED},
                  {"all", ORT_ENABLE_ALL}};
    for (size_t i = 0; i < sizeof levels / sizeof *levels; i++)
        if (strcmp(name, levels[i].name) == 0) {
            *level = levels[i].level;
            return GG_BACKEND_OK;
        }
    return gg_report(error, GG_BACKEND_FAILED,
                     "optimize=%s: it must be off, basic, extended or all", name);
}

static gg_backend_status add_option(gg_ort_provider *provider, const char *key, const char *value,
                                    gg_backend_error *error) {
    if (provider->count == GG_ORT_MOST_OPTIONS)
        return gg_report(error, GG_BACKEND_FAILED, "a provider can be given at most %d options",
                         GG_ORT_MOST_OPTIONS);
    provider->keys[provider->count] = key;
    provider->values[provider->count++] = value;
    return GG_BACKEND_OK;
}

static gg_backend_status read_settings(const gg_backend_config *config, settings *chosen,
                                       gg_backend_error *error) {
    static const char prefix[] = "provider.";
    *chosen = (settings){.provider.name = "cpu", .level = ORT_ENABLE_ALL};
    for (int32_t i = 0; i < config->option_count; i++) {
        const char *key = config->keys[i], *value = config->values[i];
        if (!value[0])
            return gg_report(error, GG_BACKEND_FAILED, "the option '%s' has no value", key);
        if (strcmp(key, "lib") == 0)
            chosen->library = value;
        else if (strcmp(key, "provider") == 0)
            chosen->provider.name = value;
        else if (strncmp(key, prefix, strlen(prefix)) == 0 && key[strlen(prefix)])
            GG_PASS_UP(add_option(&chosen->provider, key + strlen(prefix), value, error));
        else if (strcmp(key, "optimize") == 0)
            GG_PASS_UP(read_level(value, &chosen->level, error));
        else
            return gg_report(
                error, GG_BACKEND_FAILED,
                "there is no option '%s'; it has lib, provider, provider.KEY and optimize", key);
    }
    return GG_BACKEND_OK;
}

gg_backend_status gg_ort_check(const gg_ort *ort, OrtStatus *status, gg_backend_status on_error,
                               gg_backend_error *error) {
    if (!status)
        return GG_BACKEND_OK;
    if (ort->api->GetErrorCode(status) == ORT_NOT_IMPLEMENTED && on_error == GG_BACKEND_FAILED)
        on_error = GG_BACKEND_UNSUPPORTED;
    gg_report(error, on_error, "%s", ort->api->GetErrorMessage(status));
    ort->api->ReleaseStatus(status);
    return on_error;
}

static gg_backend_status start(gg_ort *ort, const gg_backend_config *config,
                               gg_backend_error *error) {
    settings chosen;
    GG_PASS_UP(read_settings(config, &chosen, error));
    // Some releases send an event before they can be told not to.
    setenv("ORT_DISABLE_TELEMETRY", "1", 1);
    GG_PASS_UP(gg_ort_load(ort, chosen.library, error));
    const OrtApi *api = ort->api;
    ort->level = chosen.level;
    // Every error also comes back as a status.
    GG_ORT_TRY(ort, error, api->CreateEnv(ORT_LOGGING_LEVEL_FATAL, "gradgate", &ort->environment));
    GG_ORT_TRY(ort, error, api->DisableTelemetryEvents(ort->environment));
    GG_ORT_TRY(ort, error, api->GetAllocatorWithDefaultOptions(&ort->allocator));
    GG_ORT_TRY(ort, error, api->CreateSessionOptions(&ort->options));
    GG_ORT_TRY(ort, error, api->SetIntraOpNumThreads(ort->options, config->threads));
    // An idle thread that spins would take a core from the judge.
    GG_ORT_TRY(ort, error,
               api->AddSessionConfigEntry(ort->options, "session.intra_op.allow_spinning", "0"));
    return gg_ort_choose_provider(ort, &chosen.provider, error);
}

static void destroy(void *instance) {
    gg_ort *ort = instance;
    if (ort->options)
        ort->api->ReleaseSessionOptions(ort->options);
    if (ort->environment)
        ort->api->ReleaseEnv(ort->environment);
    free(ort);
}

static gg_backend_status create(const gg_backend_config *config, void **instance,
                                gg_backend_info *info, gg_backend_error *error) {
    gg_ort *ort = calloc(1, sizeof *ort);
    if (!ort)
        return gg_report(error, GG_BACKEND_FAILED, "out of memory");
    gg_backend_status status = start(ort, config, error);
    if (status != GG_BACKEND_OK) {
        destroy(ort);
        return status;
    }
    *instance = ort;
    info->version = ort->version;
    info->device = ort->device;
    info->takes_paths = 1;
    return GG_BACKEND_OK;
}

const gg_backend *gradgate_backend(void) {
    static const gg_backend table = {.abi = GG_BACKEND_ABI,
                                     .size = sizeof table,
                                     .name = "onnxruntime",
                                     .create = create,
                                     .destroy = destroy,
                                     .prepare = gg_ort_prepare,
                                     .run = gg_ort_run,
                                     .release_session = gg_ort_release_session};
    return &table;
}
