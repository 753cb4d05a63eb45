#include "job/report_gallery.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "job/report_image.h"
#include "job/report_page.h"
#include "libvmaf/damage_map.h"

enum {
    DETAIL_SIDE = 384,
    BLOCK_SIDE = 16,  /* of worst_block */
    MIN_MAPPED = 17,  /* the smallest picture that has a map */
    LOSS_STEPS = 250, /* a cell's byte for a loss of 1 */
    NOT_MEASURED = 255,
    MAX_HELPERS = 15,
};

typedef struct Gallery {
    const VmafExhibit *exhibits;
    unsigned count, side;
    const VmafJobReportConfig *config;
    atomic_uint next;
    atomic_bool failed;
} Gallery;

static unsigned divide_up(unsigned value, unsigned divisor)
{
    return (value + divisor - 1) / divisor;
}

/* By how much a picture must shrink to fit a square. */
static unsigned fit(const VmafPicture *picture, unsigned side)
{
    return divide_up(picture->w[0] > picture->h[0] ? picture->w[0] : picture->h[0], side);
}

static VmafImageView whole_view(const VmafPicture *picture, unsigned shrink)
{
    return (VmafImageView){0, 0, divide_up(picture->w[0], shrink), divide_up(picture->h[0], shrink),
                           shrink};
}

static unsigned centre_on(unsigned block, unsigned length, unsigned size)
{
    const unsigned middle = block + BLOCK_SIDE / 2;
    const unsigned start = middle > length / 2 ? middle - length / 2 : 0;
    return start + length > size ? size - length : start;
}

/* The surroundings of the worst block, unscaled, in the shape of the whole frame. */
static VmafImageView detail_view(const VmafShot *shot)
{
    const unsigned zoom = fit(&shot->ref, DETAIL_SIDE);
    VmafImageView view = whole_view(&shot->ref, zoom > 2 ? zoom : 2);
    view.x = centre_on(shot->block_x, view.w, shot->ref.w[0]);
    view.y = centre_on(shot->block_y, view.h, shot->ref.h[0]);
    view.shrink = 1;
    return view;
}

static json_t *describe_view(const VmafShot *shot, VmafImageView view, const VmafStreamFacts *facts)
{
    return json_pack("{si si si si si so so}", "x", view.x, "y", view.y, "w", view.w, "h", view.h,
                     "shrink", view.shrink, "reference", vmaf_image_jpeg(&shot->ref, &view, facts),
                     "distorted", vmaf_image_jpeg(&shot->dist, &view, facts));
}

static json_t *describe_losses(const double *losses, size_t count)
{
    uint8_t *bytes = malloc(count);
    if (!bytes)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        bytes[i] = isnan(losses[i]) ? NOT_MEASURED
                                    : (uint8_t)lround(fmin(fmax(losses[i], 0), 1) * LOSS_STEPS);
    }
    json_t *text = vmaf_page_bytes(bytes, count);
    free(bytes);
    return text;
}

static json_t *describe_map(const VmafShot *shot, uint64_t cpumask)
{
    if (shot->ref.w[0] < MIN_MAPPED || shot->ref.h[0] < MIN_MAPPED)
        return json_null();
    VmafDamageMap *map;
    if (vmaf_damage_map(&map, &shot->ref, &shot->dist, NULL, NULL, cpumask))
        return NULL;
    const size_t count = (size_t)map->columns * map->rows;
    json_t *object = json_pack("{si si si so so}", "columns", map->columns, "rows", map->rows,
                               "cell", map->cell_size, "vif", describe_losses(map->vif_loss, count),
                               "adm", describe_losses(map->adm_loss, count));
    vmaf_damage_map_free(map);
    return object;
}

static bool draw(const Gallery *gallery, const VmafExhibit *exhibit)
{
    const VmafShot *shot = exhibit->shot;
    const VmafStreamFacts *facts = &gallery->config->reference;
    const VmafImageView whole = whole_view(&shot->ref, fit(&shot->ref, gallery->side));
    json_t *fields = json_pack("{s{sf si si si} so so so}", "block", "error", shot->block_error,
                               "x", shot->block_x, "y", shot->block_y, "side", BLOCK_SIDE, "whole",
                               describe_view(shot, whole, facts), "detail",
                               describe_view(shot, detail_view(shot), facts), "map",
                               describe_map(shot, gallery->config->cpumask));
    const bool drawn = fields && !json_object_update(exhibit->object, fields);
    json_decref(fields);
    return drawn;
}

static void *draw_remaining(void *opaque)
{
    Gallery *gallery = opaque;
    for (unsigned i; !gallery->failed && (i = gallery->next++) < gallery->count;) {
        if (!draw(gallery, &gallery->exhibits[i]))
            gallery->failed = true;
    }
    return NULL;
}

bool vmaf_gallery_draw(const VmafExhibit *exhibits, unsigned count, unsigned side,
                       const VmafJobReportConfig *config)
{
    Gallery gallery = {exhibits, count, side, config};
    pthread_t helpers[MAX_HELPERS];
    unsigned n_helpers = 0;
    /* The calling thread works too, so a thread that cannot start costs only time. */
    while (n_helpers < MAX_HELPERS && n_helpers + 1 < count && n_helpers + 1 < config->n_threads &&
           !pthread_create(&helpers[n_helpers], NULL, draw_remaining, &gallery))
        n_helpers++;
    draw_remaining(&gallery);
    while (n_helpers)
        pthread_join(helpers[--n_helpers], NULL);
    return !gallery.failed;
}
