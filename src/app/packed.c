#include "app/packed.h"

#include "asset/pack/pack.h"
#include "platform/bulk.h"
#include "platform/executable.h"
#include "platform/files.h"

bool packed_exists(const char *path) {
    ByteSource file;
    if (!bulk_open(path, &file))
        return false;
    bool packed = pack_recognise(file);
    bulk_close(file);
    return packed;
}

bool packed_open_game(const char *game, const char *program, Error *error) {
    ByteSource file;
    if (!bulk_open(game, &file))
        return files_open(game, error);
    bool own = game == EXECUTABLE_PATH;
    bool ok = !(own || pack_recognise(file)) || pack_verify(file, error) ||
              error_prefix(error, "%s", own ? program : game);
    ok = ok && (files_open(game, error) ||
                (pack_is_cut_zip(file) &&
                 error_set(error, "%s: the zip archive is cut short; download it again", game)));
    bulk_close(file);
    return ok;
}
