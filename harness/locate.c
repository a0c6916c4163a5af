// Part of libgradgate alone: as it loads, it finds the gradgate program from its own path.
#include "core/file.h"
#include "harness/worker/home.h"

#include <dlfcn.h>

static const char anchor;

__attribute__((constructor)) static void locate_program(void) {
    gg_arena arena = {0};
    Dl_info library;
    const char *folder = gg_path_folder(
        &arena, gg_path_real(&arena, dladdr(&anchor, &library) ? library.dli_fname : ""));
    const char *beside = gg_format(&arena, "%s/gradgate", folder);
    gg_program_set(gg_is_file(beside) ? beside : gg_format(&arena, "%s/../bin/gradgate", folder));
    gg_arena_free(&arena);
}
