// The curves along which a tween moves.
#pragma once

// In the order of runtime/api/tweens.lua.
typedef enum Curve {
    CURVE_LINEAR,
    CURVE_QUAD,
    CURVE_CUBIC,
    CURVE_QUART,
    CURVE_QUINT,
    CURVE_SINE,
    CURVE_EXPO,
    CURVE_CIRC,
    CURVE_BACK,
    CURVE_ELASTIC,
    CURVE_BOUNCE,
} Curve;

// Which end is the slow one.
typedef enum EaseEnd { EASE_IN, EASE_OUT, EASE_IN_OUT } EaseEnd;

// From 0 at t = 0 to 1 at t = 1.
double easing(Curve curve, EaseEnd end, double t);
