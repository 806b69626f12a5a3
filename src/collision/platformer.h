// Walking on slopes, keeping to the floor, and riding it.
#pragma once

#include "collision/mover.h"

// Returns where the body ends, and leaves it to the caller to put it there.
Point platformer_move(Collision *collision, BodyId id, const Move *move, MoveResult *result);
