/* A tool's outliner and selection, kept current by the reactive layer. The code that edits the
 * scene knows nothing of the panels: they follow it. */
#include <reel/reactive.h>
#include <reel/runner.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct label {
    char text[16];
} label;

REEL_TYPED_COMPONENT(label, label);

static reel_linker *linker;
static reel_runner *runner;
static reel_manager *manager;
static label_component labels;
static reel_component selected;
static reel_entity_group *selection;
static reel_index *by_label;

static void check(reel_status status)
{
    if (status == REEL_OK)
        return;
    fprintf(stderr, "%s: %s\n", reel_status_name(status), reel_manager_message(manager));
    exit(1);
}

/* The outliner hears of each change at once, with the value that was there before. */
static void update_outliner(void *context, reel_manager *changed, const reel_change *change)
{
    (void)context, (void)changed;
    const label *before = change->old_value;
    const label *now = change->new_value;
    if (change->kind == REEL_COMPONENT_ADDED)
        printf("  outliner: new row \"%s\"\n", now->text);
    else if (change->kind == REEL_COMPONENT_REPLACED)
        printf("  outliner: \"%s\" is now \"%s\"\n", before->text, now->text);
    else
        printf("  outliner: row \"%s\" goes\n", before->text);
}

static void open_outliner(void)
{
    reel_observer_desc observer = reel_observer_defaults();
    observer.kinds = REEL_COMPONENT_ADDED | REEL_COMPONENT_REPLACED | REEL_COMPONENT_REMOVED;
    observer.component = labels.untyped;
    observer.notify = update_outliner;
    check(reel_observer_add(manager, &observer, NULL));

    reel_index_desc index = reel_index_defaults();
    index.name = "by label";
    index.component = labels.untyped;
    index.primary = true;
    check(reel_index_create(manager, &index, &by_label));
}

/* The viewport repaints once a frame, and only what has changed, however often it did. */
static void repaint(reel_context *context, const reel_view *view)
{
    (void)context;
    const label *names = reel_view_read(view, 0);
    for (uint32_t row = 0; row < view->count; row++)
        printf("  viewport: repaint \"%s\" %s\n", names[row].text,
               reel_entity_group_contains(selection, view->entities[row]) ? "outlined" : "plain");
}

static void open_viewport(void)
{
    const reel_matcher matcher = {.all = REEL_COMPONENTS(labels.untyped, selected)};
    check(reel_entity_group_get(manager, &matcher, &selection));
    const reel_trigger trigger = {selection,
                                  REEL_GROUP_ADDED | REEL_GROUP_REMOVED | REEL_GROUP_UPDATED};
    reel_query_desc query = reel_query_defaults();
    query.terms = &(reel_query_term){labels.untyped, REEL_READ, REEL_ALL};
    query.term_count = 1;

    reel_system_desc system = reel_system_defaults();
    system.name = "repaint";
    system.phase = REEL_PHASE_FINALIZE;
    system.queries = &query;
    system.query_count = 1;
    system.run = repaint;
    check(reel_collector_create(manager, &trigger, 1, &system.collector));
    check(reel_linker_add_system(linker, &system));
}

static reel_entity add_object(label name, reel_entity parent)
{
    reel_archetype empty;
    reel_entity entity;
    check(reel_archetype_register(manager, NULL, &empty));
    check(reel_entity_create(manager, empty, parent, &entity));
    check(label_add(manager, entity, labels, name));
    return entity;
}

static reel_entity find(label name)
{
    reel_entity entity;
    check(reel_index_single(by_label, (reel_index_key){&name, sizeof name}, &entity));
    return entity;
}

static void end_frame(void)
{
    check(reel_runner_queue_pass(runner, NULL, 0));
    check(reel_runner_flush(runner, REEL_NO_BUDGET));
    printf("  status bar: %zu selected\n", reel_entity_group_count(selection));
}

int main(void)
{
    check(reel_linker_create(NULL, &linker, NULL));
    check(reel_runner_create(linker, NULL, &runner, NULL));
    manager = reel_linker_manager(linker);
    check(label_register(manager, &labels));
    reel_component_desc tag = reel_component_defaults();
    tag.name = "selected";
    check(reel_component_register(manager, &tag, &selected));
    open_outliner();
    open_viewport();

    puts("Build a scene.");
    const reel_entity camera = add_object((label){"camera"}, REEL_NO_ENTITY);
    add_object((label){"lamp"}, add_object((label){"table"}, REEL_NO_ENTITY));
    end_frame();

    puts("Select the table with what is on it, and rename the lamp.");
    check(reel_entity_add(manager, find((label){"table"}), selected, REEL_BOTH));
    check(label_replace(manager, find((label){"lamp"}), labels, (label){"candle"}));
    end_frame();

    puts("Try to give the camera a name that is taken.");
    if (label_replace(manager, camera, labels, (label){"table"}) == REEL_ERROR_DUPLICATE)
        printf("  refused: %s\n", reel_manager_message(manager));
    end_frame();

    puts("Deselect the table, and delete the selection.");
    check(reel_entity_remove(manager, find((label){"table"}), selected, REEL_THIS));
    check(reel_query_destroy_entities(reel_entity_group_query(selection), REEL_BOTH));
    end_frame();

    reel_runner_destroy(runner);
    reel_linker_destroy(linker);
    return 0;
}
