#include "asset/map/tiled_common.h"

#include <string.h>

void tiled_expect(Element root, const char *type) {
    const char *found =
        element_is_xml(root) ? element_name(root) : element_string(root, "type", type);
    if (strcmp(found, type) != 0)
        element_fail(root, "the file holds a \"%.60s\", expected a Tiled %s", found, type);
}

// Tiled 1.9 wrote "class" where the versions before and after it write "type".
const char *tiled_class(MapReader *reader, Element element, const char *otherwise) {
    const char *name = element_string(element, "class", "");
    name = *name ? name : element_string(element, "type", "");
    return *name ? reader_keep(reader, name) : otherwise;
}

MapPicture tiled_read_image(MapReader *reader, Element owner, bool repeats) {
    bool xml = element_is_xml(owner);
    Element image = xml ? element_child(owner, "image") : owner;
    const char *path = element_string(image, xml ? "source" : "image", "");
    if (strncmp(path, "data:", 5) == 0 || (xml && element_child(image, "data").node))
        element_fail(image, "embedded images are not supported; save the image as a file");
    if (!*path)
        return (MapPicture){0};
    uint32_t key = element_color(image, xml ? "trans" : "transparentcolor", 0);
    PictureRequest request = {.keyed = key != 0, .key = key & 0xffffff, .repeats = repeats};
    return reader_picture(reader, image, path, request);
}
