// Clearway: navigation for games and robots. This file is made by cbindgen from hosts/c/src.
//
// Errors     A function that can fail returns a CwStatus, and cw_last_error() says why. A pointer may be NULL only
//            where its function says so, or for an array of no items. Otherwise NULL gives CW_NULL_POINTER.
// Ownership  A handle that you get through a `T **` is yours to free with its cw_*_free, in any order. After a failure
//            it is NULL. The library copies what you pass, and keeps none of your pointers. Strings are UTF-8.
// Threads    Any number of threads may use a handle at once through `const` parameters. A call that takes it without
//            `const` must be the only one that is using it. To query during edits, query a cw_world_snapshot.
// Options    Start a struct that has a `size` with its cw_*_init, passing its sizeof, and then set what you need.
//            These structs may gain fields, and programs built with an older header go on working. No other struct
//            will change. A NULL `query` or `options` means the defaults.
// Buffers    A function with `capacity` and `count` sets `count` to the number of items that there are. If they
//            do not fit, it writes none and returns CW_SHORT_BUFFER. So NULL and 0 ask for the count.
// Units      Distances are in the world's own units, and Y is up unless you say otherwise.

#ifndef CLEARWAY_H
#define CLEARWAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// In a number field of a struct of options, leaves the choice to the library.
#define CW_DEFAULT -1e300

// How a call went. These numbers never change, but there may be more.
typedef enum {
  CW_OK = 0,
  // A file could not be read or written.
  CW_IO = 1,
  // A file's contents cannot be used.
  CW_BAD_FILE = 2,
  // An argument cannot be used, or this kind of world does not do what was asked.
  CW_INVALID = 3,
  // There is no GPU adapter, or it could not finish the bake.
  CW_GPU = 4,
  // The agent fits nowhere within the snap distance of the start.
  CW_START_OFF_MAP = 5,
  // The same for the goal.
  CW_GOAL_OFF_MAP = 6,
  // No route joins the start to the goal for this agent.
  CW_UNREACHABLE = 7,
  // The goal is out of reach, and the query asked for a path that gets as near as it can.
  CW_PARTIAL = 8,
  CW_NULL_POINTER = 9,
  CW_SHORT_BUFFER = 10,
  // A bug in the library. Free any handle that the call could change.
  CW_PANICKED = 11,
} CwStatus;

typedef enum {
  CW_MOVE_WALK = 0,
  CW_MOVE_JUMP = 1,
  CW_MOVE_DROP = 2,
  CW_MOVE_CLIMB = 3,
  CW_MOVE_DROP_THROUGH = 4,
  CW_MOVE_LINK = 5,
} CwMoveKind;

typedef enum {
  CW_AGENT_IDLE = 0,
  CW_AGENT_PLANNING = 1,
  CW_AGENT_WALKING = 2,
  // It is queuing for a link or a single-file passage.
  CW_AGENT_WAITING = 3,
  // It is on a link, a jump or a drop.
  CW_AGENT_CROSSING = 4,
  CW_AGENT_ARRIVED = 5,
  // Others have held it up for a long time. It goes on trying.
  CW_AGENT_STUCK = 6,
  // Its goal is off the map or out of reach. It tries again when the world changes.
  CW_AGENT_NO_ROUTE = 7,
  // A change has left no floor near it.
  CW_AGENT_OFF_MAP = 8,
} CwAgentState;

typedef enum {
  CW_UP_Y = 0,
  CW_UP_Z = 1,
} CwUp;

// What runs a bake. Each gives the same map.
typedef enum {
  CW_BACKEND_AUTO = 0,
  CW_BACKEND_GPU = 1,
  CW_BACKEND_CPU = 2,
} CwBackend;

typedef enum {
  // The quickest to find: on average within 0.1% of the shortest.
  CW_ROUTE_SHORT = 0,
  // The shortest in plan view.
  CW_ROUTE_EXACT = 1,
  // As far from walls as the corridor allows.
  CW_ROUTE_CENTRE = 2,
  // Only between areas: aimed at the goal.
  CW_ROUTE_DIRECT = 3,
} CwRoute;

typedef enum {
  CW_AVOID_FLOORS = 1,
  CW_AVOID_WALLS = 2,
  CW_AVOID_CEILINGS = 4,
} CwAvoid;

// Agents that walk to their goals and keep off the walls and each other.
// It does not own its world, which may be edited or replaced between calls.
typedef struct CwCrowd CwCrowd;

// A polyline that an agent can follow as it stands.
typedef struct CwPath CwPath;

// A level in memory, ready to bake.
typedef struct CwScene CwScene;

// A baked map, a navmesh, areas, a platformer or a surface. Only the first three take edits, filters and crowds.
typedef struct CwWorld CwWorld;

// A position or a direction. A flat world, such as a grid, ignores z and gives 0 for it.
typedef struct {
  double x;
  double y;
  double z;
} CwPoint;

// A vertex to draw. The colour is sRGB and opacity.
typedef struct {
  float position[3];
  uint8_t colour[4];
} CwVertex;

// How to bake. The names are the flags of `clearway bake`. There is no radius: one bake serves them all.
typedef struct {
  size_t size;
  // NULL, or any of that command's flags as JSON, such as {"low_height": 1.1}. A field that you change overrides it.
  const char *json;
  // A CwUp.
  uint32_t up;
  // A CwBackend.
  uint32_t backend;
  // A cell's side: above 0. By default a pixel is 1, and a mesh gets a size that suits it.
  double cell;
  // The headroom that the agent needs: more than the step. The default is 1.8.
  double height;
  // The tallest ledge that it steps up or down: 0 or more. The default is 0.4.
  double step;
  // The steepest walkable ground: 0 to 89 degrees. The default is 45.
  double slope;
  // The furthest that it drops from a ledge: 0 or more. The default is 0.
  double drop_height;
  // The widest gap that it jumps: 0 or more. The default is 0.
  double jump_distance;
} CwBakeOptions;

// The agent that a query is for, and the path that it wants.
typedef struct {
  size_t size;
  // A CwRoute.
  uint32_t route;
  // Whether a goal out of reach gives CW_PARTIAL and a path.
  bool partial;
  // Whether the path has only its corners, for an engine that smooths turns itself.
  bool corners;
  // Only on a surface: whether to take the fewest shots.
  bool fewest_hops;
  // Only on a surface: the CwAvoid bits of the faces not to stop on.
  uint8_t avoid;
  // The distance that the agent's centre keeps from walls and drops: 0 or more. The default is 0.
  double radius;
  // A further distance to keep where there is room: 0 or more. The default is 0.
  double clearance;
  // How far a point where the agent does not fit may move. On a map the default is the radius and three cells.
  double snap;
} CwQuery;

// What a straight move meets. If `is_hit` is false, the rest is 0.
typedef struct {
  bool is_hit;
  // The agent's position as it touches.
  CwPoint point;
  // The unit vector from the obstacle towards the agent.
  CwPoint normal;
  // How far the agent moved in plan view.
  double distance;
} CwHit;

// A straight stretch of wall, or of the edge of a drop. Its normal points towards its floor.
typedef struct {
  CwPoint ends[2];
  CwPoint normal;
  double distance;
} CwWall;

// One step of a path.
typedef struct {
  CwMoveKind kind;
  // The id of the link that it takes, or NULL.
  const char *link;
  CwPoint from;
  CwPoint to;
  // Only in a platformer: the velocity at the start, and the duration in seconds.
  CwPoint velocity;
  double duration;
} CwMove;

// An upright prism. Set one of `polygon`, `box` and `cylinder`. In plan the axes are x and z if Y is up, else x and y.
typedef struct {
  size_t size;
  // Two numbers for each corner, relative to `at`. It may be concave.
  const double *polygon;
  size_t corner_count;
  // A box's two sides in plan.
  double box[2];
  // A cylinder's radius.
  double cylinder;
  // The middle of its base.
  CwPoint at;
  // Its turn about the up axis, by the right-hand rule.
  double degrees;
  // Above 0. By default it reaches every storey.
  double height;
} CwShape;

// A ladder, a lift or a teleporter. Its ends snap to the floor.
typedef struct {
  size_t size;
  // The name by which weights and filters know it. NULL means "link".
  const char *kind;
  bool one_way;
  CwPoint from;
  CwPoint to;
  // The length of walk that it is worth: 0 or more. The default is its own length.
  double cost;
  // The radius of the widest agent that it takes. By default it takes any.
  double radius;
} CwLink;

typedef struct {
  const char *kind;
  double weight;
} CwWeight;

// Weights and closures for some agents only.
typedef struct {
  size_t size;
  // These take the place of the world's own weights for their kinds.
  const CwWeight *weights;
  size_t weight_count;
  // Kinds and ids. A closed zone is a wall.
  const char *const *close;
  size_t close_count;
  // Above 0. The default, and the most, is the height that the map was baked for.
  double agent_height;
} CwFilter;

// A member of a crowd. The defaults are a person in a world in metres.
typedef struct {
  size_t size;
  // NULL, or the weights and closures that it walks by.
  const CwFilter *filter;
  // Where two agents want the same space, the higher goes first.
  uint8_t priority;
  // Whether only cw_crowd_move_to moves it, as for a player. The others make way.
  bool driven;
  // Whether you take it over links, jumps and drops, and then call cw_crowd_finish_crossing.
  bool manual_links;
  // Above 0. The default is 0.3.
  double radius;
  // Above 0. The default is 1.4 a second.
  double speed;
  // Above 0. The default is five times its speed.
  double acceleration;
} CwAgentOptions;

// An agent as the latest step left it.
typedef struct {
  uint64_t id;
  CwPoint position;
  CwPoint velocity;
  CwAgentState state;
} CwAgentStatus;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why the latest call that failed on this thread did so. The text lasts until the next one fails.
const char *cw_last_error(void);

// The library's version, such as "0.1.0".
const char *cw_version(void);

// Sets how many threads bakes and crowds use: 1 to 1024. Call it first. The default is one for each core.
// They last as long as the process, so do not unload the library, or use it in a forked child.
CwStatus cw_set_threads(uint32_t count);

// Reads a .nav file of any kind.
CwStatus cw_world_load(const char *file, CwWorld **world);

CwStatus cw_world_from_bytes(const uint8_t *bytes, size_t count, CwWorld **world);

// Writes a .nav file, with edits and without any filter. If that fails, any file already there is left whole.
CwStatus cw_world_save(const CwWorld *world, const char *file);

CwStatus cw_world_to_bytes(const CwWorld *world, uint8_t *bytes, size_t capacity, size_t *count);

// A cheap copy, which shares the world's memory and does not see its later edits.
CwStatus cw_world_snapshot(const CwWorld *world, CwWorld **snapshot);

// Like every cw_*_free, it does nothing with NULL.
void cw_world_free(CwWorld *world);

// Sentences on what the build assumed, chose or left out. They last until the world is freed or re-baked.
CwStatus cw_world_notes(const CwWorld *world, const char **notes, size_t capacity, size_t *count);

// The least and greatest corners of the box round it.
CwStatus cw_world_bounds(const CwWorld *world, CwPoint *low, CwPoint *high);

// Writes a .png or .svg picture of the world, as an agent of this radius finds it. `pixels` is 16 to 16,384.
CwStatus cw_world_draw(const CwWorld *world, double radius, uint32_t pixels, const char *file);

// Vertices for a debug view: two to each line if `lines` is true, and otherwise three to each triangle of floor.
CwStatus cw_world_debug_mesh(const CwWorld *world, bool lines, CwVertex *vertices, size_t capacity, size_t *count);

CwStatus cw_bake_options_init(CwBakeOptions *options, size_t size);

// Triangles wound either way, with three floats to a vertex and three indices to a triangle.
CwStatus cw_scene_mesh(const float *vertices,
                       size_t vertex_count,
                       const uint32_t *triangles,
                       size_t triangle_count,
                       CwScene **scene);

// A flat plan, row by row in order of rising y, that is 0 where it is blocked.
// `cell` is a cell's side, and `origin` the outer corner of the first. `yaw` turns the plan about that, in radians.
CwStatus cw_scene_grid(const uint8_t *walkable,
                       uint32_t columns,
                       uint32_t rows,
                       double cell,
                       CwPoint origin,
                       double yaw,
                       CwScene **scene);

// Terrain, row by row. NaN means no floor.
CwStatus cw_scene_heightmap(const float *heights, uint32_t columns, uint32_t rows, CwScene **scene);

// Reads any level that `clearway bake` does. Give it the options that you will bake with.
CwStatus cw_scene_read(const char *file, const CwBakeOptions *options, CwScene **scene);

void cw_scene_free(CwScene *scene);

// Turns a scene into a map.
CwStatus cw_bake(const CwScene *scene, const CwBakeOptions *options, CwWorld **world);

// Takes every face of a mesh as walkable. `json` is NULL, or flags of `clearway navmesh` such as {"up": "z"}.
CwStatus cw_navmesh(const CwScene *scene, const char *json, CwWorld **world);

// Bakes a map's cells between two corners again from a changed scene, with the options that it was baked with.
CwStatus cw_world_rebake(CwWorld *world, const CwScene *scene, CwPoint corner, CwPoint opposite);

CwStatus cw_query_init(CwQuery *query, size_t size);

// The nearest place where the agent fits.
CwStatus cw_nearest(const CwWorld *world, const CwQuery *query, CwPoint point, CwPoint *nearest);

// Moves the agent over the floor in a straight line, and says what stops it.
CwStatus cw_trace(const CwWorld *world, const CwQuery *query, CwPoint from, CwPoint to, CwHit *hit);

// Moves the agent towards a point, sliding along whatever it meets, and says where it ends.
CwStatus cw_slide(const CwWorld *world, const CwQuery *query, CwPoint from, CwPoint to, CwPoint *end);

// A uniformly random point that the agent can reach, at most `within` from `from`. That may be infinite.
CwStatus cw_random_point(const CwWorld *world,
                         const CwQuery *query,
                         CwPoint from,
                         double within,
                         uint64_t seed,
                         CwPoint *point);

// The distance from a point to the nearest wall or drop. Off the floor it is 0.
CwStatus cw_clearance(const CwWorld *world, CwPoint point, double *distance);

// The walls and drops that face the agent from at most `within` away, nearest first.
CwStatus cw_walls_near(const CwWorld *world,
                       const CwQuery *query,
                       CwPoint point,
                       double within,
                       CwWall *walls,
                       size_t capacity,
                       size_t *count);

// Finds a path. With CW_PARTIAL there is a path to free, as with CW_OK.
CwStatus cw_find_path(const CwWorld *world, const CwQuery *query, CwPoint from, CwPoint to, CwPath **path);

void cw_path_free(CwPath *path);

// Two or more points, from the start that was used to the goal that was used.
CwStatus cw_path_points(const CwPath *path, CwPoint *points, size_t capacity, size_t *count);

CwStatus cw_path_length(const CwPath *path, double *length);

// Its length, with each zone at its weight and each link at its cost.
CwStatus cw_path_cost(const CwPath *path, double *cost);

// What the agent does, in order. Outside a platformer there are none unless the path takes a link, a jump or a drop.
// Links' ids last as long as the path.
CwStatus cw_path_moves(const CwPath *path, CwMove *moves, size_t capacity, size_t *count);

// Whether an agent at this position can still follow the rest of a path, which may be from before an edit.
CwStatus cw_path_holds(const CwWorld *world, const CwQuery *query, const CwPath *path, CwPoint position, bool *holds);

// The point for an agent at this position to head straight for. With CW_UNREACHABLE it needs a new path.
CwStatus cw_path_steer(const CwWorld *world,
                       const CwQuery *query,
                       const CwPath *path,
                       CwPoint position,
                       CwPoint *target);

CwStatus cw_shape_init(CwShape *shape, size_t size);

CwStatus cw_link_init(CwLink *link, size_t size);

// Blocks the floor for every radius, at once. As for zones and links, whatever has this id is replaced, which is how
// a thing moves. After a failed edit the world is as it was.
CwStatus cw_set_obstacle(CwWorld *world, const char *id, const CwShape *shape);

// Gives the floors in a shape a kind, to weigh or close. Where zones overlap, the one added last counts.
CwStatus cw_set_zone(CwWorld *world, const char *id, const char *kind, const CwShape *shape);

CwStatus cw_set_link(CwWorld *world, const char *id, const CwLink *link);

// Multiplies the length walked in zones of a kind, and the cost of its links: above 0.
CwStatus cw_set_weight(CwWorld *world, const char *kind, double weight);

// Removes an obstacle, a zone or a link.
CwStatus cw_remove(CwWorld *world, const char *id);

// Applies many changes, whole or not at all, from the JSON that `clearway edit --edits` reads.
CwStatus cw_edit_json(CwWorld *world, const char *json);

// Opens or closes a gate between areas, or the faces of a navmesh's group or material.
CwStatus cw_set_open(CwWorld *world, const char *name, bool is_open);

CwStatus cw_filter_init(CwFilter *filter, size_t size);

// A snapshot on which every query obeys a filter. The first use of a filter may take as long as a load.
// The last 32 are kept, so after an edit ask again.
CwStatus cw_world_filtered(const CwWorld *world, const CwFilter *filter, CwWorld **filtered);

CwStatus cw_agent_options_init(CwAgentOptions *options, size_t size);

CwStatus cw_crowd_new(CwCrowd **crowd);

void cw_crowd_free(CwCrowd *crowd);

// Sets the budget for planning, as the seconds in which every agent could be set going: above 0. The default is 0.9.
CwStatus cw_crowd_set_planning_seconds(CwCrowd *crowd, double seconds);

// Adds an agent at the nearest place where it fits. Its id is never 0, and is never used again in this crowd.
CwStatus cw_crowd_add(CwCrowd *crowd,
                      const CwWorld *world,
                      CwPoint position,
                      const CwAgentOptions *options,
                      uint64_t *id);

CwStatus cw_crowd_remove(CwCrowd *crowd, uint64_t id);

// Sends an agent to a point. Later steps plan its way, and its state tells if there is none.
CwStatus cw_crowd_set_goal(CwCrowd *crowd, uint64_t id, CwPoint goal);

// Takes an agent's goal away, so that it stands and gives way.
CwStatus cw_crowd_stop(CwCrowd *crowd, uint64_t id);

CwStatus cw_crowd_set_speed(CwCrowd *crowd, uint64_t id, double speed);

// Puts an agent at a point: a driven one in each frame, or any other to teleport it.
CwStatus cw_crowd_move_to(CwCrowd *crowd, const CwWorld *world, uint64_t id, CwPoint position);

// Takes in changes to the world, plans some paths, and moves every agent. More than one second counts as one.
CwStatus cw_crowd_step(CwCrowd *crowd, const CwWorld *world, double seconds);

CwStatus cw_crowd_agent(const CwCrowd *crowd, uint64_t id, CwAgentStatus *agent);

// Every agent, in the order that they were added.
CwStatus cw_crowd_agents(const CwCrowd *crowd, CwAgentStatus *agents, size_t capacity, size_t *count);

// What an agent that is CW_AGENT_CROSSING is on. A link's id lasts until this is next called for the crowd.
CwStatus cw_crowd_crossing(CwCrowd *crowd, uint64_t id, CwMove *crossing);

// Puts an agent at the far end of what it is crossing.
CwStatus cw_crowd_finish_crossing(CwCrowd *crowd, uint64_t id);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* CLEARWAY_H */
