// Each mistake gives its status, and a message that names it. It writes files in the current folder.

#include "check.h"

#define NULL_IS(name, call) FAILS(call, CW_NULL_POINTER, name " is NULL")

static void null_pointers(CwWorld *world, const CwPath *path, CwCrowd *crowd) {
  CwWorld *made = world;
  CwScene *scene;
  CwPath *found;
  CwPoint point;
  size_t count;
  uint64_t id;
  NULL_IS("file", cw_world_load(NULL, &made));
  CHECK(made == NULL);
  NULL_IS("world", cw_world_load("a.nav", NULL));
  NULL_IS("bytes", cw_world_from_bytes(NULL, 9, &made));
  NULL_IS("scene", cw_bake(NULL, NULL, &made));
  NULL_IS("vertices", cw_scene_mesh(NULL, 4, QUAD, 2, &scene));
  NULL_IS("triangles", cw_scene_mesh(FLOOR, 4, NULL, 2, &scene));
  NULL_IS("walkable", cw_scene_grid(NULL, 2, 2, 1, WEST, 0, &scene));
  NULL_IS("query", cw_query_init(NULL, sizeof(CwQuery)));
  NULL_IS("world", cw_find_path(NULL, NULL, WEST, EAST, &found));
  NULL_IS("path", cw_find_path(world, NULL, WEST, EAST, NULL));
  NULL_IS("hit", cw_trace(world, NULL, WEST, EAST, NULL));
  NULL_IS("path", cw_path_steer(world, NULL, NULL, WEST, &point));
  NULL_IS("points", cw_path_points(path, NULL, 9, &count));
  NULL_IS("count", cw_path_points(path, &point, 1, NULL));
  NULL_IS("shape", cw_set_obstacle(world, "a", NULL));
  NULL_IS("link", cw_set_link(world, "a", NULL));
  NULL_IS("id", cw_remove(world, NULL));
  NULL_IS("world", cw_edit_json(NULL, "{}"));
  NULL_IS("filter", cw_world_filtered(world, NULL, &made));
  NULL_IS("crowd", cw_crowd_add(NULL, world, WEST, NULL, &id));
  NULL_IS("id", cw_crowd_add(crowd, world, WEST, NULL, NULL));
  NULL_IS("world", cw_crowd_step(crowd, NULL, 1));
  OK(cw_crowd_agents(crowd, NULL, 0, &count));
  CHECK(count == 0);
  cw_world_free(NULL), cw_scene_free(NULL), cw_path_free(NULL), cw_crowd_free(NULL);
}

static void queries(const CwWorld *world, const CwPath *path) {
  CwPoint points[3] = {{7, 7, 7}};
  size_t count;
  FAILS(cw_path_points(path, points, 3, &count), CW_SHORT_BUFFER, "room for 3 of 4");
  CHECK(count == 4 && points[0].x == 7);

  CwPath *found;
  CwQuery query = {0};
  FAILS(cw_find_path(world, &query, WEST, EAST, &found), CW_INVALID, "size of 0");
  FAILS(cw_query_init(&query, sizeof query + 8), CW_INVALID, "newer than the library");
  OK(cw_query_init(&query, sizeof query));
  FAILS(cw_find_path(world, &query, (CwPoint){0, 0, 0}, EAST, &found), CW_START_OFF_MAP, "start");
  FAILS(cw_find_path(world, &query, WEST, (CwPoint){0, 0, 0}, &found), CW_GOAL_OFF_MAP, "goal");
  FAILS(cw_find_path(world, &query, WEST, (CwPoint){NAN, 0, 0}, &found), CW_INVALID, "finite");
  query.radius = 1.1;
  FAILS(cw_find_path(world, &query, WEST, EAST, &found), CW_UNREACHABLE, "no route");
  query.radius = -1;
  FAILS(cw_find_path(world, &query, WEST, EAST, &found), CW_INVALID, "radius");
  query.route = 4;
  FAILS(cw_find_path(world, &query, WEST, EAST, &found), CW_INVALID, "route cannot be 4");
  CHECK(found == NULL);
}

static void bakes_and_files(const CwWorld *world) {
  CwScene *scene;
  CwWorld *made;
  CwBakeOptions options;
  FAILS(cw_scene_mesh(FLOOR, 3, QUAD, 2, &scene), CW_INVALID, "vertex 3 of 3");
  FAILS(cw_scene_mesh(FLOOR, SIZE_MAX, QUAD, 2, &scene), CW_INVALID, "cannot have");
  OK(cw_scene_mesh(FLOOR, 4, QUAD, 2, &scene));
  OK(cw_bake_options_init(&options, sizeof options));
  FAILS(cw_bake(scene, &options, &made), CW_INVALID, "look at up, slope and cell");
  options.drop_height = NAN;
  FAILS(cw_bake(scene, &options, &made), CW_INVALID, "drop_height must be");
  options.json = "{\"--cel\": 1}";
  FAILS(cw_bake(scene, &options, &made), CW_INVALID, "no option is named \"--cel\"");
  options.json = "\xff";
  FAILS(cw_bake(scene, &options, &made), CW_INVALID, "json is not UTF-8");
  cw_scene_free(scene);

  FAILS(cw_world_load("a --cell b.nav", &made), CW_IO, "a --cell b.nav: ");
  OK(cw_world_draw(world, 0, 16, "rooms.svg"));
  FAILS(cw_world_load("rooms.svg", &made), CW_BAD_FILE, "rooms.svg: ");
  OK(cw_world_save(world, "rooms.nav"));
  OK(cw_world_load("rooms.nav", &made));
  cw_world_free(made);
}

static void edits(CwWorld *world, CwCrowd *crowd) {
  CwShape shape;
  OK(cw_shape_init(&shape, sizeof shape));
  FAILS(cw_set_obstacle(world, "a", &shape), CW_INVALID, "just one of");
  shape.cylinder = 1, shape.height = -1;
  FAILS(cw_set_obstacle(world, "a", &shape), CW_INVALID, "\"a\"");
  shape.height = 1, shape.degrees = NAN;
  FAILS(cw_set_zone(world, "a", "mud", &shape), CW_INVALID, "\"a\"");
  FAILS(cw_remove(world, "--a"), CW_INVALID, "\"--a\"");
  FAILS(cw_set_weight(world, "mud", 0), CW_INVALID, "weight");
  FAILS(cw_set_open(world, "gate", true), CW_INVALID, "only areas and navmeshes");

  uint64_t removed, next;
  CwMove crossing;
  OK(cw_crowd_add(crowd, world, WEST, NULL, &removed));
  OK(cw_crowd_remove(crowd, removed));
  OK(cw_crowd_add(crowd, world, WEST, NULL, &next));
  FAILS(cw_crowd_set_goal(crowd, removed, EAST), CW_INVALID, "no agent 1");
  FAILS(cw_crowd_crossing(crowd, next, &crossing), CW_INVALID, "not on a link");
  FAILS(cw_crowd_set_planning_seconds(crowd, 0), CW_INVALID, "planning");
}

int main(void) {
  FAILS(cw_set_threads(0), CW_INVALID, "1 to 1024");
  OK(cw_set_threads(1));
  FAILS(cw_set_threads(2), CW_INVALID, "cannot be set");
  CwWorld *world = rooms();
  CwPath *path;
  CwCrowd *crowd;
  OK(cw_find_path(world, NULL, WEST, EAST, &path));
  OK(cw_crowd_new(&crowd));
  null_pointers(world, path, crowd);
  queries(world, path);
  bakes_and_files(world);
  edits(world, crowd);
  cw_world_free(world), cw_path_free(path), cw_crowd_free(crowd);
  return EXIT_SUCCESS;
}
