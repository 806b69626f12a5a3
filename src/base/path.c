#include "base/path.h"

#include <string.h>

bool path_clean(const char *written, Path *path, Error *error) {
    if (strlen(written) >= PATH_MAX_BYTES)
        return error_set(error, "%.60s...: a path may have at most %d bytes", written,
                         PATH_MAX_BYTES - 1);
    if (written[0] == '/' || written[0] == '\\' || (written[0] && written[1] == ':'))
        return error_set(error, "%s: a path must be relative to the game's folder", written);

    char *end = path->string;
    for (const char *part = written; *part;) {
        size_t length = strcspn(part, "/\\");
        if (length == 2 && part[0] == '.' && part[1] == '.') {
            if (end == path->string)
                return error_set(error, "%s: the path leads out of the game's folder", written);
            do
                end--;
            while (end > path->string && *end != '/');
        } else if (length > 1 || (length == 1 && part[0] != '.')) {
            if (end > path->string)
                *end++ = '/';
            memcpy(end, part, length);
            end += length;
        }
        part += length + (part[length] != '\0');
    }
    *end = '\0';
    return true;
}
