/* The notices of a rig that have not been delivered. */
#include "systems/archive/archive.h"
#include "systems/scene/rig.h"

/* Gives whether its player adds further drops to it. */
static bool transfer_notice(reel_archive *archive, reel_queued_notice *queued, bool is_open)
{
    reel_notice *notice = &queued->notice;
    archive->asset = queued->asset = reel_archive_asset(archive, queued->asset);
    notice->kind = (reel_notice_kind)reel_archive_choice(archive, notice->kind, REEL_NOTICE_CUT);
    notice->rig = reel_rig_handle(archive->rig);
    reel_archive_player_handle(archive, &notice->player, &notice->user);
    reel_archive_sequence(archive, &notice->sequence);
    reel_archive_section(archive, &notice->section);
    REEL_ARCHIVE(archive, notice->time);
    REEL_ARCHIVE(archive, notice->count);
    reel_archive_text(archive, &notice->name);
    reel_archive_text(archive, &notice->data);
    reel_archive_floats(archive, &notice->weight, 1);
    REEL_ARCHIVE_FLAG(archive, is_open);
    reel_archive_check(archive, notice->name && notice->data &&
                                    (!is_open || notice->kind == REEL_NOTICE_OVERFLOW));
    return is_open;
}

static bool is_of_rig(const reel_archive *archive, const reel_queued_notice *queued)
{
    return reel_entity_equal(reel_rig_entity(queued->notice.rig), archive->rig);
}

static reel_listener *sender_of(const reel_archive *archive, const reel_queued_notice *queued)
{
    return REEL_GET(archive->scene, listener, reel_player_entity(queued->notice.player));
}

static const reel_queued_notice *after(const reel_notice_queue *queue, const reel_queued_notice *at)
{
    return at == queue->last ? NULL : (at ? at : queue->last)->next;
}

static void save_queue(reel_archive *archive, const reel_notice_queue *queue)
{
    for (const reel_queued_notice *at = after(queue, NULL); at; at = after(queue, at)) {
        if (!is_of_rig(archive, at))
            continue;
        const reel_listener *sender = sender_of(archive, at);
        reel_archive_choice(archive, true, 1);
        transfer_notice(archive, (reel_queued_notice[]){*at}, sender && sender->overflow == at);
    }
}

/* The first pass makes the notices, and the second has them counted. */
static void read_queue(reel_archive *archive, reel_notice_queue *queue)
{
    reel_queued_notice *made = queue->last;
    while (reel_archive_choice(archive, false, 1)) {
        reel_queued_notice read = {0};
        const bool is_open = transfer_notice(archive, &read, false);
        if (archive->pass == REEL_CHECKING && archive->status == REEL_OK)
            reel_archive_allocated(archive, reel_notices_push(archive->scene, queue, read.asset,
                                                              &read.notice) != NULL);
        if (archive->pass != REEL_STORING || !made)
            continue;
        made = made->next;
        size_t *tally = reel_notice_tally(REEL_GET(archive->scene, rig_notices, archive->rig),
                                          made->notice.kind);
        if (tally)
            ++*tally;
        if (is_open && sender_of(archive, made))
            sender_of(archive, made)->overflow = made;
    }
}

/* Those of the time that the restore takes back. */
static void discard_notices(reel_archive *archive, reel_rig_notices *notices)
{
    reel_scene *scene = archive->scene;
    reel_notice_queue *outbox = &archive->animator->outbox.notices;
    reel_notice_queue others = {0};
    reel_notices_move(outbox, &notices->due);
    reel_notices_move(outbox, &notices->waiting);
    while (outbox->last) {
        reel_queued_notice *queued = reel_notices_pop(outbox);
        queued->next = queued;
        if (!is_of_rig(archive, queued)) {
            reel_notices_move(&others, &(reel_notice_queue){queued});
            continue;
        }
        if (sender_of(archive, queued))
            sender_of(archive, queued)->overflow = NULL;
        reel_notice_free(scene, queued);
    }
    *outbox = others;
    notices->events = notices->spans = 0;
}

void reel_archive_notices(reel_archive *archive)
{
    reel_outbox *outbox = &archive->animator->outbox;
    reel_rig_notices *notices = REEL_GET(archive->scene, rig_notices, archive->rig);
    if (!notices)
        return;
    uint32_t spawns[] = {notices->spawns, notices->spawns_heard};
    REEL_ARCHIVE(archive, spawns);
    if (archive->pass == REEL_SAVING) {
        save_queue(archive, &outbox->notices);
        reel_archive_choice(archive, false, 1);
        save_queue(archive, &notices->due);
        save_queue(archive, &notices->waiting);
        reel_archive_choice(archive, false, 1);
        return;
    }
    if (archive->pass == REEL_STORING)
        discard_notices(archive, notices);
    read_queue(archive, &archive->posted);
    read_queue(archive, &archive->waiting);
    if (archive->pass == REEL_STORING) {
        notices->spawns = spawns[0];
        notices->spawns_heard = spawns[1];
        reel_notices_move(&notices->waiting, &archive->waiting);
        reel_outbox_post(archive->scene, outbox, &archive->posted);
    }
}
