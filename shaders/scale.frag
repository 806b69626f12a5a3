// Shows the pixel of a finished frame that is nearest. A sampler may round to a sixteenth of a
// texel first, which would make the pixels of a large scale uneven.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "constants.glsl"

layout(set = 0, binding = 0) uniform sampler2DArray picture;
layout(location = 0) out vec4 color;

void main() {
    ivec2 pixel = ivec2((gl_FragCoord.xy - constants.origin) * constants.scale);
    color = texelFetch(picture, ivec3(pixel, 0), 0);
}
