// The exec backend: any program that speaks the protocol.
#include "protocol.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

static gg_backend_status create(const gg_backend_config *config, void **instance,
                                gg_backend_info *info, gg_backend_error *error) {
    const char *command = "";
    for (int32_t i = 0; i < config->option_count; i++) {
        if (strcmp(config->keys[i], "cmd") != 0)
            return gg_report(error, GG_BACKEND_FAILED, "there is no option '%s'; it has cmd",
                             config->keys[i]);
        command = config->values[i];
    }
    if (!command[0])
        return gg_report(error, GG_BACKEND_FAILED, "it needs a program: -b exec:cmd=PROGRAM");
    // A file is run as it is, whatever its name holds. All else is a line for the shell.
    char path[PATH_MAX];
    struct stat file;
    int is_file = stat(command, &file) == 0 && S_ISREG(file.st_mode) && realpath(command, path);
    const char *direct[] = {path, NULL}, *line[] = {"/bin/sh", "-c", command, NULL};
    return gg_exec_start(is_file ? direct : line, command, config->threads, instance, info, error);
}

const gg_backend *gradgate_backend(void) {
    return gg_exec_table("exec", create);
}
