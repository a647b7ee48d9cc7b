// A dome at infinity, with the sun and one layer of cloud.
varying vec3 ray;
#if QUALITY == 0
varying vec3 clear;
varying vec4 cloud;
#endif

vec2 on_cloud_layer(vec3 towards) {
    return towards.xy / (max(towards.z, 0.0) + 0.16) * vec2(0.11, 0.19) + TIME / 1800.0 + vec2(0.2, 0.55);
}

vec3 clear_sky(vec3 towards) {
    float near_sun = pow(saturate(dot(towards, SUN.xyz)), 24.0);
    return sky_colour(towards) + SUN_LIGHT.rgb * near_sun * 0.3;
}

vec3 cloud_colour(vec3 towards, float lit) {
    vec3 shade = mix(haze_colour(towards), ZENITH.rgb, 0.3 + 0.45 * OVERCAST);
    return mix(shade, haze_colour(towards) * 0.8 + SUN_LIGHT.rgb * 0.3 + SKY_LIGHT.rgb * 0.35, lit);
}

#ifdef VERTEX
in vec3 vertex;

void main() {
    gl_Position = mat4(lens[0], lens[1], lens[2], lens[3]) * vec4(vertex, 0.0);
    gl_Position.z = gl_Position.w * 0.999999;
#if QUALITY == 0
    ray = vec3(on_cloud_layer(vertex), 0.52 - 0.22 * OVERCAST);
    clear = display(clear_sky(vertex));
    cloud =
        vec4(display(cloud_colour(vertex, 0.75 - 0.45 * OVERCAST)), 0.9 * smoothstep(0.02, 0.2, vertex.z));
#else
    ray = vertex;
#endif
}
#elif QUALITY == 0
void main() {
    float cover = saturate((texture(grain, ray.xy).r - ray.z) * 6.0);
    result = vec4(mix(clear, cloud.rgb, cover * cloud.a), 1.0);
}
#else
void main() {
    vec3 towards = normalize(ray);
    vec2 at = on_cloud_layer(towards);
    float thick = texture(grain, at).r, fringe = texture(grain, at * 3.7).r - 0.5;
    float lit =
        saturate(0.7 - 0.35 * OVERCAST +
                 (thick + 0.15 * fringe - texture(grain, at + SUN.xy * 0.014).r) * (4.0 - 2.5 * OVERCAST));
    float cover = smoothstep(0.0, 0.06 + 0.35 * OVERCAST, thick + 0.24 * fringe - 0.53 + 0.38 * OVERCAST);
    float disc = smoothstep(0.9993, 0.9997, dot(towards, SUN.xyz)) * (1.0 - OVERCAST);
    vec3 light = clear_sky(towards) + SUN_LIGHT.rgb * disc * 4.0;
    light = mix(light, cloud_colour(towards, lit), cover * 0.92 * smoothstep(0.02, 0.2, towards.z));
    float dither = (texelFetch(grain, ivec2(gl_FragCoord.xy) & 255, 0).a - 0.5) / 128.0;
    result = vec4(display(light) + dither, 1.0);
}
#endif
