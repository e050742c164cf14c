// Two agents swap ends of a field. One wades through the pond between them, and the other keeps out of it.

#include <clearway.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <vector>

namespace {

struct Free {
  void operator()(CwScene *scene) const { cw_scene_free(scene); }
  void operator()(CwWorld *world) const { cw_world_free(world); }
  void operator()(CwCrowd *crowd) const { cw_crowd_free(crowd); }
};

template <typename T> using Owned = std::unique_ptr<T, Free>;

void check(CwStatus status) {
  if (status != CW_OK) throw std::runtime_error(cw_last_error());
}

template <typename T, typename Function, typename... Arguments>
Owned<T> make(Function function, Arguments... arguments) {
  T *handle = nullptr;
  check(function(arguments..., &handle));
  return Owned<T>(handle);
}

template <typename T> T defaults(CwStatus (*init)(T *, size_t)) {
  T options{};
  check(init(&options, sizeof options));
  return options;
}

Owned<CwWorld> field() {
  const std::vector<uint8_t> walkable(24 * 16, 1);
  const auto scene = make<CwScene>(cw_scene_grid, walkable.data(), 24u, 16u, 0.5, CwPoint{-6, -4, 0}, 0.0);
  auto world = make<CwWorld>(cw_bake, scene.get(), nullptr);
  auto pond = defaults(cw_shape_init);
  pond.cylinder = 2;
  check(cw_set_zone(world.get(), "pond", "water", &pond));
  return world;
}

void walk() {
  const auto world = field();
  const auto crowd = make<CwCrowd>(cw_crowd_new);
  const auto add = [&](double x, const CwFilter *filter) {
    auto options = defaults(cw_agent_options_init);
    options.filter = filter;
    uint64_t id = 0;
    check(cw_crowd_add(crowd.get(), world.get(), {x, 0, 0}, &options, &id));
    check(cw_crowd_set_goal(crowd.get(), id, {-x, 0, 0}));
  };
  const char *water = "water";
  auto dry = defaults(cw_filter_init);
  dry.close = &water;
  dry.close_count = 1;
  add(-4, nullptr);
  add(4, &dry);

  std::array<CwAgentStatus, 2> agents{};
  const auto has_arrived = [](const CwAgentStatus &agent) { return agent.state == CW_AGENT_ARRIVED; };
  for (int step = 0; !std::all_of(agents.begin(), agents.end(), has_arrived); step++) {
    if (step == 400) throw std::runtime_error("they did not arrive");
    size_t count = 0;
    check(cw_crowd_step(crowd.get(), world.get(), 0.05));
    check(cw_crowd_agents(crowd.get(), agents.data(), agents.size(), &count));
    if (step % 20 != 0) continue;
    for (const auto &agent : agents) {
      std::cout << agent.id << " at " << agent.position.x << ',' << agent.position.y << '\n';
    }
  }
}

} // namespace

int main() {
  try {
    walk();
  } catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
  }
}
