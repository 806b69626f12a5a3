// Stretches a finished picture to the size at which it is shown.
#pragma once

#include "base/pixels.h"
#include "platform/workers.h"

// Each pixel of `to` takes the pixel of `from` that lies under its centre. Neither is empty.
void scale_nearest(Workers *workers, const Pixels *to, const Pixels *from);
