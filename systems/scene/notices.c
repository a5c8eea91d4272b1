#include "systems/scene/notices.h"

size_t *reel_notice_tally(reel_rig_notices *notices, reel_notice_kind kind)
{
    if (kind == REEL_NOTICE_EVENT || kind == REEL_NOTICE_LOOPED)
        return &notices->events;
    return kind == REEL_NOTICE_OVERFLOW || kind == REEL_NOTICE_FINISHED ? NULL : &notices->spans;
}

reel_queued_notice *reel_notices_push(reel_scene *scene, reel_notice_queue *queue,
                                      reel_asset *asset, const reel_notice *notice)
{
    reel_queued_notice *queued = reel_slabs_take(&scene->slabs, sizeof *queued);
    if (queued) {
        *queued = (reel_queued_notice){queued, reel_asset_retain(asset), *notice};
        reel_notices_move(queue, &(reel_notice_queue){queued});
    }
    return queued;
}

reel_queued_notice *reel_notices_pop(reel_notice_queue *queue)
{
    reel_queued_notice *first = queue->last ? queue->last->next : NULL;
    if (first == queue->last)
        queue->last = NULL;
    else
        queue->last->next = first->next;
    return first;
}

void reel_notice_free(reel_scene *scene, reel_queued_notice *notice)
{
    reel_asset_release(&scene->assets, notice->asset);
    reel_slabs_give(&scene->slabs, notice, sizeof *notice);
}

void reel_notices_move(reel_notice_queue *to, reel_notice_queue *from)
{
    if (!from->last)
        return;
    if (to->last) {
        reel_queued_notice *first = to->last->next;
        to->last->next = from->last->next;
        from->last->next = first;
    }
    to->last = from->last;
    from->last = NULL;
}

void reel_notices_discard(reel_scene *scene, reel_notice_queue *queue)
{
    while (queue->last)
        reel_notice_free(scene, reel_notices_pop(queue));
}

void reel_outbox_post(reel_scene *scene, reel_outbox *outbox, reel_notice_queue *notices)
{
    reel_notices_move(&outbox->notices, notices);
    if (outbox->notices.last)
        reel_runner_queue_units(scene->runner, &outbox->unit, 1, false);
}
