// What the tests share.

#include <clearway.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == CW_OK)
#define FAILS(call, status, words) CHECK((call) == (status) && strstr(cw_last_error(), (words)))
#define NEAR(actual, expected) CHECK(fabs((actual) - (expected)) < 0.01)

static const CwPoint WEST = {102, -49, 0}, EAST = {108.5, -49, 0};
static const float FLOOR[] = {0, 0, 0, 10, 0, 0, 10, 6, 0, 0, 6, 0};
static const uint32_t QUAD[] = {0, 1, 2, 0, 2, 3};

static inline void check(bool holds, const char *text, const char *file, int line) {
  if (!holds) {
    fprintf(stderr, "%s:%d: %s\nThe last error was: %s\n", file, line, text, cw_last_error());
    exit(EXIT_FAILURE);
  }
}

// It is 10 by 6 from 100,-50. A wall from x = 105 to 105.5 runs for some rows of 0.5 from its near side.
static inline CwScene *rooms_scene(int wall_rows) {
  uint8_t walkable[12 * 20];
  for (int cell = 0; cell < 12 * 20; cell++) walkable[cell] = cell % 20 != 10 || cell / 20 >= wall_rows;
  CwScene *scene;
  OK(cw_scene_grid(walkable, 20, 12, 0.5, (CwPoint){100, -50, 0}, 0, &scene));
  return scene;
}

static inline CwWorld *rooms(void) {
  CwScene *scene = rooms_scene(8);
  CwWorld *world;
  OK(cw_bake(scene, NULL, &world));
  cw_scene_free(scene);
  return world;
}
