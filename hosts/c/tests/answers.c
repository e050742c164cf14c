// Answers against the rooms' geometry, and files against the command's.
// Usage: answers LEVEL NAV, where the command baked NAV with the options in same_as_the_command.

#include "check.h"
#include <pthread.h>

#define BY_THE_DOOR (2 * sqrt(18) + 0.5)

// It is -1 if there is no route.
static double cost(const CwWorld *world, CwPoint from, CwPoint to) {
  CwPath *path;
  double found = -1;
  if (cw_find_path(world, NULL, from, to, &path) != CW_UNREACHABLE) OK(cw_path_cost(path, &found));
  cw_path_free(path);
  return found;
}

static uint8_t *bytes_of(const CwWorld *world, size_t *count) {
  CHECK(cw_world_to_bytes(world, NULL, 0, count) == CW_SHORT_BUFFER);
  uint8_t *bytes = malloc(*count);
  OK(cw_world_to_bytes(world, bytes, *count, count));
  return bytes;
}

static void same_as_the_command(const char *level, const char *nav) {
  CwBakeOptions options;
  OK(cw_bake_options_init(&options, sizeof options));
  options.json = "{\"low_height\": 1.25, \"cell\": 9}";
  options.backend = CW_BACKEND_CPU;
  options.cell = 1;
  options.height = 2;
  options.step = 0.5;
  options.slope = 40;
  options.drop_height = 0.75;
  options.jump_distance = 0.25;
  CwScene *scene;
  CwWorld *ours, *theirs, *copy;
  OK(cw_scene_read(level, &options, &scene));
  OK(cw_bake(scene, &options, &ours));
  OK(cw_world_load(nav, &theirs));
  size_t count, expected_count;
  uint8_t *bytes = bytes_of(ours, &count), *expected = bytes_of(theirs, &expected_count);
  CHECK(count == expected_count && memcmp(bytes, expected, count) == 0);
  OK(cw_world_from_bytes(bytes, count, &copy));
  free(bytes), free(expected);
  cw_scene_free(scene), cw_world_free(ours), cw_world_free(theirs), cw_world_free(copy);
}

static void scenes(void) {
  CwScene *mesh, *terrain;
  CwWorld *map, *navmesh, *hill;
  CwBakeOptions options;
  OK(cw_bake_options_init(&options, sizeof options));
  options.up = CW_UP_Z;
  options.cell = 0.5;
  OK(cw_scene_mesh(FLOOR, 4, QUAD, 2, &mesh));
  OK(cw_bake(mesh, &options, &map));
  OK(cw_navmesh(mesh, "{\"up\": \"z\", \"scale\": 2}", &navmesh));
  NEAR(cost(map, (CwPoint){1, 1, 0}, (CwPoint){5, 4, 0}), 5);
  NEAR(cost(navmesh, (CwPoint){1, 1, 0}, (CwPoint){13, 6, 0}), 13);
  CwVertex vertices[6];
  size_t count;
  OK(cw_world_debug_mesh(navmesh, false, vertices, 6, &count));
  CHECK(count == 6 && vertices[0].position[0] + vertices[1].position[0] + vertices[2].position[0] >= 20);

  const float heights[] = {3, 3, 3, 3, 3, 3, 3, 3};
  CwPoint low, high;
  OK(cw_scene_heightmap(heights, 4, 2, &terrain));
  OK(cw_bake(terrain, NULL, &hill));
  OK(cw_world_bounds(hill, &low, &high));
  CHECK(high.x - low.x == 4 && high.z - low.z == 2 && fabs(low.y - 3) < 0.01);
  cw_scene_free(mesh), cw_scene_free(terrain), cw_world_free(map), cw_world_free(navmesh), cw_world_free(hill);
}

static void queries(const CwWorld *world) {
  CwQuery query;
  CwPoint point;
  CwHit hit;
  CwWall walls[4];
  CwPath *path;
  double distance;
  size_t count;
  OK(cw_query_init(&query, sizeof query));
  query.radius = 0.5;
  NEAR(cost(world, WEST, EAST), BY_THE_DOOR);
  OK(cw_trace(world, &query, WEST, EAST, &hit));
  CHECK(hit.is_hit && hit.normal.x < -0.99 && fabs(hit.point.x - 104.5) + fabs(hit.distance - 2.5) < 0.01);
  OK(cw_trace(world, &query, WEST, (CwPoint){104, -47, 0}, &hit));
  CHECK(!hit.is_hit);
  OK(cw_nearest(world, &query, (CwPoint){104.9, -48, 7}, &point));
  NEAR(hypot(point.x - 104.5, point.y + 48) + point.z, 0);
  OK(cw_slide(world, &query, (CwPoint){104, -49, 0}, (CwPoint){106, -47, 0}, &point));
  NEAR(hypot(point.x - 104.5, point.y + 47), 0);
  OK(cw_clearance(world, point, &distance));
  NEAR(distance, 0.5);
  OK(cw_walls_near(world, &query, point, 1, walls, 4, &count));
  CHECK(count > 0 && walls[0].ends[1].x == 105 && fabs(walls[0].distance - 0.5) < 0.01);
  OK(cw_random_point(world, &query, WEST, 0.25, 7, &point));
  CHECK(point.x != WEST.x && hypot(point.x - WEST.x, point.y - WEST.y) <= 0.25);

  query.radius = 1.1;
  query.partial = true;
  CHECK(cw_find_path(world, &query, (CwPoint){102, -48, 0}, (CwPoint){108, -48, 0}, &path) == CW_PARTIAL);
  OK(cw_path_length(path, &distance));
  NEAR(distance, 1.9);
  cw_path_free(path);
}

static void *query_often(void *snapshot) {
  for (int round = 0; round < 5; round++) NEAR(cost(snapshot, WEST, EAST), BY_THE_DOOR);
  cw_world_free(snapshot);
  return NULL;
}

static void obstacles(CwWorld *world) {
  CwWorld *snapshot;
  CwPath *path;
  CwPoint target;
  CwShape door;
  bool holds;
  pthread_t reader;
  OK(cw_find_path(world, NULL, WEST, EAST, &path));
  OK(cw_path_steer(world, NULL, path, WEST, &target));
  NEAR(target.y - WEST.y, target.x - WEST.x);
  OK(cw_world_snapshot(world, &snapshot));
  CHECK(pthread_create(&reader, NULL, query_often, snapshot) == 0);

  OK(cw_shape_init(&door, sizeof door));
  door.box[0] = 3, door.box[1] = 0.5, door.degrees = 90, door.at = (CwPoint){105.25, -45, 0};
  OK(cw_set_obstacle(world, "door", &door));
  OK(cw_path_holds(world, NULL, path, WEST, &holds));
  CHECK(!holds && cost(world, WEST, EAST) == -1);
  OK(cw_remove(world, "door"));
  NEAR(cost(world, WEST, EAST), BY_THE_DOOR);
  CHECK(pthread_join(reader, NULL) == 0);
  cw_path_free(path);
}

static void zones_links_and_filters(CwWorld *world) {
  const double strip[] = {0, -9, 1, -9, 1, 9, 0, 9};
  CwShape bog;
  CwLink hatch;
  OK(cw_shape_init(&bog, sizeof bog));
  bog.polygon = strip, bog.corner_count = 4, bog.at = (CwPoint){103, -47, 0};
  OK(cw_link_init(&hatch, sizeof hatch));
  hatch.from = (CwPoint){104.5, -49, 0}, hatch.to = (CwPoint){106, -49, 0};
  hatch.cost = 0, hatch.kind = "crawl", hatch.one_way = true;
  OK(cw_set_zone(world, "bog", "mud", &bog));
  OK(cw_set_link(world, "hatch", &hatch));
  NEAR(cost(world, EAST, WEST), BY_THE_DOOR);
  OK(cw_set_weight(world, "mud", 3));
  NEAR(cost(world, WEST, EAST), 7);

  CwPath *path;
  CwMove moves[3];
  size_t count;
  OK(cw_find_path(world, NULL, WEST, EAST, &path));
  OK(cw_path_moves(path, moves, 3, &count));
  CHECK(count == 3 && !moves[0].link && moves[1].kind == CW_MOVE_LINK && !strcmp(moves[1].link, "hatch"));

  const CwWeight boots = {"mud", 1};
  const char *crawl = "crawl";
  CwFilter filter;
  CwWorld *filtered;
  OK(cw_filter_init(&filter, sizeof filter));
  filter.weights = &boots, filter.weight_count = 1, filter.close = &crawl, filter.close_count = 1;
  OK(cw_world_filtered(world, &filter, &filtered));
  NEAR(cost(filtered, WEST, EAST), BY_THE_DOOR);
  OK(cw_edit_json(world, "{\"remove\": [\"bog\"]}"));
  NEAR(cost(world, WEST, EAST), 5);
  cw_path_free(path), cw_world_free(filtered);
}

static void crowd_at_the_hatch(const CwWorld *world) {
  CwCrowd *crowd;
  CwAgentOptions options;
  CwAgentStatus agent;
  CwMove crossing;
  uint64_t id;
  OK(cw_crowd_new(&crowd));
  OK(cw_agent_options_init(&options, sizeof options));
  options.manual_links = true;
  OK(cw_crowd_add(crowd, world, WEST, &options, &id));
  OK(cw_crowd_set_goal(crowd, id, EAST));
  OK(cw_crowd_set_speed(crowd, id, 2));
  for (int second = 0; second < 3; second++) OK(cw_crowd_step(crowd, world, 1));
  OK(cw_crowd_crossing(crowd, id, &crossing));
  CHECK(!strcmp(crossing.link, "hatch"));
  OK(cw_crowd_finish_crossing(crowd, id));
  OK(cw_crowd_agent(crowd, id, &agent));
  NEAR(agent.position.x, 106);
  OK(cw_crowd_stop(crowd, id));
  OK(cw_crowd_move_to(crowd, world, id, WEST));
  OK(cw_crowd_agent(crowd, id, &agent));
  CHECK(agent.id == id && agent.state == CW_AGENT_IDLE && agent.position.x == WEST.x);
  cw_crowd_free(crowd);
}

int main(int argc, char **argv) {
  CHECK(argc == 3);
  same_as_the_command(argv[1], argv[2]);
  scenes();
  CwWorld *world = rooms();
  queries(world);
  obstacles(world);
  zones_links_and_filters(world);
  crowd_at_the_hatch(world);

  CwScene *open = rooms_scene(0);
  OK(cw_world_rebake(world, open, (CwPoint){104, -50, 0}, (CwPoint){107, -44, 0}));
  NEAR(cost(world, EAST, WEST), 6.5);
  cw_scene_free(open), cw_world_free(world);
  return EXIT_SUCCESS;
}
