// Stands in for the backend in a build without ONNX Runtime's header, and says how to get it.
#include "../common/report.h"

static gg_backend_status explain(gg_backend_error *error) {
    return gg_report(error, GG_BACKEND_UNAVAILABLE,
                     "built without ONNX Runtime's header; run scripts/fetch-onnxruntime, then "
                     "scripts/setup (or scripts/setup -DONNXRUNTIME_ROOT=FOLDER)");
}

static gg_backend_status create(const gg_backend_config *config, void **instance,
                                gg_backend_info *info, gg_backend_error *error) {
    (void)config, (void)instance, (void)info;
    return explain(error);
}

// The host accepts only a table that has the slots of one level.
static gg_backend_status prepare(void *instance, const gg_backend_model *model, void **session,
                                 gg_backend_error *error) {
    (void)instance, (void)model, (void)session;
    return explain(error);
}

static gg_backend_status run_model(void *instance, void *session, gg_backend_run *run) {
    (void)instance, (void)session;
    return explain(run->error);
}

const gg_backend *gradgate_backend(void) {
    static const gg_backend table = {GG_BACKEND_ABI,   sizeof table,       "onnxruntime",
                                     .create = create, .prepare = prepare, .run = run_model};
    return &table;
}
