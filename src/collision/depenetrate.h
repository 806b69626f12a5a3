// Gets a body out of the solids that it starts in, without crossing any other.
#pragma once

#include "collision/mover.h"

// False if there is no way out. The mover's sweeps then keep it from going deeper.
bool mover_depenetrate(Mover *mover, MoveResult *result);
// Only keeps the mover's sweeps from going deeper into the solids that it is in. False if there are
// none.
bool mover_find_penetrations(Mover *mover);
