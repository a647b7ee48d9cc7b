#include "weather/weather.h"

void br_settle_weather(BrWeather *weather) {
    weather->wetness = settled_wetness(weather->rain_mm_h);
    weather->level_mm = settled_level_mm(weather->rain_mm_h);
}
