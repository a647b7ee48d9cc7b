// LAND, ROAD or RUTS, wet or dry. On an endless PLANE, painted lines give a sense of speed.
#define SIMPLE (QUALITY == 0 || defined(MIRROR_PASS))

#if SIMPLE
varying vec3 lit, shaded, on_shadow_map;
varying vec3 speckle; // where on the noise, and how strong
#else
varying vec3 point, facing;
varying vec4 tint;
varying vec3 state; // mm of water, how far `tint` replaces the map's colour, and m of rut
#endif
#ifdef ROAD
varying vec4 lane; // m along and from the middle; half the width; 1 edge lines, 2 a centre line too, -1 kerb
#endif

vec3 dampened(vec4 colour, float water_mm) {
    float soaked = max(WETNESS, saturate(water_mm));
    vec3 albedo = colour.rgb * colour.rgb * mix(1.0, mix(0.42, 0.75, colour.a), soaked);
    return mix(albedo, vec3(0.02, 0.045, 0.04), water_mm / (water_mm + 300.0));
}

// Grass stands clear of shallow water, and bare ground soaks up a film.
float puddle(float texture_kind, float water_mm) {
    float hidden = mix(0.0, 7.0, smoothstep(0.6, 1.0, texture_kind));
    return smoothstep(1.0, 2.6, water_mm - hidden) * (1.0 - smoothstep(30.0, 80.0, water_mm));
}

float shine(float texture_kind, float water_mm) {
    float film = WETNESS * 0.6 * (1.0 - smoothstep(0.2, 0.75, texture_kind)) * step(water_mm, 50.0);
    return max(max(film, puddle(texture_kind, water_mm)), 0.7 - 4.0 * texture_kind);
}

#ifdef VERTEX
in vec3 vertex, normal;
in vec4 colour, shape;
in vec2 wet;
in float own;

#ifdef RUTS
uniform vec4 wheels[8]; // each: place, sinkage and half width; then the way that it came

float pressed(vec2 at) {
    float depth = -1.0;
    for (int wheel = 0; wheel < 8; wheel += 2) {
        vec2 from = at - wheels[wheel].xy, path = wheels[wheel + 1].xy;
        float off = length(from - path * saturate(dot(from, path) / (dot(path, path) + 1e-4))) - wheels[wheel].w;
        if (off < 0.25 && wheels[wheel].z > 0.0) depth = max(depth, wheels[wheel].z * smoothstep(0.25, 0.08, off));
    }
    return depth;
}
#endif

void main() {
    vec3 place = vertex, up = normal;
    float rut = 0.0, coarseness = 1.0;
#if defined(LAND)
    vec2 cells = abs(vertex.xy - EYE.xy) / shape.w;
    float outer = smoothstep(LAND_CELLS * 0.25 + 1.0, LAND_CELLS * 0.5 - 4.0, max(cells.x, cells.y));
    place.z = mix(place.z, shape.x, outer);
    up.xy = mix(up.xy, shape.yz, outer);
    up.z = sqrt(1.0 - min(dot(up.xy, up.xy), 0.99));
    coarseness = shape.w * (1.0 + outer);
    gl_Position = project(place);
#elif defined(ROAD)
    lane = shape;
    gl_Position = project_nearer(place, 0.002 * distance(place, EYE));
#else
    rut = max(shape.x, pressed(vertex.xy));
#ifdef LID
    gl_Position = project_nearer(place, 0.03 + 0.012 * distance(place, EYE));
#else
    place.z -= rut;
    gl_Position = project(place);
#endif
#endif
    float water_mm = min(8.0, WEATHER.z * wet.x) + wet.y;
#if SIMPLE
    vec4 mapped = textureLod(cover, on_cover(place.xy), log2(coarseness * cover_place.w));
    mapped.rgb = meadow(mapped, textureLod(grain, place.xy / 250.0, 0.0).r);
    vec4 surface = mix(mapped, colour, own);
    surface.rgb = mix(surface.rgb, vec3(0.5, 0.46, 0.42), smoothstep(0.8, 0.7, up.z) * (1.0 - own));
    vec3 albedo = dampened(surface, water_mm) * (1.0 - 0.5 * smoothstep(0.0, 0.06, rut));
    vec3 ray = normalize(place - EYE);
    float mirrors = shine(surface.a, water_mm) * fresnel(-dot(ray, up), 0.05) * 0.7;
    vec3 base = albedo * ambient(up) * (1.0 - mirrors) + sky_colour(reflect(ray, up)) * mirrors * 0.8;
    vec4 veil = haze(place);
    lit = display(base + albedo * sunlight(up), veil);
    on_shadow_map = on_map(SHADOW_MAP, place + up * 0.4);
    shaded = mix(display(base, veil), lit, beyond_map(on_shadow_map));
    speckle = vec3(place.xy / 25.0, (0.08 + 0.14 * surface.a) * saturate(1.2 - distance(place, EYE) / 50.0));
#else
    point = place;
    facing = up;
    tint = colour;
    state = vec3(water_mm, own, rut);
#endif
}
#else

// How much of a pixel lies within `half_width` of zero.
float band(float from_middle, float half_width) {
    float pixel = fwidth(from_middle) + 1e-5, far = abs(from_middle);
    return saturate((half_width - far) / pixel + 0.5) * saturate(2.0 * half_width / pixel + 0.15);
}

// Half of each period, blurring to grey in the distance.
float stripes(float along, float period) {
    float pixel = fwidth(along) / period;
    return mix(saturate((abs(fract(along / period) - 0.5) - 0.25) / (pixel + 1e-5) + 0.5), 0.5, saturate(pixel * 2.0));
}

// Paint's colour, and how much of it there is.
vec4 markings(vec2 at) {
    const vec3 white = vec3(0.88, 0.87, 0.82);
#if defined(ROAD)
    float inside = lane.z - abs(lane.y);
    float lines = max(band(inside - 0.3, 0.075) * step(0.5, lane.w), band(lane.y, 0.065) * stripes(lane.x, 9.0) * step(1.5, lane.w));
    float kerb = step(lane.w, -0.5) * step(inside, 0.0);
    return vec4(mix(white, vec3(0.8, 0.17, 0.12), kerb * stripes(lane.x, 3.2)), max(lines, kerb));
#elif defined(PLANE)
    vec2 fine = abs(fract(at / 10.0 + 0.5) - 0.5) * 10.0, wide = abs(fract(at / 100.0 + 0.5) - 0.5) * 100.0;
    vec2 pixel = fwidth(at) + 1e-5;
    vec2 ticks = saturate((0.06 - fine) / pixel + 0.5) * saturate(0.12 / pixel) * step(fine.yx, vec2(0.8));
    vec2 lines = saturate((0.1 - wide) / pixel + 0.5) * saturate(0.2 / pixel);
    float line = max(lines.x, lines.y);
    return vec4(mix(white, vec3(0.92, 0.72, 0.2), step(0.01, line)), 0.85 * max(line, max(ticks.x, ticks.y)));
#else
    return vec4(0.0);
#endif
}

#if defined(LID)
void main() { result = vec4(0.0); }
#elif SIMPLE
void main() {
#ifdef MIRROR_PASS
    result = vec4(mix(shaded, lit, 0.7), 1.0);
#else
    float sun = textureLod(shadow_map, on_shadow_map, 0.0);
    vec3 shown = mix(shaded, lit, sun) * (1.0 + (textureLod(grain, speckle.xy, 0.0).b - 0.5) * speckle.z);
    vec4 paint = markings(speckle.xy * 25.0);
    result = vec4(mix(shown, paint.rgb * mix(vec3(0.62, 0.68, 0.8), vec3(0.98, 0.96, 0.92) - 0.2 * OVERCAST, sun), paint.a), 1.0);
#endif
}
#else
void main() {
    vec2 at = point.xy;
    vec4 broad = texture(grain, at / 250.0), middling = texture(grain, at / 25.0), close = texture(grain, at / 3.125);
    vec3 normal = normalize(facing);

    vec4 mapped = texture(cover, on_cover(at));
    float ragged = smoothstep(0.3, 0.6, mapped.a);
    mapped = texture(cover, on_cover(at + (middling.gb - 0.5) * 2.2 * ragged));
    mapped.rgb = meadow(mapped, broad.r + (middling.r - 0.5) * 0.35);
    float cliff = smoothstep(0.8, 0.74, normal.z + (middling.r - 0.5) * 0.14);
    mapped = mix(mapped, vec4(vec3(0.5, 0.46, 0.42) * (0.8 + 0.4 * texture(grain, vec2(at.x + at.y, point.z * 9.0) / 160.0).g), 0.6), cliff);
    float own = state.y;
#ifdef ROAD
    float inside = lane.z - abs(lane.y), loose = smoothstep(0.3, 0.5, tint.a);
    own *= mix(1.0, smoothstep(0.0, 0.7, abs(inside) + (middling.b - 0.5) * 1.2 + 0.1), loose);
#endif
    vec4 surface = mix(mapped, tint, own);
    float rough = smoothstep(0.2, 0.6, surface.a);
    surface.rgb *= 1.0 + (broad.g - 0.5) * 0.12 + (middling.r - 0.5) * 0.1 + (middling.b - 0.5) * 0.1 * rough +
                   (close.a - 0.5) * 0.2 + (close.b - 0.5) * 0.22 * rough;
#ifdef ROAD
    // Traffic polishes two tracks in each lane, and streaks the road along its length.
    float streak = texture(grain, vec2(lane.x / 400.0, lane.y / 14.0)).b - 0.5;
    float tracks = smoothstep(0.2, 1.0, -cos(lane.y * 3.6)) * saturate(inside - 0.5);
    surface.rgb *= 1.0 + (streak * (0.12 + 0.16 * loose) - tracks * (0.05 + 0.05 * loose)) * own;
    surface.rgb *= mix(1.0, 1.22, own * (1.0 - rough) * step(surface.g, 0.4));
#elif defined(PLANE)
    surface.rgb *= 1.0 + (0.2 + 0.05 * (stripes(at.x + 5.0, 20.0) + stripes(at.y + 5.0, 20.0) - 1.0)) * (1.0 - rough) * step(surface.g, 0.4);
#endif
    vec4 paint = markings(at);
    surface.rgb = mix(surface.rgb, paint.rgb, paint.a * (0.8 + 0.3 * close.b));

    float water_mm = state.x * (0.72 + 0.56 * middling.r);
    float pool = puddle(surface.a, water_mm);
    vec3 albedo = dampened(surface, water_mm) * (1.0 - 0.5 * smoothstep(0.0, 0.06, state.z)) * (1.0 - 0.3 * pool);
    vec3 bumpy = normalize(normal + vec3(close.gb - 0.5 + middling.bg - 0.5, 0.0) * 0.2 * rough * (1.0 - pool));
    float sun = world_shadow(point, normal) * car_shadow(point, normal);
    vec3 light = albedo * (ambient(normal) + sunlight(bumpy) * sun);

    vec3 ray = normalize(point - EYE);
    float sheen = pow(saturate(dot(reflect(ray, normal), SUN.xyz)), 7.0) * (1.0 - 0.7 * rough);
    light += SUN_LIGHT.rgb * sheen * sun * 0.07 * (0.6 + 0.8 * close.a);
    float mirrors = shine(surface.a, water_mm);
    if (mirrors > 0.0) {
        vec2 wobble = mix((close.ba - 0.5) * 0.1, (close.rg - 0.5) * 0.012 + ripples(at * 2.5) * 0.2, pool);
        wobble *= saturate(9.0 / distance(point, EYE));
        light = mix(light, reflection(point, normal, wobble, 1.0 - 0.92 * pool), mirrors * fresnel(-dot(ray, normal), 0.05 + 0.05 * pool) * 0.9);
    }
    result = vec4(display(light, haze(point)), 1.0);
}
#endif
#endif
