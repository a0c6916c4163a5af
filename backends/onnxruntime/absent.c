// Stands in for the backend in a build without ONNX Runtime's header, and says how to get it.
#include "../common/report.h"

static gg_backend_status create(const gg_backend_config *config, void **instance,
                                gg_backend_info *info, gg_backend_error *error) {
    (void)config, (void)instance, (void)info;
    return gg_report(error, GG_BACKEND_UNAVAILABLE,
                     "built without ONNX Runtime's header; run scripts/fetch-onnxruntime, then "
                     "scripts/setup (or scripts/setup -DONNXRUNTIME_ROOT=FOLDER)");
}

const gg_backend *gradgate_backend(void) {
    static const gg_backend table = {GG_BACKEND_ABI, sizeof table, "onnxruntime", .create = create};
    return &table;
}
