// The build tree has everything beside the program; an installation has bin/, lib/ and share/.
#include "harness/device/home.h"

#include "core/base/file.h"

#include <limits.h>
#include <string.h>

static char program[PATH_MAX] = "/proc/self/exe";

const char *gg_program_path(void) {
    return program;
}

void gg_program_set(const char *path) {
    snprintf(program, sizeof program, "%s", path);
}

const char *gg_shipped(gg_arena *arena, const char *what) {
    const char *home = gg_path_folder(arena, gg_path_real(arena, program));
    const char *path = gg_path_join(arena, home, what);
    if (!gg_is_folder(path))
        path = gg_format(arena, "%s/../%s/gradgate/%s", home,
                         gg_equal(what, "plugins") || gg_equal(what, "preload") ? "lib" : "share",
                         what);
    path = gg_path_real(arena, path);
    const char *here = gg_path_real(arena, ".");
    return gg_path_inside(here, path) && here[1] ? path + strlen(here) + 1 : path;
}
