// Lines for a terminal.
#include "harness/commands/commands.h"

void gg_print_line(FILE *stream, const char *text, bool keep_newlines) {
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        bool wide_control = c[0] == 0xC2 && c[1] >= 0x80 && c[1] < 0xA0;
        if (wide_control)
            fprintf(stream, "\\u%04X", *++c);
        else if ((*c < ' ' && !(keep_newlines && *c == '\n')) || *c == 127)
            fprintf(stream, "\\x%02X", *c);
        else
            fputc(*c, stream);
    }
    fputc('\n', stream);
}

void gg_complain(const char *message) {
    fputs("gradgate: ", stderr);
    gg_print_line(stderr, message, true);
}
