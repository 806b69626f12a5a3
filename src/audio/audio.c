#include "audio/audio.h"

#include "base/geometry.h"

// So that 60 ticks play a second, whichever way they round.
#define SLACK_FRAMES 1e-4

_Static_assert(SOUND_MAX_RATE *MAX_PITCH <= MIX_RATE * RESAMPLE_MAX_STEP, "a filter for each step");

typedef struct Voice {
    SoundClip *clip; // NULL unless it is live
    MixTrack *track; // NULL until the end of the tick in which it starts or jumps
    uint64_t serial;
    VoiceState state;
    LoopPoints loop;
    int bus, rate;
    double position; // in frames of the clip
    double pan, pitch;
    Fade volume, envelope;
    bool paused, held, stopping, changed;
} Voice;

typedef struct Bus {
    Fade volume;
    bool paused, changed;
} Bus;

struct Audio {
    double tick_rate;
    Output *output;
    SincFilters filters;
    Voice voices[MAX_VOICES];
    Bus buses[MAX_BUSES];
    int voice_count, bus_count; // those beyond have never been touched
    uint64_t last_serial;
};

Audio *audio_create(double tick_rate, bool wants_device) {
    Audio *audio = memory_zeroed(1, sizeof *audio);
    audio->tick_rate = tick_rate;
    audio->output = output_create(tick_rate, wants_device);
    for (int i = 0; i < MAX_BUSES; i++)
        audio->buses[i].volume = fade_steady(1);
    return audio;
}

void audio_destroy(Audio *audio) {
    bus_stop(audio, MASTER_BUS, 0);
    output_destroy(audio->output);
    filters_free(&audio->filters);
    free(audio);
}

Output *audio_output(Audio *audio) {
    return audio->output;
}

static void drop_track(Audio *audio, Voice *voice, MixCommandType how) {
    if (voice->track)
        output_send(audio->output, (MixCommand){how, .track = voice->track});
    voice->track = NULL;
}

// A device lags behind the ticks, so a voice that has finished is left to play out.
static void end_voice(Audio *audio, Voice *voice, VoiceState state) {
    drop_track(audio, voice, state == VOICE_FINISHED ? COMMAND_RELEASE : COMMAND_CUT);
    clip_release(voice->clip);
    voice->clip = NULL;
    voice->state = state;
}

static bool is_silenced(const Audio *audio, const Voice *voice) {
    return voice->paused || audio->buses[voice->bus].paused || audio->buses[MASTER_BUS].paused;
}

static bool is_paused(const Audio *audio, const Voice *voice) {
    return voice->held || is_silenced(audio, voice);
}

// The near side stays at full level, and the far side falls away.
static float pan_gain(double pan_away) {
    return pan_away <= 0 ? 1 : (float)sin((1 - pan_away) * PI / 2);
}

static void send_voice(Audio *audio, Voice *voice) {
    MixCommandType type = voice->track ? COMMAND_SET : COMMAND_START;
    if (!voice->track)
        voice->track =
            output_new_track(audio->output, voice->clip, voice->loop, voice->bus, voice->position);
    double step = voice->pitch * voice->rate / MIX_RATE;
    TrackParams params = {voice->volume,
                          voice->envelope,
                          {pan_gain(voice->pan), pan_gain(-voice->pan)},
                          step,
                          filters_find(&audio->filters, step),
                          is_paused(audio, voice)};
    output_send(audio->output, (MixCommand){type, .track = voice->track, .params = params});
    voice->changed = false;
}

static void move_to(Voice *voice, double position) {
    LoopPoints loop = voice->loop;
    if (!loop.end) {
        position = MIN(position, (double)voice->clip->format.frames);
    } else if (position + SLACK_FRAMES >= (double)loop.end) {
        double start = (double)loop.start;
        double into = fmod(position + SLACK_FRAMES - start, (double)loop.end - start);
        position = start + MAX(into - SLACK_FRAMES, 0);
    }
    voice->position = position;
}

static void advance_voice(Audio *audio, Voice *voice) {
    fade_advance(&voice->volume, MIX_RATE / audio->tick_rate);
    fade_advance(&voice->envelope, MIX_RATE / audio->tick_rate);
    move_to(voice, voice->position + voice->pitch * voice->rate / audio->tick_rate);
    bool at_end =
        !voice->loop.end && voice->position + SLACK_FRAMES >= (double)voice->clip->format.frames;
    if (voice->stopping && (at_end || voice->envelope.frames == 0))
        end_voice(audio, voice, VOICE_STOPPED);
    else if (at_end)
        end_voice(audio, voice, VOICE_FINISHED);
}

void audio_end_tick(Audio *audio, bool keep_history) {
    for (int i = 0; i < audio->bus_count; i++) {
        Bus *bus = &audio->buses[i];
        if (bus->changed)
            output_send(audio->output, (MixCommand){COMMAND_BUS, i, .params.volume = bus->volume});
        bus->changed = false;
        fade_advance(&bus->volume, MIX_RATE / audio->tick_rate);
    }
    Voice *end = audio->voices + audio->voice_count;
    for (Voice *voice = audio->voices; voice < end; voice++)
        if (voice->clip && (voice->changed || !voice->track))
            send_voice(audio, voice);
    output_end_tick(audio->output, keep_history);
    for (Voice *voice = audio->voices; voice < end; voice++)
        if (voice->clip && !is_paused(audio, voice))
            advance_voice(audio, voice);
}

// For voice stealing: streamed and looping voices rank highest, and then the newest.
static uint64_t priority_of(const Voice *voice) {
    uint64_t rank =
        voice->stopping ? 0 : 1 + (voice->loop.end > 0) + 2 * clip_is_streamed(voice->clip);
    return rank << 60 | voice->serial;
}

int audio_claim_voice(Audio *audio) {
    for (int i = 0; i < audio->voice_count; i++)
        if (!audio->voices[i].clip)
            return i;
    if (audio->voice_count < MAX_VOICES)
        return audio->voice_count++;
    int least = 0;
    for (int i = 1; i < MAX_VOICES; i++)
        if (priority_of(&audio->voices[i]) < priority_of(&audio->voices[least]))
            least = i;
    end_voice(audio, &audio->voices[least], VOICE_STOPPED);
    return least;
}

static Fade fade_between(double from, double to, double seconds) {
    return seconds > 0 ? (Fade){from, to, seconds * MIX_RATE} : fade_steady(to);
}

void voice_start(Audio *audio, int index, SoundClip *clip, int bus, double loop_start,
                 double loop_end, double fade_in_seconds) {
    LoopPoints loop = {0};
    if (loop_end > 0) {
        loop.end = CLAMP(llround(loop_end * clip->format.rate), 1, clip->format.frames);
        loop.start = MIN(llround(loop_start * clip->format.rate), loop.end - 1);
    }
    audio->voices[index] = (Voice){
        .clip = clip_hold(clip),
        .serial = ++audio->last_serial,
        .loop = loop,
        .bus = bus,
        .rate = clip->format.rate,
        .pitch = 1,
        .volume = fade_steady(1),
        .envelope = fade_between(0, 1, fade_in_seconds),
    };
}

double voice_get(const Audio *audio, int index, Setting setting) {
    const Voice *voice = &audio->voices[index];
    switch (setting) {
    case SETTING_VOLUME: return voice->volume.level;
    case SETTING_PAUSED: return voice->paused;
    case SETTING_PAN: return voice->pan;
    case SETTING_PITCH: return voice->pitch;
    case SETTING_POSITION: return voice->position / voice->rate;
    case SETTING_HELD: return voice->held;
    case SETTING_SILENCED: return is_silenced(audio, voice);
    case SETTING_STATE: break;
    }
    return voice->state;
}

void voice_set(Audio *audio, int index, Setting setting, double value) {
    Voice *voice = &audio->voices[index];
    if (!voice->clip)
        return;
    voice->changed |= setting == SETTING_VOLUME || value != voice_get(audio, index, setting);
    switch (setting) {
    case SETTING_VOLUME: voice->volume = fade_steady(value); break;
    case SETTING_PAUSED: voice->paused = value != 0; break;
    case SETTING_PAN: voice->pan = value; break;
    case SETTING_PITCH: voice->pitch = value; break;
    case SETTING_HELD: voice->held = value != 0; break;
    case SETTING_POSITION:
        drop_track(audio, voice, COMMAND_CUT);
        move_to(voice, round(value * voice->rate));
        break;
    case SETTING_SILENCED:
    case SETTING_STATE: break;
    }
}

void voice_fade(Audio *audio, int index, double volume, double seconds) {
    Voice *voice = &audio->voices[index];
    if (!voice->clip)
        return;
    voice->volume = fade_between(voice->volume.level, volume, seconds);
    voice->changed = true;
}

void voice_stop(Audio *audio, int index, double seconds) {
    Voice *voice = &audio->voices[index];
    if (!voice->clip)
        return;
    if (seconds == 0 || is_paused(audio, voice)) {
        end_voice(audio, voice, VOICE_STOPPED);
    } else if (!voice->stopping || seconds * MIX_RATE < voice->envelope.frames) {
        voice->envelope = fade_between(voice->envelope.level, 0, seconds);
        voice->stopping = voice->changed = true;
    }
}

double bus_get(const Audio *audio, int bus, Setting setting) {
    return setting == SETTING_PAUSED ? audio->buses[bus].paused : audio->buses[bus].volume.level;
}

void bus_set(Audio *audio, int bus, Setting setting, double value) {
    if (setting == SETTING_VOLUME) {
        bus_fade(audio, bus, value, 0);
    } else if (audio->buses[bus].paused != (value != 0)) {
        audio->buses[bus].paused = value != 0;
        for (int i = 0; i < audio->voice_count; i++)
            audio->voices[i].changed |= bus == MASTER_BUS || audio->voices[i].bus == bus;
    }
}

void bus_fade(Audio *audio, int bus, double volume, double seconds) {
    audio->buses[bus].volume = fade_between(audio->buses[bus].volume.level, volume, seconds);
    audio->buses[bus].changed = true;
    audio->bus_count = MAX(audio->bus_count, bus + 1);
}

void bus_stop(Audio *audio, int bus, double seconds) {
    for (int i = 0; i < audio->voice_count; i++)
        if (bus == MASTER_BUS || audio->voices[i].bus == bus)
            voice_stop(audio, i, seconds);
}
