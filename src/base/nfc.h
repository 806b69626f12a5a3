// Unicode's Normalization Form C, in which equivalent spellings of a string are the same bytes: "é"
// and "e" with U+0301 both become "é". Bytes that are not UTF-8 are left as they are.
#pragma once

#include "base/text.h"

// A longer combining sequence is normalised in pieces, so that sorting its marks stays quick. One
// of 31 characters is the longest in UAX #15's Stream-Safe Text Format.
enum { NFC_MAX_SEQUENCE = 32, NFC_MAX_DECOMPOSITION = 4 };

typedef struct NfcSequence {
    uint32_t characters[NFC_MAX_SEQUENCE * NFC_MAX_DECOMPOSITION];
    size_t count;
} NfcSequence;

// Whether normalising can join a character to the one before it, or swap the two.
bool nfc_combines(uint32_t character);
// Whether it is the second of two that become one.
bool nfc_composes(uint32_t character);
// Normalising sorts adjacent marks by this, and leaves a character of class 0 in its place.
uint8_t nfc_combining_class(uint32_t character);
// Whether normalising changes a character that stands alone, as it turns U+2126 OHM SIGN to omega.
bool nfc_excludes(uint32_t character);
// Normalises the first character and those that combine with it. Returns how many bytes they take,
// or 0 where `bytes` is not well-formed.
size_t nfc_read_sequence(const char *bytes, size_t size, NfcSequence *sequence);
// The opposite of composing: one character in Normalization Form D. Returns the count.
size_t nfc_decompose(uint32_t character, uint32_t parts[NFC_MAX_DECOMPOSITION]);

void text_append_nfc(Text *text, const char *bytes, size_t size);
// Whether two strings are spellings of the same text.
bool nfc_equal(const char *a, const char *b);
bool nfc_contains(const char *string, const char *part);
