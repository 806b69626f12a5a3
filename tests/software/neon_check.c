// Compares the NEON kernels with the reference. scripts/test-neon builds it with a cross compiler,
// which has the C library alone: so there is no cmocka here, and no SDL for threads.
#include <stdio.h>

#include "render/software/raster.h"
#include "software/scenes.h"

enum { SEEDS = 12 };

void workers_run(Workers *workers, WorkerTask *task, void *context, int count) {
    (void)workers;
    for (int i = 0; i < count; i++)
        task(context, i, 0);
}

static bool matches(Raster *raster, const TestScene *scene) {
    const Atlas *atlas = scene->random.atlas;
    const Texture *textures[] = {atlas_texture(atlas, 0), atlas_texture(atlas, 1)};
    Pixels expected = reference_picture(atlas, &scene->pass);
    Pixels actual = pixels_create(expected.width, expected.height);
    raster_draw(raster, &scene->pass, textures, &actual, NULL);
    bool same = pictures_match(&actual, &expected);
    pixels_destroy(&actual);
    pixels_destroy(&expected);
    return same;
}

int main(void) {
    Raster *raster = raster_create(&kernels_neon, NULL, 1);
    int failed = 0;
    for (int i = 0; i < SCENE_KINDS * SEEDS; i++) {
        TestScene scene = test_scene_create(i / SEEDS, i);
        if (!matches(raster, &scene)) {
            fprintf(stderr, "in the scene of kind %d and seed %d\n", i / SEEDS, i);
            failed++;
        }
        test_scene_destroy(&scene);
    }
    raster_destroy(raster);
    printf("%d passed, %d failed\n", SCENE_KINDS * SEEDS - failed, failed);
    return failed > 0;
}
