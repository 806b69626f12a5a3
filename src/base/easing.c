#include "base/easing.h"

#include "base/geometry.h"

// A ball that is dropped, and keeps half its speed at each bounce. In units in which the drop takes
// 1, the three hops after it take 1, 1/2 and 1/4. Here time runs backward.
static double bounce(double t) {
    double time = (1 - t) * 2.75, top = 0, reach = 1;
    while (time > top + reach && reach > 0.125) {
        top += reach * 1.5;
        reach /= 2;
    }
    return reach * reach - (time - top) * (time - top);
}

static double ease_in(Curve curve, double t) {
    const double overshoot = 1.70158; // goes back by a tenth
    if (t <= 0 || t >= 1)
        return t >= 1;
    switch (curve) {
    case CURVE_LINEAR: return t;
    case CURVE_QUAD: return t * t;
    case CURVE_CUBIC: return t * t * t;
    case CURVE_QUART: return t * t * t * t;
    case CURVE_QUINT: return t * t * t * t * t;
    case CURVE_SINE: return 1 - cos(t * PI / 2);
    case CURVE_EXPO: return exp2(10 * (t - 1));
    case CURVE_CIRC: return 1 - sqrt(1 - t * t);
    case CURVE_BACK: return t * t * (t + overshoot * (t - 1));
    case CURVE_ELASTIC: return exp2(10 * (t - 1)) * cos((t - 1) * 2 * PI / 0.3);
    default: return bounce(t);
    }
}

double easing(Curve curve, EaseEnd end, double t) {
    if (end == EASE_IN)
        return ease_in(curve, t);
    if (end == EASE_OUT)
        return 1 - ease_in(curve, 1 - t);
    return t < 0.5 ? ease_in(curve, 2 * t) / 2 : 1 - ease_in(curve, 2 - 2 * t) / 2;
}
