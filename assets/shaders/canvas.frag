#version 330
// Each shape is a distance to its edge, so it is smooth at any size with no multisampling.

uniform vec3 screen;
uniform sampler2D glyphs;
uniform sampler2D picture;

in vec2 point;
flat in vec2 half_size;
flat in vec4 shape, extra, colour;
out vec4 result;

const float GLYPH = 0.0, BOX = 1.0, PICTURE = 2.0, ARC = 3.0, ELLIPSE = 4.0, ARROW = 5.0;

float to_box() {
    vec2 q = abs(point) - half_size + shape.z;
    return length(max(q, 0.0)) + min(max(q.x, q.y), 0.0) - shape.z;
}

// About the -y axis, extra.x each way.
float to_arc() {
    float beyond = (atan(abs(point.x), -point.y) - extra.x) * length(point);
    return max(abs(length(point) - half_size.x + shape.w / 2.0) - shape.w / 2.0, beyond);
}

float to_ellipse() {
    float share = length(point / half_size) + 1e-4;
    return share * (share - 1.0) / (length(point / (half_size * half_size)) + 1e-5);
}

// A dart that points along -y.
float to_arrow() {
    vec2 p = vec2(abs(point.x), point.y);
    float side = dot(p + vec2(0.0, half_size.y), normalize(vec2(2.0 * half_size.y, -half_size.x)));
    return max(side, dot(p - half_size, normalize(vec2(-0.5 * half_size.y, half_size.x))));
}

void main() {
    result = colour;
    vec2 along = point / half_size;
    if (shape.x == GLYPH) {
        result.a *= textureLod(glyphs, extra.xy + along * extra.zw, 0.0).r;
        return;
    }
    float edge, softness = 1.0 / screen.z;
    if (shape.x == BOX) {
        edge = to_box();
        softness += extra.x;
        edge += extra.x / 2.0;
        result.a *= 1.0 - extra.y * smoothstep(-1.0, 1.0, along.x);
    } else if (shape.x == PICTURE) {
        edge = to_box();
        result *= texture(picture, extra.xy + along * extra.zw);
    } else if (shape.x == ARC) {
        edge = to_arc();
    } else if (shape.x == ELLIPSE) {
        edge = to_ellipse();
    } else {
        edge = to_arrow();
    }
    if (shape.w > 0.0 && shape.x != ARC) edge = abs(edge + shape.w / 2.0) - shape.w / 2.0;
    result.a *= clamp(0.5 - edge / softness, 0.0, 1.0);
}
