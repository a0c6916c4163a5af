// The writer of each report.
#pragma once

#include "reports/digest.h"

#include <stdio.h>

// These have the form that gg_file_stream asks for, and take a gg_digest.
gg_status gg_write_junit(FILE *file, const void *context);
gg_status gg_write_markdown(FILE *file, const void *context);
gg_status gg_write_html(FILE *file, const void *context);

typedef struct gg_text_style {
    bool in_colour, is_verbose, with_errors;
} gg_text_style;

// The console's report.
char *gg_text_of(const gg_digest *digest, gg_text_style style);

// Text for an element or an attribute of XML or HTML.
void gg_write_markup_text(FILE *file, const char *text);
