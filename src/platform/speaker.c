#include "platform/speaker.h"

#include <SDL.h>

#include "base/memory.h"

enum { BUFFER_FRAMES = 512 };

struct Speaker {
    SDL_AudioDeviceID device;
    SpeakerFill *fill;
    void *context;
};

static void SDLCALL on_request(void *context, Uint8 *bytes, int size) {
    Speaker *speaker = context;
    speaker->fill(speaker->context, (float *)bytes, size / (int)(2 * sizeof(float)));
}

#ifdef __linux__
typedef void AlsaHandler(const char *, int, const char *, int, const char *, ...);

static void ignore(const char *file, int line, const char *function, int code, const char *format,
                   ...) {
    (void)file, (void)line, (void)function, (void)code, (void)format;
}

// With no sound card, ALSA writes a page of its own errors to stderr.
static void hush_alsa(void) {
    static void *library; // stays loaded, to keep the handler
    if (library || !(library = SDL_LoadObject("libasound.so.2")))
        return;
    int (*set_handler)(AlsaHandler *);
    *(void **)&set_handler = SDL_LoadFunction(library, "snd_lib_error_set_handler");
    if (set_handler)
        set_handler(ignore);
}
#else
static void hush_alsa(void) {
}
#endif

Speaker *speaker_open(int rate, SpeakerFill *fill, void *context, Error *error) {
    hush_alsa();
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) {
        error_set(error, "%s", SDL_GetError());
        return NULL;
    }
    Speaker *speaker = memory_zeroed(1, sizeof *speaker);
    *speaker = (Speaker){0, fill, context};
    SDL_AudioSpec wanted = {.freq = rate,
                            .format = AUDIO_F32SYS,
                            .channels = 2,
                            .samples = BUFFER_FRAMES,
                            .callback = on_request,
                            .userdata = speaker};
    speaker->device =
        SDL_OpenAudioDevice(NULL, 0, &wanted, &(SDL_AudioSpec){0}, SDL_AUDIO_ALLOW_SAMPLES_CHANGE);
    if (!speaker->device) {
        error_set(error, "%s", SDL_GetError());
        speaker_close(speaker);
        return NULL;
    }
    SDL_PauseAudioDevice(speaker->device, 0);
    return speaker;
}

void speaker_close(Speaker *speaker) {
    if (speaker->device)
        SDL_CloseAudioDevice(speaker->device);
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
    free(speaker);
}

bool speaker_is_lost(const Speaker *speaker) {
    return SDL_GetAudioDeviceStatus(speaker->device) == SDL_AUDIO_STOPPED;
}
