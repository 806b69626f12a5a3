#include "base/utf8.h"

// The least character that needs each number of bytes.
static const uint32_t LEAST[] = {0, 0, 0x80, 0x800, 0x10000};

int utf8_decode(const char *bytes, size_t size, uint32_t *character) {
    uint8_t lead = size ? bytes[0] : 0x80;
    int length = lead < 0x80 ? 1 : lead < 0xc0 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (length == 0 || lead > 0xf4 || (size_t)length > size)
        return 0;
    uint32_t value = length == 1 ? lead : lead & (0x7f >> length);
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3f);
    }
    if (value < LEAST[length] || value > UNICODE_LAST || (value >= 0xd800 && value <= 0xdfff))
        return 0;
    *character = value;
    return length;
}

int utf8_encode(uint32_t character, char bytes[UTF8_MAX_BYTES]) {
    int length = 1;
    while (length < UTF8_MAX_BYTES && character >= LEAST[length + 1])
        length++;
    for (int i = length - 1; i > 0; i--, character >>= 6)
        bytes[i] = (char)(0x80 | (character & 0x3f));
    bytes[0] = (char)(length == 1 ? character : 0xff00u >> length | character);
    return length;
}
