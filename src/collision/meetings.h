// What swept bodies have met on their paths, for their own events and for those of the others.
#pragma once

#include "collision/body.h"

// Sets `has_path`, and gives each listener its meetings. The listeners must be up to date.
void meetings_find(Collision *collision);
void meetings_add(Collision *collision, BodyId listener, Meeting meeting);
// Starts the next paths. Each listener's `first_meeting` must have been reset.
void meetings_clear(Collision *collision);
