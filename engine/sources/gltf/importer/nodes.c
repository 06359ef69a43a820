/* The node tree, and what hangs on it: meshes, skins, instances, lights and cameras. */
#include <stdlib.h>

#include "engine/sources/gltf/importer/importer.h"
#include "engine/sources/gltf/transform.h"

static tw_node *model_node(tw_import *import, int index) {
    return (tw_node *)import->parts[TW_GLTF_NODES].items + index;
}

static tw_node *add_node(tw_import *import, int parent) {
    if (tw_import_count(import, TW_GLTF_NODES) == TW_GLTF_MAX_NODES)
        tw_refuse(TW_ERROR_LIMIT, "it has more nodes and instances than the limit of %d", TW_GLTF_MAX_NODES);
    tw_node *node = tw_import_add(import, TW_GLTF_NODES, 1);
    node->parent = parent;
    node->skin = TW_NONE;
    return node;
}

static const char *const part_keys[TW_GLTF_MORPH] = {"translation", "rotation", "scale"};

void tw_import_rest(const cJSON *node, float parts[TW_GLTF_MORPH][4]) {
    static const float identity[TW_GLTF_MORPH][4] = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    memcpy(parts, identity, sizeof identity);
    for (int part = 0; part < TW_GLTF_MORPH; part++)
        tw_field_floats(node, part_keys[part], parts[part], 4);
}

/* ---- The tree ---- */

static int *find_parents(const tw_import *import) {
    const tw_items *nodes = &import->items[TW_NODE];
    int *parents = tw_zeroed(nodes->count, sizeof *parents);
    for (int i = 0; i < nodes->count; i++)
        parents[i] = TW_NONE;
    for (int i = 0; i < nodes->count; i++) {
        tw_items children = tw_field_items(nodes->at[i], "children");
        for (int k = 0; k < children.count; k++) {
            int child = tw_index(import, TW_NODE, children.at[k]);
            if (parents[child] != TW_NONE) tw_damaged("nodes[%d] has more than one parent", child);
            parents[child] = i;
        }
    }
    return parents;
}

/* Marks the roots of the file's default scene; of its first if it names none; or else every root. */
static void mark_scene(tw_import *import, const int *parents) {
    const tw_items *scenes = &import->items[TW_SCENE];
    for (int i = 0; !scenes->count && i < import->items[TW_NODE].count; i++)
        import->shown[i] = parents[i] == TW_NONE;
    if (!scenes->count) return;
    const cJSON *scene = tw_item(import, TW_SCENE, tw_field(import->json, "scene"));
    tw_items roots = tw_field_items(scene ? scene : scenes->at[0], "nodes");
    for (int i = 0; i < roots.count; i++)
        import->shown[tw_index(import, TW_NODE, roots.at[i])] = true;
}

static void place_node(tw_import *import, int index, int parent) {
    const cJSON *json = import->items[TW_NODE].at[index];
    import->nodes[index] = tw_import_count(import, TW_GLTF_NODES);
    tw_node *node = add_node(import, parent == TW_NONE ? TW_NONE : import->nodes[parent]);
    float parts[TW_GLTF_MORPH][4];
    tw_import_rest(json, parts);
    tw_gltf_compose(parts, node->local);
    tw_field_floats(json, "matrix", node->local, 16);

    if (parent != TW_NONE) import->shown[index] |= import->shown[parent];
    if (cJSON_IsFalse(tw_field(tw_extension(json, "KHR_node_visibility"), "visible")))
        import->shown[index] = false;
    int mesh = tw_index(import, TW_MESH, tw_field(json, "mesh"));
    if (mesh != TW_NONE && import->shown[index]) import->meshes[mesh].shown = true;
}

/* Breadth first, so that parents come before children. Nodes outside the scene are kept: they may be joints.
 */
void tw_import_hierarchy(tw_import *import) {
    const tw_items *nodes = &import->items[TW_NODE];
    int *parents = find_parents(import), *queue = tw_zeroed(nodes->count, sizeof *queue), queued = 0;
    mark_scene(import, parents);
    for (int i = 0; i < nodes->count; i++)
        if (parents[i] == TW_NONE) queue[queued++] = i;
    for (int next = 0; next < queued; next++) {
        place_node(import, queue[next], parents[queue[next]]);
        const cJSON *children = tw_field(nodes->at[queue[next]], "children"), *child;
        cJSON_ArrayForEach(child, children) queue[queued++] = child->valueint;
    }
    if (queued < nodes->count) tw_damaged("a node is its own ancestor");
    free(queue);
    free(parents);
}

/* ---- Meshes ---- */

static void add_skin(tw_import *import, const cJSON *json) {
    tw_items nodes = tw_field_items(json, "joints");
    float *matrices = NULL;
    if (tw_field(json, "inverseBindMatrices")) {
        tw_accessor accessor = tw_import_accessor(import, tw_field(json, "inverseBindMatrices"), 16, 16);
        if (accessor.count < (size_t)nodes.count) tw_damaged("a skin has fewer matrices than joints");
        matrices = tw_import_floats(import, &accessor);
    }
    tw_import_append(import, TW_GLTF_SKINS, &(tw_skin){tw_import_count(import, TW_GLTF_JOINTS), nodes.count},
                     1);
    tw_joint *joints = tw_import_add(import, TW_GLTF_JOINTS, nodes.count);
    for (int i = 0; i < nodes.count; i++) {
        joints[i].node = import->nodes[tw_index(import, TW_NODE, nodes.at[i])];
        memcpy(joints[i].inverse_bind, matrices ? matrices + 16 * i : GLM_MAT4_IDENTITY[0], sizeof(mat4));
    }
    free(matrices);
}

/* Hands a node's mesh to one new child for each instance, and returns how many there are. */
static size_t add_instances(tw_import *import, int parent, const cJSON *attributes) {
    static const char *const names[TW_GLTF_MORPH] = {"TRANSLATION", "ROTATION", "SCALE"};
    float *values[TW_GLTF_MORPH] = {NULL};
    size_t count = SIZE_MAX;
    for (int part = 0; part < TW_GLTF_MORPH; part++) {
        if (!tw_field(attributes, names[part])) continue;
        int width = tw_gltf_width(part);
        tw_accessor accessor = tw_import_accessor(import, tw_field(attributes, names[part]), width, width);
        values[part] = tw_import_floats(import, &accessor);
        if (accessor.count < count) count = accessor.count;
    }
    if (count == SIZE_MAX) return 1;

    tw_node original = *model_node(import, parent);
    original.parent = parent;
    model_node(import, parent)->primitive_count = 0;
    for (size_t i = 0; i < count; i++) {
        float parts[TW_GLTF_MORPH][4];
        tw_import_rest(NULL, parts);
        for (int part = 0; part < TW_GLTF_MORPH; part++)
            if (values[part])
                memcpy(parts[part], values[part] + i * tw_gltf_width(part),
                       tw_gltf_width(part) * sizeof(float));
        tw_gltf_compose(parts, original.local);
        *add_node(import, parent) = original;
    }
    return count;
}

/* Returns how many vertices the node puts in the scene. */
static size_t attach_mesh(tw_import *import, int index, const cJSON *json) {
    int number = tw_index(import, TW_MESH, tw_field(json, "mesh"));
    if (number == TW_NONE) return 0;
    const tw_mesh *mesh = &import->meshes[number];
    tw_node *node = model_node(import, index);
    node->first_primitive = mesh->first_primitive;
    node->primitive_count = mesh->primitive_count;

    node->first_weight = tw_import_count(import, TW_GLTF_WEIGHTS);
    float *weights = tw_import_add(import, TW_GLTF_WEIGHTS, mesh->target_count);
    tw_field_floats(import->items[TW_MESH].at[number], "weights", weights, mesh->target_count);
    tw_field_floats(json, "weights", weights, mesh->target_count);

    if (mesh->skinned) node->skin = tw_index(import, TW_SKIN, tw_field(json, "skin"));
    const tw_skin *skins = import->parts[TW_GLTF_SKINS].items;
    if (node->skin != TW_NONE && mesh->joint_count > skins[node->skin].joint_count)
        tw_damaged("meshes[%d] names joints that its skin does not have", number);

    const cJSON *instancing = tw_extension(json, "EXT_mesh_gpu_instancing");
    return mesh->vertex_count * add_instances(import, index, tw_field(instancing, "attributes"));
}

/* ---- Lights and cameras ---- */

static void attach_light(tw_import *import, int node, const cJSON *json) {
    const cJSON *spot = tw_field(json, "spot");
    tw_light light = {
        .kind = tw_field_choice(json, "type", (const char *[]){"point", "spot", "directional", NULL}),
        .node = node,
        .color = {1, 1, 1},
        .range = fmaxf(tw_field_number(json, "range", 0), 0),
        .inner_cone = tw_field_number(spot, "innerConeAngle", 0),
        .outer_cone = tw_field_number(spot, "outerConeAngle", GLM_PI_4f),
    };
    tw_field_floats(json, "color", light.color, 3);
    glm_vec3_scale(light.color, fmaxf(tw_field_number(json, "intensity", 1), 0), light.color);
    tw_import_append(import, TW_GLTF_LIGHTS, &light, 1);
}

static bool is_free_name(const tw_import *import, const char *name) {
    const tw_gltf_camera *cameras = import->parts[TW_GLTF_CAMERAS].items;
    for (int i = 0; i < tw_import_count(import, TW_GLTF_CAMERAS); i++)
        if (!strcmp(cameras[i].name, name)) return false;
    return *name && strlen(name) < sizeof cameras->name && strcmp(name, TW_GLTF_FRAMING_CAMERA) != 0;
}

/* It goes by its node's name, which is the one that editors show; else by its own, or by a number. */
static void attach_camera(tw_import *import, int node, const cJSON *node_json, const cJSON *json) {
    tw_gltf_camera camera = {
        .node = node,
        .fov = glm_clamp(glm_deg(tw_field_number(tw_field(json, "perspective"), "yfov", 0.8f)), 0.01f, 179),
        .ortho_height = 2 * fabsf(tw_field_number(tw_field(json, "orthographic"), "ymag", 0)),
    };
    const char *name = tw_field_text(node_json, "name", "");
    if (!is_free_name(import, name)) name = tw_field_text(json, "name", "");
    if (is_free_name(import, name)) snprintf(camera.name, sizeof camera.name, "%s", name);
    for (int number = tw_import_count(import, TW_GLTF_CAMERAS); !is_free_name(import, camera.name); number++)
        snprintf(camera.name, sizeof camera.name, "camera%d", number);
    tw_import_append(import, TW_GLTF_CAMERAS, &camera, 1);
}

void tw_import_nodes(tw_import *import) {
    for (int i = 0; i < import->items[TW_SKIN].count; i++)
        add_skin(import, import->items[TW_SKIN].at[i]);
    size_t placed = 0;
    for (int i = 0; i < import->items[TW_NODE].count; i++) {
        if (!import->shown[i]) continue;
        const cJSON *json = import->items[TW_NODE].at[i];
        placed += attach_mesh(import, import->nodes[i], json);
        if (placed > TW_GLTF_MAX_PLACED_VERTICES)
            tw_refuse(TW_ERROR_LIMIT, "its nodes show more vertices than the limit of %d",
                      TW_GLTF_MAX_PLACED_VERTICES);
        const cJSON *light =
            tw_item(import, TW_LIGHT, tw_field(tw_extension(json, "KHR_lights_punctual"), "light"));
        if (light) attach_light(import, import->nodes[i], light);
        const cJSON *camera = tw_item(import, TW_CAMERA, tw_field(json, "camera"));
        if (camera) attach_camera(import, import->nodes[i], json, camera);
    }
}
