// The ECS rows on EnTT 3.16, which has no hierarchy of its own.
#include "tests/bench/ecs/driver.h"

#include <entt/entity/registry.hpp>

#include <vector>

namespace
{

struct position {
    swarm_vector value;
};

struct velocity {
    swarm_vector value;
};

struct third {
    swarm_vector value;
};

// The default identifier has 20 bits of index, which a million entities just fit.
struct world {
    entt::registry registry;
    std::vector<entt::entity> entities = std::vector<entt::entity>(SWARM_ENTITIES);
};

world &world_of(void *context)
{
    return *static_cast<world *>(context);
}

void *open_world()
{
    return new world;
}

void close_world(void *context)
{
    delete &world_of(context);
}

swarm_census count(void *context)
{
    entt::registry &registry = world_of(context).registry;
    swarm_census census{};
    registry.view<position, velocity>().each([&](entt::entity entity, position &at, velocity &) {
        census.entities++;
        census.with_third += registry.all_of<third>(entity);
        census.position_sum += at.value.x + at.value.y + at.value.z;
    });
    return census;
}

void create(void *context, const swarm_input *input)
{
    auto &[registry, entities] = world_of(context);
    registry.create(entities.begin(), entities.end());
    registry.insert<position>(entities.begin(), entities.end(),
                              reinterpret_cast<const position *>(input->positions));
    registry.insert<velocity>(entities.begin(), entities.end(),
                              reinterpret_cast<const velocity *>(input->velocities));
}

// An owning group is the fastest way to iterate. The first run, which is not timed, makes it.
void iterate(void *context)
{
    world_of(context).registry.group<position, velocity>().each(
        [](position &at, const velocity &speed) { swarm_move(&at.value, &speed.value, 1); });
}

double get(void *context, const swarm_input *input)
{
    auto &[registry, entities] = world_of(context);
    const auto &positions = registry.storage<position>();
    double sum = 0;
    for (size_t at = 0; at < SWARM_ENTITIES; at++)
        sum += positions.get(entities[input->order[at]]).value.x;
    return sum;
}

void add_third(void *context)
{
    auto &[registry, entities] = world_of(context);
    auto &thirds = registry.storage<third>();
    for (const entt::entity entity : entities)
        thirds.emplace(entity);
}

void remove_third(void *context)
{
    auto &[registry, entities] = world_of(context);
    auto &thirds = registry.storage<third>();
    for (const entt::entity entity : entities)
        thirds.erase(entity);
}

void destroy(void *context, const swarm_input *input)
{
    auto &[registry, entities] = world_of(context);
    for (size_t at = 0; at < SWARM_ENTITIES; at++)
        registry.destroy(entities[input->order[at]]);
}

} // namespace

const swarm_driver swarm_entt_driver = {"entt",       open_world, close_world, count,
                                        create,       iterate,    get,         add_third,
                                        remove_third, destroy,    nullptr,     nullptr};
