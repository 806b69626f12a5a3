// Render targets whose passes the device draws, against ones that the CPU draws at once.
#include "render/software/software.h"
#include "render/target.h"
#include "support/extras.h"
#include "vulkan/rig.h"

enum { TARGETS = 3, SCREEN = TARGETS, SIDE = 24 };

typedef struct World {
    Backend *backend, *cpu;
    Atlas *atlas;
    RenderTargets *targets;
    RenderTarget *list[TARGETS];
    const AtlasImage *noise;
    Queue *screen;
    size_t rasterised, passes;
    uint64_t read; // a hash of the texels that were asked for
} World;

static void rasterise(void *context, const Pass *pass, const Atlas *atlas, const Pixels *target,
                      const Rect *area) {
    World *world = context;
    world->rasterised++;
    software_rasterise(world->cpu, pass, atlas, target, area);
}

static Backend *create_software(void) {
    return software_create(NULL, &(SoftwareOptions){NULL, 1}, &(Error){""});
}

// The last target lies across two tiles of a texture of its own.
static void world_create(World *world, Backend *backend) {
    *world = (World){backend, create_software(), atlas_create(), .screen = queue_create()};
    world->targets = targets_create(world->atlas, (Rasteriser){rasterise, world});
    world->noise = add_noise(world->atlas, SIDE, SIDE, 1);
    for (int i = 0; i < TARGETS; i++)
        world->list[i] =
            target_create(world->targets, (Size){i == TARGETS - 1 ? 2100 : SIDE, SIDE});
}

static void world_destroy(World *world) {
    for (int i = 0; i < TARGETS; i++)
        target_destroy(world->list[i]);
    targets_destroy(world->targets);
    world->backend->destroy(world->backend);
    world->cpu->destroy(world->cpu);
    queue_destroy(world->screen);
    atlas_destroy(world->atlas);
}

// Where things happen in a target.
static int left_of(int index) {
    return index == TARGETS - 1 ? 1040 : 0;
}

// Texels are opaque or empty, so that the device has nothing to round.
static void push_from(World *world, Queue *queue, Size size, int source, int left, Random *random) {
    const AtlasImage *image = world->noise;
    if (source < TARGETS) {
        target_show(world->list[source], false);
        image = target_image(world->list[source]);
    }
    int x = random_int(random, -6, 12), y = random_int(random, -6, 12);
    push_part(queue, size, image, (Rect){left_of(source), 0, 18, 18}, left + x, y);
}

static void draw_into(World *world, int index, int source, Random *random) {
    Queue *queue = target_begin_pass(world->list[index], false);
    Rect rect = target_image(world->list[index])->rect;
    push_from(world, queue, (Size){rect.width, rect.height}, source, left_of(index), random);
    target_end_pass(world->list[index]);
}

static void act(World *world, Random *random) {
    int index = random_int(random, 0, TARGETS - 1), choice = random_int(random, 0, 39);
    int x = left_of(index) + random_int(random, 0, SIDE - 1), y = random_int(random, 0, SIDE - 1);
    RenderTarget *target = world->list[index];
    if (choice < 24)
        target_clear(target, choice % 2 ? 0 : 0xff000000 | (uint32_t)random_bits(random));
    if (choice < 28) {
        draw_into(world, index, TARGETS, random);
        draw_into(world, index, random_int(random, 0, 2 * TARGETS) % (TARGETS + 1), random);
    } else if (choice == 28) {
        world->read = random_mix(world->read + target_pixel(target, x, y));
    } else if (choice == 29) {
        Pixels texels = target_texels_to_write(target);
        pixels_row(&texels, y)[x] = 0xff00ff00;
        atlas_changed(world->atlas, target_image(target), (Rect){x, y, 1, 1});
    } else if (choice == 30) { // makes the atlas move what is left
        atlas_remove(world->atlas, atlas_reserve(world->atlas, (Size){300, 300}));
    } else if (targets_in_frame(world->targets)) {
        push_from(world, world->screen, (Size){4 * SIDE, SIDE}, index, 3 * SIDE, random);
    }
}

static void begin_frame(World *world) {
    targets_tidy(world->targets);
    queue_begin(world->screen, (Size){4 * SIDE, SIDE}, 0x123456, false);
    targets_begin_frame(world->targets);
}

static const Pass *end_frame(World *world, Random *random) {
    for (int i = 0; i < TARGETS; i++)
        push_from(world, world->screen, (Size){4 * SIDE, SIDE}, i, i * SIDE, random);
    targets_end_frame(world->targets);
    return queue_end(world->screen);
}

static Pixels render(World *world, const Pass *screen) {
    Frame frame = targets_frame(world->targets, screen, world->backend);
    world->passes += frame.pass_count - 1;
    assert_works(atlas_flush(world->atlas, world->backend, &error));
    assert_works(world->backend->render(world->backend, &frame, &error));
    return rig_read(world->backend, screen->size);
}

static const Pass *random_frame(World *world, uint64_t seed) {
    Random random = {seed};
    for (int count = random_int(&random, 0, 2); count; count--)
        act(world, &random);
    begin_frame(world);
    for (int count = random_int(&random, 0, 5); count; count--)
        act(world, &random);
    return end_frame(world, &random);
}

static void replace_backend(World *world, Backend *backend) {
    world->backend->destroy(world->backend);
    world->backend = backend;
    atlas_forget_backend(world->atlas);
}

TEST(pictures_and_texels_are_those_of_the_cpu_even_when_the_device_is_lost) {
    World gpu, cpu;
    world_create(&gpu, rig_backend(NULL, NULL));
    world_create(&cpu, create_software());
    for (uint64_t seed = 0; seed < 400; seed++) {
        const Pass *screen = random_frame(&gpu, seed);
        if (seed == 200 || seed == 390)
            replace_backend(&gpu, seed == 200 ? rig_backend(NULL, NULL) : create_software());
        assert_same_picture(render(&gpu, screen), render(&cpu, random_frame(&cpu, seed)));
        assert_int_equal(gpu.read, cpu.read);
    }
    assert_true(gpu.passes > 100);
    assert_int_equal(cpu.passes, 0);
    world_destroy(&gpu);
    world_destroy(&cpu);
}

// As a blur does it: to and fro between two targets.
static void draw_chain(World *world, Random *random) {
    for (int step = 0; step < 4; step++) {
        target_clear(world->list[step % 2], 0);
        draw_into(world, step % 2, step ? 1 - step % 2 : TARGETS, random);
    }
}

TEST(targets_that_are_drawn_anew_in_each_frame_leave_the_cpu_alone) {
    World world;
    world_create(&world, rig_backend(NULL, NULL));
    Random random = {1};
    size_t bytes = 0;
    for (int i = 0; i < 40; i++) {
        if (i == 3) {
            world.rasterised = world.passes = 0;
            bytes = atlas_bytes(world.atlas);
        }
        begin_frame(&world);
        draw_chain(&world, &random);
        Pixels picture = render(&world, end_frame(&world, &random));
        pixels_destroy(&picture);
    }
    assert_int_equal(world.rasterised, 0);
    assert_int_equal(world.passes, 37 * 4);

    // With no frames, what is kept stays bounded.
    for (int i = 0; i < 20000; i++) {
        targets_tidy(world.targets);
        target_clear(world.list[i % 2], 0);
        draw_into(&world, i % 2, 1 - i % 2, &random);
    }
    assert_int_equal(atlas_bytes(world.atlas), bytes);
    world_destroy(&world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pictures_and_texels_are_those_of_the_cpu_even_when_the_device_is_lost),
        cmocka_unit_test(targets_that_are_drawn_anew_in_each_frame_leave_the_cpu_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
