// How a plug-in says why a call did not succeed.
#pragma once

#include "gradgate/backend.h"

#include <stdarg.h>
#include <stdio.h>

// Writes the reason, and returns `status`.
__attribute__((format(printf, 3, 4))) static inline gg_backend_status
gg_report(gg_backend_error *error, gg_backend_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    return status;
}

#define GG_PASS_UP(call)                                                                           \
    do {                                                                                           \
        gg_backend_status passed_ = (call);                                                        \
        if (passed_ != GG_BACKEND_OK)                                                              \
            return passed_;                                                                        \
    } while (0)
