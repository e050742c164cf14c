// Bakes a room from vertex arrays, and finds a path as a door slides shut across it.

#include <clearway.h>
#include <stdio.h>
#include <stdlib.h>

// A floor of 10 by 6, and a wall that stops 2 short of its far side.
static const float VERTICES[][3] = {{0, 0, 0}, {10, 0, 0}, {10, 0, 6}, {0, 0, 6},
                                    {5, 0, 0}, {5, 0, 4},  {5, 3, 4},  {5, 3, 0}};
static const uint32_t TRIANGLES[][3] = {{0, 1, 2}, {0, 2, 3}, {4, 5, 6}, {4, 6, 7}};

static void check(CwStatus status) {
  if (status != CW_OK) {
    fprintf(stderr, "error %d: %s\n", (int)status, cw_last_error());
    exit(EXIT_FAILURE);
  }
}

static CwWorld *bake(void) {
  CwBakeOptions options;
  check(cw_bake_options_init(&options, sizeof options));
  options.cell = 0.1;

  CwScene *scene;
  CwWorld *world;
  check(cw_scene_mesh(&VERTICES[0][0], 8, &TRIANGLES[0][0], 4, &scene));
  check(cw_bake(scene, &options, &world));
  cw_scene_free(scene);
  return world;
}

static void print_path(const CwWorld *world) {
  CwQuery query;
  check(cw_query_init(&query, sizeof query));
  query.radius = 0.4;
  query.corners = true;

  CwPath *path;
  CwStatus status = cw_find_path(world, &query, (CwPoint){2, 0, 1}, (CwPoint){8, 0, 1}, &path);
  if (status == CW_UNREACHABLE) {
    puts("shut");
    return;
  }
  check(status);

  CwPoint points[32];
  size_t count;
  check(cw_path_points(path, points, 32, &count));
  for (size_t i = 0; i < count; i++) {
    printf("%.1f,%.1f%s", points[i].x, points[i].z, i + 1 < count ? " -> " : "\n");
  }
  cw_path_free(path);
}

int main(void) {
  CwWorld *world = bake();
  CwShape door;
  check(cw_shape_init(&door, sizeof door));
  door.box[0] = 0.2;
  door.box[1] = 2;
  for (int step = 0; step < 4; step++) {
    door.at = (CwPoint){5, 0, 3 + 0.6 * step};
    check(cw_set_obstacle(world, "door", &door));
    print_path(world);
  }
  cw_world_free(world);
  return EXIT_SUCCESS;
}
