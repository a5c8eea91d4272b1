#include "systems/animator/state.h"
#include "systems/player/player.h"
#include "systems/rig/rig.h"

reel_letter *reel_letter_write(reel_animator *animator, reel_entity player, reel_notice_kind kind)
{
    reel_letter *letter = reel_slabs_take(&animator->slabs, sizeof *letter);
    if (!letter)
        return NULL;
    const reel_player_data *data = reel_player_peek(animator, player);
    *letter = (reel_letter){
        .source = reel_source_retain(data->edition->source),
        .notice = {.kind = kind,
                   .player = {player.index, player.serial},
                   .rig = reel_rig_handle(reel_entity_parent(animator->manager, player)),
                   .sequence = data->sequence,
                   .time = reel_playhead_time(&data->playhead),
                   .name = "",
                   .data = "",
                   .user = data->extras ? data->extras->user : NULL}};
    return letter;
}

void reel_letter_discard(reel_animator *animator, reel_letter *letter)
{
    if (!letter)
        return;
    reel_source_release(animator, letter->source);
    reel_slabs_give(&animator->slabs, letter, sizeof *letter);
}

void reel_letters_push(reel_letters *letters, reel_letter *letter)
{
    letter->next = NULL;
    reel_letters_move(letters, &(reel_letters){letter, letter, 1});
}

reel_letter *reel_letters_pop(reel_letters *letters)
{
    reel_letter *letter = letters->first;
    if (letter) {
        letters->first = letter->next;
        letters->count--;
    }
    return letter;
}

void reel_letters_move(reel_letters *to, reel_letters *from)
{
    if (!from->first)
        return;
    if (to->first)
        to->last->next = from->first;
    else
        to->first = from->first;
    to->last = from->last;
    to->count += from->count;
    *from = (reel_letters){0};
}

void reel_letters_discard(reel_animator *animator, reel_letters *letters)
{
    while (letters->first)
        reel_letter_discard(animator, reel_letters_pop(letters));
}

static void queue_outbox(reel_animator *animator)
{
    if (animator->outbox.letters.first)
        reel_runner_queue_units(animator->runner, &animator->outbox.unit, 1, false);
}

void reel_outbox_post(reel_animator *animator, reel_letters *letters)
{
    reel_letters_move(&animator->outbox.letters, letters);
    queue_outbox(animator);
}

/* The letter no longer waits, so its sender must forget it. */
static void tell_sender(reel_animator *animator, const reel_letter *letter)
{
    if (reel_notice_is_limited(letter->notice.kind)) {
        const reel_rig_data *rig = reel_rig_peek(animator, reel_rig_entity(letter->notice.rig));
        if (rig)
            rig->extras->limited_letters--;
    } else if (letter->notice.kind == REEL_NOTICE_OVERFLOW) {
        const reel_player_data *player =
            reel_player_peek(animator, reel_player_entity(letter->notice.player));
        if (player && player->extras->overflow == letter)
            player->extras->overflow = NULL;
    }
}

void reel_outbox_deliver_one(reel_animator *animator)
{
    reel_letter *letter = reel_letters_pop(&animator->outbox.letters);
    animator->outbox.delivered++;
    tell_sender(animator, letter);
    animator->on_notice(animator->context, &letter->notice);
    reel_letter_discard(animator, letter);
}

void reel_outbox_deliver(reel_animator *animator)
{
    for (size_t left = animator->outbox.letters.count; left > 0; left--) {
        reel_outbox_deliver_one(animator);
        if (left > 1 && !reel_runner_has_time(animator->runner))
            break;
    }
    queue_outbox(animator);
}
