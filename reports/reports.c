// Writes the files of a report.
#include "reports/reports.h"

#include "core/base/file.h"
#include "reports/writers.h"

#include <float.h>
#include <unistd.h>

// DBL_DIG digits give back a decimal number as its author wrote it.
static gg_status write_json(FILE *file, const void *context) {
    const gg_digest *digest = context;
    int failed = json_dumpf(digest->run, file, JSON_INDENT(1) | JSON_REAL_PRECISION(DBL_DIG));
    fputc('\n', file);
    return failed && !ferror(file) ? GG_FAIL(GG_SYSTEM, "the results cannot be written as JSON")
                                   : GG_OK;
}

static const struct {
    const char *name;
    gg_status (*write)(FILE *, const void *);
} files[] = {
    {"results.json", write_json},
    {"junit.xml", gg_write_junit},
    {"summary.md", gg_write_markdown},
    {"index.html", gg_write_html},
};

gg_status gg_reports_write(const json_t *run, const char *folder) {
    gg_arena arena = {0};
    gg_digest digest = gg_digest_of(&arena, run);
    gg_status status = GG_OK;
    for (int i = 0; i < GG_COUNT(files) && status == GG_OK; i++)
        status =
            gg_file_stream(gg_path_join(&arena, folder, files[i].name), files[i].write, &digest);
    gg_arena_free(&arena);
    return status;
}

void gg_reports_remove(const char *folder) {
    gg_arena arena = {0};
    for (int i = 0; i < GG_COUNT(files); i++)
        unlink(gg_path_join(&arena, folder, files[i].name));
    gg_arena_free(&arena);
}

gg_status gg_reports_move(const char *folder, const char *to) {
    GG_TRY(gg_folder_create(to));
    gg_arena arena = {0};
    for (int i = 0; i < GG_COUNT(files); i++)
        rename(gg_path_join(&arena, folder, files[i].name),
               gg_path_join(&arena, to, files[i].name));
    gg_arena_free(&arena);
    return GG_OK;
}
