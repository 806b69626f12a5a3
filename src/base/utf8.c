#include "base/utf8.h"

#include <utf8proc.h>

int utf8_decode(const char *bytes, size_t size, uint32_t *character) {
    int32_t decoded;
    ptrdiff_t length = utf8proc_iterate((const uint8_t *)bytes, (ptrdiff_t)size, &decoded);
    if (length <= 0)
        return 0;
    *character = (uint32_t)decoded;
    return (int)length;
}

int utf8_encode(uint32_t character, char bytes[UTF8_MAX_BYTES]) {
    return (int)utf8proc_encode_char((int32_t)character, (uint8_t *)bytes);
}
