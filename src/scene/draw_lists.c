// A range is drawn in waves. In each, the threads fill small queues that stay in their caches. Room
// for those sprites is then set aside in order, and each thread copies its own there before it
// fills the queue again.
#include "scene/draw_lists.h"

#include "base/memory.h"

enum {
    LANE_ITEMS = 1024,
    LANES_PER_THREAD = 6,
    LEAST_SHARED = 6000, // fewer items take less time than waking a thread
    MOST_THREADS = 8,
    MOST_DEPTH = 3, // of shared ranges within each other
};

typedef struct Skipped {
    size_t item;
    QueueMark mark;
} Skipped;

typedef struct Lane {
    Queue *queue;
    ARRAY(Skipped) skipped;
    QueueTransfer transfer;
} Lane;

struct DrawLists {
    JobSystem jobs;
    CachedTemplate (*templates)[TEMPLATE_CACHE_SIZE]; // by worker
    int lane_count, depth;
    Lane *lanes[MOST_DEPTH];
};

typedef struct Wave {
    DrawLists *draw_lists;
    DrawList own;
    Lane *lanes;
    const RangeDrawing *drawing;
    void *range;
    size_t first, end;
} Wave;

DrawLists *draw_lists_create(JobSystem jobs) {
    DrawLists *draw_lists = memory_zeroed(1, sizeof *draw_lists);
    draw_lists->jobs = jobs;
    draw_lists->templates = memory_zeroed(MAX(jobs.size, 1), sizeof *draw_lists->templates);
    draw_lists->lane_count = MIN(jobs.size, MOST_THREADS) * LANES_PER_THREAD;
    return draw_lists;
}

void draw_lists_destroy(DrawLists *draw_lists) {
    for (int depth = 0; depth < MOST_DEPTH; depth++) {
        for (int i = 0; draw_lists->lanes[depth] && i < draw_lists->lane_count; i++) {
            queue_destroy(draw_lists->lanes[depth][i].queue);
            array_free(&draw_lists->lanes[depth][i].skipped);
        }
        free(draw_lists->lanes[depth]);
    }
    free(draw_lists->templates);
    free(draw_lists);
}

CachedTemplate *draw_lists_templates(DrawLists *draw_lists) {
    return draw_lists->templates[0];
}

void draw_lists_reset(DrawLists *draw_lists) {
    draw_lists->depth = 0;
}

static void draw_alone(const RangeDrawing *drawing, void *range, const DrawList *own, size_t first,
                       size_t end) {
    while (first < end && (first = drawing->draw_some(range, own, first, end)) < end)
        drawing->draw_other(range, first++);
}

static void run_lane(void *context, int index, int worker) {
    const Wave *wave = context;
    Lane *lane = &wave->lanes[index];
    queue_finish_transfer(&lane->transfer);
    queue_empty(lane->queue);
    lane->skipped.count = 0;
    DrawList list = {lane->queue, wave->draw_lists->templates[worker], true};
    size_t items = wave->end - wave->first, lanes = wave->draw_lists->lane_count;
    size_t at = wave->first + items * index / lanes,
           end = wave->first + items * (index + 1) / lanes;
    while (at < end && (at = wave->drawing->draw_some(wave->range, &list, at, end)) < end)
        *array_push(&lane->skipped) = (Skipped){at++, queue_mark(lane->queue)};
}

// No transfer is left unfinished across a skipped item, which may leave by a long jump.
static void merge_lanes(const Wave *wave) {
    for (Lane *lane = wave->lanes, *unfinished = lane;
         lane < wave->lanes + wave->draw_lists->lane_count; lane++) {
        QueueMark from = {0};
        for (size_t i = 0; i < lane->skipped.count; i++) {
            Skipped skipped = lane->skipped.items[i];
            lane->transfer = queue_begin_transfer(wave->own.queue, lane->queue, from, skipped.mark);
            for (; unfinished < lane; unfinished++)
                queue_finish_transfer(&unfinished->transfer);
            queue_finish_transfer(&lane->transfer);
            draw_alone(wave->drawing, wave->range, &wave->own, skipped.item, skipped.item + 1);
            from = skipped.mark;
        }
        lane->transfer =
            queue_begin_transfer(wave->own.queue, lane->queue, from, queue_mark(lane->queue));
    }
}

static Lane *lanes_at(DrawLists *draw_lists, int depth) {
    if (!draw_lists->lanes[depth]) {
        draw_lists->lanes[depth] = memory_zeroed(draw_lists->lane_count, sizeof(Lane));
        for (int i = 0; i < draw_lists->lane_count; i++)
            draw_lists->lanes[depth][i].queue = queue_create();
    }
    return draw_lists->lanes[depth];
}

void draw_lists_draw(DrawLists *draw_lists, Queue *queue, const RangeDrawing *drawing, void *range,
                     size_t count) {
    DrawList own = {queue, draw_lists_templates(draw_lists), false};
    const JobSystem *jobs = &draw_lists->jobs;
    if (count < LEAST_SHARED || !queue || jobs->size < 2 || draw_lists->depth == MOST_DEPTH) {
        draw_alone(drawing, range, &own, 0, count);
        return;
    }
    Wave wave = {draw_lists, own, lanes_at(draw_lists, draw_lists->depth++), drawing, range, 0, 0};
    do { // the last wave is empty, and only finishes the transfers
        wave.first = wave.end;
        wave.end = MIN(wave.first + (size_t)draw_lists->lane_count * LANE_ITEMS, count);
        jobs->run(jobs->owner, run_lane, &wave, draw_lists->lane_count);
        merge_lanes(&wave);
    } while (wave.first < count);
    draw_lists->depth--;
}
