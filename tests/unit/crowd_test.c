// Threads and runs of twins change nothing: a crowd gives the very sprites that one thread makes,
// object by object.
#include "base/random.h"
#include "platform/workers.h"
#include "scene/components/particles.h"
#include "support/check.h"

enum { THREADS = 3, OBJECTS = 30000, IMAGES = 4 };
static const Size VIEW = {320, 200};

typedef struct Rig {
    Atlas *atlas;
    RenderTargets *targets;
    Images *images;
    Scene *scene;
    Queue *queue;
    Workers *workers;
    ImageId pictures[IMAGES];
    int runs;      // of the workers
    jmp_buf *jump; // where the next draw callback goes, or NULL
} Rig;

static void run_on_workers(void *owner, WorkerTask *task, void *context, int count) {
    Rig *rig = owner;
    rig->runs++;
    workers_run(rig->workers, task, context, count);
}

static void rig_open(Rig *rig, int threads, bool pixel_art) {
    *rig = (Rig){.atlas = atlas_create(), .queue = queue_create()};
    rig->workers = workers_create(threads);
    rig->targets = targets_create(rig->atlas, (Rasteriser){0});
    rig->images = images_create(rig->targets, NULL);
    rig->scene =
        scene_create(rig->images, VIEW, pixel_art, (JobSystem){threads, run_on_workers, rig});
    for (int i = 0; i < IMAGES; i++) {
        Pixels pixels = pixels_create(8 + i, 12);
        uint16_t flags = i == IMAGES - 1 ? SPRITE_REPEAT : SPRITE_LINEAR;
        rig->pictures[i] = images_create_from(rig->images, &pixels, flags);
        images_set_mipmaps(rig->images, rig->pictures[i], i == 0);
        pixels_destroy(&pixels);
    }
    scene_set_layer(rig->scene, 1, (LayerOptions){SORT_Y, {1, 1}, false});
    scene_set_layer(rig->scene, 2, (LayerOptions){SORT_TEXTURE, {0.5, 1}, false});
}

static void rig_close(Rig *rig) {
    scene_destroy(rig->scene);
    images_destroy(rig->images);
    queue_destroy(rig->queue);
    targets_destroy(rig->targets);
    atlas_destroy(rig->atlas);
    workers_destroy(rig->workers);
}

static bool chance(Random *random, double share) {
    return random_real(random, 0, 1) < share;
}

static Point anywhere(Random *random) {
    double x = random_real(random, -40, VIEW.width + 40);
    return (Point){x, random_real(random, -40, VIEW.height + 40)};
}

// `look` seeds all but the position.
static void dress(Rig *rig, Slot slot, Random look, Slot parent, int flags) {
    double scale = chance(&look, 0.6) ? 1 : random_real(&look, -2, 2);
    scene_turn(rig->scene, slot, chance(&look, 0.7) ? 0 : random_real(&look, 0, 6), scale, 1);
    Paint paint = PAINT_PLAIN;
    paint.alpha = chance(&look, 0.5) ? 1 : (float)floor(random_real(&look, 0, 4)) / 4;
    paint.effects.blend = chance(&look, 0.8) ? BLEND_ALPHA : BLEND_MULTIPLY;
    scene_paint(rig->scene, slot, paint.color, paint.alpha, paint.effects);
    int image = chance(&look, 0.03) ? IMAGES - 1 : (int)random_real(&look, 0, IMAGES - 1);
    Shape shape = {NAN, NAN, NAN, chance(&look, 0.7) ? NAN : 1};
    scene_shape(rig->scene, slot, rig->pictures[image], shape);
    float layer = chance(&look, 0.5) ? NAN : floorf((float)random_real(&look, 0, 3));
    flags |= chance(&look, 0.05) ? OBJECT_HIDDEN : 0;
    Slot chosen = chance(&look, 0.8) ? parent : NO_SLOT;
    double order = chance(&look, 0.8) || flags & OBJECT_DRAWS ? 0 : random_real(&look, -1, 1);
    scene_arrange(rig->scene, slot, chosen, layer, order, flags);
}

static Effect *create_effect(const Rig *rig) {
    EmitterOptions options = {.rate = 6000,
                              .burst = 9000,
                              .duration = INFINITY,
                              .size = {300, 200},
                              .life = {0.3, 3},
                              .speed = {0, 50},
                              .scale = {1, 1},
                              .sizes = {2, {1, 0.1}},
                              .colors = {2, {0xffffff, 0xff0000}},
                              .alphas = {1, {1}},
                              .images = {1, {rig->pictures[0]}}};
    return effect_create(rig->images, &options);
}

// Without `twins`, neighbours differ in a flag that does not show.
static void populate(Rig *rig, uint64_t seed, bool twins) {
    Random random = {seed}, look = random;
    Slot root = scene_add(rig->scene);
    for (int i = 0; i < OBJECTS; i++) {
        if (chance(&random, i < OBJECTS / 2 ? 0.01 : 0.5))
            look = (Random){random_mix(seed + i)};
        int flags = !twins && i % 2 ? OBJECT_PAUSED : 0;
        bool draws = i > OBJECTS / 3 && chance(&random, 0.001);
        Slot slot = scene_add(rig->scene);
        scene_place(rig->scene, slot, anywhere(&random));
        dress(rig, slot, look, root, flags | (draws ? OBJECT_DRAWS : 0));
    }
    Effect *effect = create_effect(rig);
    Slot source = scene_add(rig->scene);
    scene_place(rig->scene, source, (Point){160, 100});
    scene_set_component(rig->scene, source, COMPONENT_EMITTER, emitter_create(effect, seed));
    effect_release(effect);
}

static void tick(Rig *rig, Random random) {
    scene_begin_tick(rig->scene);
    for (Slot slot = 1; slot <= OBJECTS; slot++)
        scene_place(rig->scene, slot, slot == 1 ? (Point){3.25, -2} : anywhere(&random));
    scene_advance(rig->scene, COMPONENT_EMITTER, 0.25);
}

static void draw_callback(void *context, Slot slot) {
    Rig *rig = context;
    if (rig->jump)
        longjmp(*rig->jump, 1);
    scene_draw_image(rig->scene, rig->pictures[slot % IMAGES], (Point){0, 0});
}

static const Pass *draw(Rig *rig, double between, bool pixel_art) {
    queue_begin(rig->queue, VIEW, 0, pixel_art);
    targets_begin_frame(rig->targets);
    if (!rig->jump || !setjmp(*rig->jump))
        scene_draw(rig->scene, rig->queue, VIEW, between, draw_callback, rig);
    scene_end_frame(rig->scene);
    targets_end_frame(rig->targets);
    return queue_end(rig->queue);
}

static void assert_same_sprites(const Pass *pass, const Pass *expected) {
    assert_true(expected->sprite_count > OBJECTS / 10);
    assert_int_equal(pass->sprite_count, expected->sprite_count);
    assert_int_equal(pass->batch_count, expected->batch_count);
    assert_true(!memcmp(pass->sprites, expected->sprites, pass->sprite_count * sizeof(Sprite)));
}

static void compare(uint64_t seed, bool pixel_art, bool abandons) {
    Rig shared, alone;
    rig_open(&shared, THREADS, pixel_art);
    rig_open(&alone, 1, pixel_art);
    populate(&shared, seed, true);
    populate(&alone, seed, false);
    for (int frame = 0; frame < 4; frame++) {
        tick(&shared, (Random){seed + frame});
        tick(&alone, (Random){seed + frame});
        jmp_buf jump;
        shared.jump = alone.jump = abandons && frame % 2 == 0 ? &jump : NULL;
        double between = frame == 2 ? 1 : 0.375;
        assert_same_sprites(draw(&shared, between, pixel_art), draw(&alone, between, pixel_art));
    }
    assert_true(shared.runs > 0);
    assert_int_equal(alone.runs, 0);
    rig_close(&shared);
    rig_close(&alone);
}

TEST(a_crowd_is_the_same_on_any_threads) {
    for (uint64_t seed = 1; seed <= 4; seed++)
        compare(seed, seed % 2, false);
}

TEST(so_is_a_frame_that_a_callback_abandons_and_the_next) {
    compare(5, false, true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crowd_is_the_same_on_any_threads),
        cmocka_unit_test(so_is_a_frame_that_a_callback_abandons_and_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
