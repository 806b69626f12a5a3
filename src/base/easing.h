// The curves along which a tween moves.
#pragma once

#include "schema/base.h"

// From 0 at t = 0 to 1 at t = 1.
double easing(Curve curve, EaseEnd end, double t);
