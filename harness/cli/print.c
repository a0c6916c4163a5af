// Lines for a terminal.
#include "harness/cli/commands.h"

#include "reports/spell.h"

#include <string.h>

void gg_print_line(FILE *stream, const char *text, bool keep_newlines) {
    gg_arena arena = {0};
    for (char *rest = gg_format(&arena, "%s", text); rest;)
        fprintf(stream, "%s\n",
                gg_spell_for_log(&arena,
                                 gg_spell_line(&arena, strsep(&rest, keep_newlines ? "\n" : ""))));
    gg_arena_free(&arena);
}

void gg_complain(const char *message) {
    fputs("gradgate: ", stderr);
    gg_print_line(stderr, message, true);
}
