// A quad over the whole attachment, which the scissor cuts down to the viewport.
#version 450

void main() {
    gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2 - 1, 0, 1);
}
