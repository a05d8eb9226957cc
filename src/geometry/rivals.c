#include "geometry/rivals.h"

vs_rivals vs_cull(vs_rivals rivals, vs_box box, uint32_t *kept) {
    size_t nearest = 0, count = 0;
    double least = INFINITY;
    for (size_t i = 0; i < rivals.count; i++) {
        const vs_ball *ball = vs_rival(rivals, i);
        double gap = vec_distance(box.centre, ball->centre) - ball->radius;
        nearest = gap < least ? i : nearest;
        least = VS_MIN(least, gap);
    }
    vs_champion champion = vs_champion_of(*vs_rival(rivals, nearest), box, vec_length(box.half));
    for (size_t i = 0; i < rivals.count; i++) {
        uint32_t which = kept[count] = rivals.which[i];
        count += vs_may_beat(&rivals.balls[which], &champion);
    }
    return (vs_rivals){rivals.balls, kept, count};
}
