// The python backend: the exec protocol, spoken by driver.py for a module with ONNX's Backend API.
#include "protocol.h"

static const unsigned char driver[] = {
#include "driver.inc"
    0};

static gg_backend_status create(const gg_backend_config *config, void **instance,
                                gg_backend_info *info, gg_backend_error *error) {
    const char *module = "", *python = "python3";
    for (int32_t i = 0; i < config->option_count; i++)
        if (strcmp(config->keys[i], "module") == 0)
            module = config->values[i];
        else if (strcmp(config->keys[i], "python") == 0)
            python = config->values[i];
        else
            return gg_report(error, GG_BACKEND_FAILED,
                             "there is no option '%s'; it has module and python", config->keys[i]);
    if (!module[0])
        return gg_report(error, GG_BACKEND_FAILED,
                         "it needs a module with ONNX's Backend API: -b python:module=FILE.py");
    const char *arguments[] = {python, "-u", "-c", (const char *)driver, module, NULL};
    return gg_exec_start(arguments, python, config->threads, instance, info, error);
}

const gg_backend *gradgate_backend(void) {
    return gg_exec_table("python", create);
}
