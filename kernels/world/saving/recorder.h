/* Streams a world's edits to the host, in the recording format that docs/file-formats.md describes.
 *
 * It begins with a snapshot. Removals and shifts are written as they happen. All other edits are written once for each
 * step, as the objects that changed, so an object that is put again unchanged costs no bytes. */
#ifndef CAROM_WORLD_RECORDER_H
#define CAROM_WORLD_RECORDER_H

#include "../objects/record.h"

typedef struct recorder {
    bool (*write)(void *file, const void *bytes, size_t size); /* NULL while it is off */
    void *file;
    layer_matrix matrix; /* as last written */
    uint32_t checksum;   /* of the last chunk; 0 before the first */
} recorder;

/* These do nothing while the recorder is off. They expect the host's floating-point mode. */
void carom_record_removal(recorder *self, const uint32_t *ids, uint32_t count);
void carom_record_shift(recorder *self, const float offset[3]);

/* For a world whose whole state has been replaced. The recorder stops if there is no memory for a snapshot. */
void carom_record_snapshot(carom_world *world);

/* For a step that can no longer fail, but has not committed its objects. */
void carom_record_step(carom_world *world);

#endif
