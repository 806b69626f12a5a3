#include "audio/mixer.h"

#include "base/geometry.h"

// A jump in a track's gain is spread over 8 ms.
enum { SETTLE_FRAMES = 3 * MIX_BLOCK_FRAMES };
// A file that begins or ends far from silence gets a ramp of this length there.
#define EDGE_SECONDS 0.001

void mixer_init(Mixer *mixer) {
    for (int i = 0; i < MAX_BUSES; i++)
        mixer->buses[i] = fade_steady(1);
    mixer->fills_streams = true;
}

static bool is_silent(const MixTrack *track) {
    return track->gains[0] == 0 && track->gains[1] == 0;
}

static void set_params(MixTrack *track, const TrackParams *params) {
    if (params->paused && !track->params.paused)
        track->paused_at = track->position;
    track->params = *params;
}

void mixer_apply(Mixer *mixer, const MixCommand *command) {
    MixTrack *track = command->track;
    switch (command->type) {
    case COMMAND_START:
        track->next = mixer->tracks;
        mixer->tracks = track;
        track->begun = track->position > 0; // so that a start in mid-wave rises from silence
        set_params(track, &command->params);
        break;
    case COMMAND_SET: set_params(track, &command->params); break;
    case COMMAND_RELEASE: track->released = true; break;
    case COMMAND_CUT: track->released = track->cut = true; break;
    case COMMAND_BUS:
        mixer->buses[command->bus] = command->params.volume;
        mixer->bus_count = MAX(mixer->bus_count, command->bus + 1);
        break;
    case COMMAND_TICK: break;
    }
}

// Lowers `count` to the frames that are contiguous. NULL stands for silence.
static const float *find_samples(const MixTrack *track, int64_t unrolled, int64_t *count) {
    const SoundClip *clip = track->clip;
    if (unrolled < 0) {
        *count = MIN(*count, -unrolled);
        return NULL;
    }
    int64_t frame = track->stream ? unrolled : loop_wrap(track->loop, unrolled);
    if (frame < clip->decoded_frames) {
        int64_t end = track->loop.end && !track->stream ? track->loop.end : clip->decoded_frames;
        *count = MIN(*count, end - frame);
        return clip->samples + frame * clip->format.channels;
    }
    int64_t ready = track->stream ? stream_end(track->stream) - unrolled : 0;
    if (ready <= 0)
        return NULL;
    *count = MIN(*count, ready);
    return stream_samples(track->stream, unrolled, count);
}

static void fade_edges(const MixTrack *track, int64_t first, int64_t count, float *source) {
    const SoundClip *clip = track->clip;
    int64_t frames = clip->format.frames, end = first + count;
    int64_t edge = MIN((int64_t)(EDGE_SECONDS * clip->format.rate), frames / 2);
    if (clip->starts_abruptly)
        for (int64_t at = MAX(first, 0); at < MIN(end, edge); at++)
            source[at - first] *= (float)at / (float)edge;
    if (clip->ends_abruptly && !track->loop.end)
        for (int64_t at = MAX(first, frames - edge); at < MIN(end, frames); at++)
            source[at - first] *= (float)(frames - 1 - at) / (float)edge;
}

// Lays the unrolled frames out in a row, so that the filter sees no seam.
static void gather(Mixer *mixer, const MixTrack *track, int64_t first, int64_t count) {
    int channels = track->clip->format.channels;
    for (int64_t done = 0, run; done < count; done += run) {
        run = count - done;
        const float *samples = find_samples(track, first + done, &run);
        float *left = mixer->source[0] + done, *right = mixer->source[1] + done;
        if (!samples) {
            memset(left, 0, run * sizeof(float));
            memset(right, 0, run * sizeof(float));
        } else if (channels == 1) {
            memcpy(left, samples, run * sizeof(float));
        } else {
            for (int64_t i = 0; i < run; i++) {
                left[i] = samples[2 * i];
                right[i] = samples[2 * i + 1];
            }
        }
    }
    for (int c = 0; c < channels; c++)
        fade_edges(track, first, count, mixer->source[c]);
}

// Adds the track to the samples, with gains that move from its own to `gains`.
static void mix_track(Mixer *mixer, const MixTrack *track, const float gains[2], float *samples,
                      int frames) {
    const TrackParams *params = &track->params;
    int channels = track->clip->format.channels, reach = params->filter->reach;
    int64_t frame = (int64_t)track->position;
    double fraction = track->position - (double)frame;
    gather(mixer, track, frame - reach + 1,
           (int64_t)(fraction + (frames - 1) * params->step) + 2 * (int64_t)reach);
    float left[MIX_BLOCK_FRAMES], right[MIX_BLOCK_FRAMES];
    resample(params->filter, channels, (float *[]){mixer->source[0], mixer->source[1]}, fraction,
             params->step, frames, (float *[]){left, right});

    const float *other = channels == 1 ? left : right;
    float from[2] = {track->gains[0], track->gains[1]};
    float slopes[2] = {(gains[0] - from[0]) / (float)frames, (gains[1] - from[1]) / (float)frames};
    for (int i = 0; i < frames; i++, samples += 2) {
        samples[0] += left[i] * (from[0] + slopes[0] * (float)i);
        samples[1] += other[i] * (from[1] + slopes[1] * (float)i);
    }
}

// Whether the stream has too little to play these frames and then fade out. The track goes on in
// silence meanwhile, and so keeps time with the others.
static bool has_underrun(const Mixer *mixer, const MixTrack *track, int frames) {
    int64_t needed =
        (int64_t)(track->position + (frames + 2 * SETTLE_FRAMES) * track->params.step) +
        track->params.filter->reach + 1;
    if (!track->loop.end)
        needed = MIN(needed, track->clip->format.frames);
    while (stream_end(track->stream) < needed)
        if (!mixer->fills_streams || !stream_fill(track->stream))
            return true;
    return false;
}

static double level_of(const Mixer *mixer, const MixTrack *track, int frames_on) {
    const TrackParams *params = &track->params;
    Fade fades[] = {params->volume, params->envelope, mixer->buses[MASTER_BUS],
                    track->bus == MASTER_BUS ? fade_steady(1) : mixer->buses[track->bus]};
    double level = 1;
    for (size_t i = 0; i < COUNT_OF(fades); i++) {
        if (frames_on)
            fade_advance(&fades[i], frames_on);
        level *= fades[i].level;
    }
    return level;
}

// Finds the gains after the frames. They follow a fade exactly, and whatever they differ from it by
// after a jump dies away in a straight line.
static void smooth_gains(const Mixer *mixer, MixTrack *track, bool muted, int frames,
                         float gains[2]) {
    double now = muted ? 0 : level_of(mixer, track, 0);
    double then = muted ? 0 : level_of(mixer, track, frames);
    float starts[2];
    for (int c = 0; c < 2; c++) {
        starts[c] = (float)(now * track->params.pan_gains[c]);
        if (!track->begun)
            track->gains[c] = starts[c];
        else if (starts[c] != track->goals[c])
            track->settling_frames = SETTLE_FRAMES;
        track->goals[c] = (float)(then * track->params.pan_gains[c]);
    }
    track->begun = true;
    int left = MAX(track->settling_frames - frames, 0);
    float share = left ? (float)left / (float)track->settling_frames : 0;
    track->settling_frames = left;
    for (int c = 0; c < 2; c++)
        gains[c] = track->goals[c] + (track->gains[c] - starts[c]) * share;
}

static bool has_ended(const MixTrack *track) {
    return !track->loop.end &&
           track->position >= (double)(track->clip->format.frames + track->params.filter->reach);
}

// A track that is paused plays on while it fades, and then goes back to where it was paused.
static void advance_track(MixTrack *track, int frames) {
    TrackParams *params = &track->params;
    track->position += frames * params->step;
    if (!params->paused) {
        fade_advance(&params->volume, frames);
        fade_advance(&params->envelope, frames);
    } else if (is_silent(track)) {
        track->position = track->paused_at;
    }
    if (track->stream)
        stream_discard_before(track->stream,
                              (int64_t)(params->paused ? track->paused_at : track->position) -
                                  RESAMPLE_MAX_REACH);
}

static void play(Mixer *mixer, MixTrack *track, float *samples, int frames) {
    bool muted = track->cut || track->params.paused;
    if (samples && track->stream && !(muted && is_silent(track)) && !has_ended(track))
        muted |= has_underrun(mixer, track, frames);
    float gains[2];
    smooth_gains(mixer, track, muted, frames, gains);
    if (samples && !has_ended(track) && (!is_silent(track) || gains[0] != 0 || gains[1] != 0))
        mix_track(mixer, track, gains, samples, frames);
    memcpy(track->gains, gains, sizeof gains);
    advance_track(track, frames);
}

static void retire(Mixer *mixer, MixTrack *track) {
    track->next = mixer->retired;
    while (!atomic_compare_exchange_weak(&mixer->retired, &track->next, track))
        continue;
}

// With no `samples`, any number of frames.
static void run_block(Mixer *mixer, float *samples, int frames) {
    for (MixTrack **link = &mixer->tracks, *track; (track = *link);) {
        play(mixer, track, samples, frames);
        if (track->released && (has_ended(track) || (track->cut && is_silent(track)))) {
            *link = track->next;
            retire(mixer, track);
        } else {
            link = &track->next;
        }
    }
    for (int i = 0; i < mixer->bus_count; i++)
        fade_advance(&mixer->buses[i], frames);
}

void mixer_render(Mixer *mixer, float *samples, int frames) {
    memset(samples, 0, 2 * sizeof(float) * frames);
    for (int done = 0; done < frames; done += MIX_BLOCK_FRAMES)
        run_block(mixer, samples + 2 * (size_t)done, MIN(frames - done, MIX_BLOCK_FRAMES));
    limiter_run(&mixer->limiter, samples, frames);
}

void mixer_skip(Mixer *mixer, int frames) {
    run_block(mixer, NULL, frames);
    mixer->limiter = (Limiter){0};
}

MixTrack *mixer_take_retired(Mixer *mixer) {
    return mixer->retired ? atomic_exchange(&mixer->retired, NULL) : NULL;
}
