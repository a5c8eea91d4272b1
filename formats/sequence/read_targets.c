/* Reads targets and their properties, skins and masks. */
#include "formats/sequence/read.h"

enum {
    MATRIX_FLOATS = 16
};

reel_target reel_find_target(const reel_place *place, const char *name)
{
    reel_target target = reel_target_find(place->loader->document, name);
    if (!target.id)
        target = reel_offline_target(place, name);
    if (!target.id)
        reel_refuse(place, REEL_ERROR_NOT_FOUND, "there is no target \"%.100s\"", name);
    return target;
}

reel_target reel_read_target_name(const reel_place *place)
{
    return reel_find_target(place, reel_json_string(place));
}

reel_property reel_read_property_name(const reel_place *target, const reel_place *property)
{
    const reel_target owner = reel_read_target_name(target);
    const char *name = reel_json_string(property);
    reel_property found = reel_property_find(target->loader->document, owner, name);
    if (!found.id)
        found = reel_offline_property(property, owner, name);
    if (!found.id)
        reel_refuse(property, REEL_ERROR_NOT_FOUND, "target \"%.100s\" has no property \"%.100s\"",
                    reel_json_string(target), name);
    return found;
}

reel_euler_order reel_read_euler_order(const reel_place *place)
{
    return (reel_euler_order)(REEL_EULER_XYZ + reel_json_choice_or(place, reel_euler_words, -1));
}

static reel_type implied_type(const reel_place *value)
{
    if (json_is_boolean(value->value))
        return REEL_TYPE_BOOL;
    return json_is_string(value->value) ? REEL_TYPE_STRING : REEL_TYPE_FLOAT;
}

static void read_property(reel_reader *reader, const reel_place *place, reel_target target)
{
    reel_property_desc desc = reel_property_defaults();
    const bool is_object = json_is_object(place->value);
    const reel_place value = is_object ? reel_json_member(place, "value") : *place;
    const reel_place stated = reel_json_member(place, "type");
    if (is_object)
        desc.extra = reel_reader_extra(reader, place, reel_property_fields);
    const int word = reel_json_choice_or(&stated, reel_type_words, 0);
    reel_type type = stated.value ? (reel_type)(REEL_TYPE_FLOAT + word) : implied_type(&value);
    uint32_t count = type == REEL_TYPE_QUAT ? 4 : 0;
    const reel_place order = reel_field_since(reader, 2, place, "order");
    desc.euler = reel_read_euler_order(&order);
    if (type > REEL_TYPE_STRING) {
        if (reader->version == 1)
            REEL_MALFORMED(&stated, "Euler angles need a file that has \"reel\": 2");
        type = REEL_TYPE_FLOAT;
        count = 3;
        desc.euler = order.value ? desc.euler : REEL_EULER_XYZ;
    } else if (order.value) {
        REEL_MALFORMED(&order, "only a property of \"type\": \"euler\" has an order");
    }
    desc.name = place->key;
    desc.origin = reel_json_string_or(REEL_AT(place, "origin"), NULL);
    desc.value = reel_read_value(&value, type, count, &reader->value);
    if (!stated.value && reel_looks_like_rotation(desc.name, desc.value))
        reel_warn(
            place, "%s",
            desc.value.count == 4
                ? "is four plain numbers; a rotation is {\"type\": \"quat\", \"value\": [...]}"
                : "is three plain numbers, and turns nothing; angles in degrees are "
                  "{\"type\": \"euler\", \"order\": \"xyz\", \"value\": [...]}, with "
                  "\"reel\": 2");
    if (reel_ok(place))
        reel_edited(place, reel_property_add(reader->document, target, &desc, NULL));
}

void reel_read_target(reel_reader *reader, const reel_place *place)
{
    reel_target_desc desc = reel_target_defaults();
    desc.extra = reel_reader_extra(reader, place, reel_target_fields);
    desc.name = reel_json_string(REEL_AT(place, "name"));
    desc.origin = reel_json_string_or(REEL_AT(place, "origin"), NULL);
    float matrix[MATRIX_FLOATS];
    if (reel_json_has(place, "matrix")) {
        reel_json_floats(REEL_AT(place, "matrix"), MATRIX_FLOATS, matrix);
        desc.matrix = matrix;
    }
    reel_target target;
    if (!REEL_EDIT(place, reel_target_add(reader->document, &desc, &target)))
        return;
    const reel_place properties = reel_json_member(place, "properties");
    REEL_EACH_MEMBER (property, &properties)
        read_property(reader, &property, target);
}

void reel_read_hierarchy(reel_reader *reader, const reel_place *place)
{
    const reel_place parent = reel_json_member(place, "parent");
    const bool is_node = reel_json_bool_or(REEL_AT(place, "node"), false);
    const reel_target target = reel_target_at(reader->document, place->index);
    reel_target_desc desc = reel_target_defaults();
    if ((!parent.value && !is_node) ||
        !reel_edited(place, reel_target_get(reader->document, target, &desc)) ||
        desc.link.import.id)
        return;
    desc.node |= is_node;
    if (parent.value)
        desc.parent = reel_read_target_name(&parent);
    if (reel_ok(place))
        reel_edited(place, reel_target_set(reader->document, target, &desc));
}

static const reel_target *read_target_names(const reel_place *list, size_t *count)
{
    *count = reel_json_count(list);
    reel_target *targets = reel_scratch(list, *count, sizeof *targets);
    REEL_EACH_ITEM (item, list)
        targets[item.index] = reel_read_target_name(&item);
    return targets;
}

static const float *read_inverse_binds(const reel_place *list, size_t joint_count)
{
    if (reel_json_count(list) != joint_count)
        REEL_MALFORMED(list, "has %zu matrices for %zu joints", reel_json_count(list), joint_count);
    float *matrices = reel_scratch(list, joint_count, MATRIX_FLOATS * sizeof(float));
    REEL_EACH_ITEM (item, list)
        reel_json_floats(&item, MATRIX_FLOATS, matrices + item.index * MATRIX_FLOATS);
    return matrices;
}

void reel_read_skin(reel_reader *reader, const reel_place *place)
{
    reel_skin_desc desc = reel_skin_defaults();
    desc.extra = reel_reader_extra(reader, place, reel_skin_fields);
    desc.name = reel_json_string_or(REEL_AT(place, "name"), NULL);
    desc.joints = read_target_names(REEL_AT(place, "joints"), &desc.joint_count);
    if (reel_json_has(place, "inverse_binds"))
        desc.inverse_binds = read_inverse_binds(REEL_AT(place, "inverse_binds"), desc.joint_count);
    if (reel_ok(place))
        reel_edited(place, reel_skin_add(reader->document, &desc, NULL));
}

static const reel_property *read_property_names(const reel_place *list, size_t *count)
{
    *count = reel_json_count(list);
    reel_property *properties = reel_scratch(list, *count, sizeof *properties);
    REEL_EACH_ITEM (pair, list) {
        const reel_place target = reel_json_item(&pair, 0);
        const reel_place property = reel_json_item(&pair, 1);
        if (json_array_size(pair.value) != 2)
            REEL_MALFORMED(&pair, "must be a target and a property, as [\"lamp\", \"color\"]");
        properties[pair.index] = reel_read_property_name(&target, &property);
    }
    return properties;
}

static void read_mask_weights(const reel_place *object, reel_mask_desc *desc)
{
    reel_target_weight *weights =
        reel_scratch(object, json_object_size(object->value), sizeof *weights);
    desc->weights = weights;
    REEL_EACH_MEMBER (weight, object) {
        weights[desc->weight_count].target = reel_find_target(&weight, weight.key);
        weights[desc->weight_count++].weight = reel_json_float(&weight);
    }
}

void reel_read_mask(reel_reader *reader, const reel_place *place)
{
    reel_mask_desc desc = reel_mask_defaults();
    desc.extra = reel_reader_extra(reader, place, reel_mask_fields);
    desc.name = reel_json_string(REEL_AT(place, "name"));
    desc.targets = read_target_names(REEL_AT(place, "targets"), &desc.target_count);
    desc.descendants = reel_json_bool_or(REEL_AT(place, "descendants"), false);
    desc.properties = read_property_names(REEL_AT(place, "properties"), &desc.property_count);
    read_mask_weights(REEL_SINCE(reader, 2, place, "weights"), &desc);
    if (reel_ok(place))
        reel_edited(place, reel_mask_add(reader->document, &desc, NULL));
}
