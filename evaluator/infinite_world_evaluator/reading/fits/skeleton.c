#include "kernels.h"

static Int index_of(Point pixel, Int width) { return (Int)pixel.y * width + (Int)pixel.x; }

/* Of the loose ends and the pixels within `reach` of them, write the nearest pair that lies a long way apart along the
   skeleton, and say whether there is one. A pixel that is a loose end itself counts as nearer by the factor `to_end`.
 */
Int shortest_bridge(Array skeleton, Array pixels, Array ends, double reach, double detour, double to_end,
                    Array bridge) {
    Int width = skeleton->shape[1], area = skeleton->shape[0] * width, count = pixels->shape[0];
    Int *queue = allocate(count, sizeof *queue),
        beside[] = {-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1};
    int32_t *steps = memset(allocate(area, sizeof *steps), 0, area * sizeof *steps); /* from 1; 0 is not reached */
    bool *is_end = memset(allocate(area, 1), 0, area);
    const Point *first = ends->data, *last = first + ends->shape[0], *every = pixels->data;
    double least = INFINITY;
    for (const Point *end = first; end < last; end++) is_end[index_of(*end, width)] = true;
    for (const Point *end = first; end < last; end++) {
        Int reached = 1;
        steps[queue[0] = index_of(*end, width)] = 1;
        for (Int next = 0; next < reached; next++)
            for (int side = 0; side < 8; side++) {
                Int at = queue[next] + beside[side];
                if (at < 0 || at >= area || !((Byte *)skeleton->data)[at] || steps[at]) continue;
                steps[at] = steps[queue[next]] + 1, queue[reached++] = at;
            }
        for (const Point *pixel = every; pixel < every + count; pixel++) {
            Int at = index_of(*pixel, width);
            double across = length_of(minus(*pixel, *end)), cost = across * (is_end[at] ? to_end : 1);
            if (across > reach || cost >= least || (steps[at] && steps[at] - 1 <= detour * across + reach)) continue;
            least = cost, ((Point *)bridge->data)[0] = *end, ((Point *)bridge->data)[1] = *pixel;
        }
        while (reached) steps[queue[--reached]] = 0;
    }
    free(queue), free(steps), free(is_end);
    return least < INFINITY;
}
