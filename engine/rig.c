#include "engine/rig.h"

#include "engine/state.h"
#if TW_WITH_SCENES
#include "engine/sources/scene/params.h"
#endif

static void close_canvas(tw_rig *rig) {
    if (rig->canvas) rig->shot.source->ops->close_canvas(rig->shot.source, rig->canvas);
    rig->canvas = NULL;
    rig->drawn = false;
}

void tw_rig_free(tw_rig *rig) {
    close_canvas(rig);
    tw_shot_free(&rig->shot);
    if (rig->post) tw_post_destroy(rig->post);
    *rig = (tw_rig){0};
}

bool tw_rig_set_shot(tw_engine *engine, tw_rig *rig, const tw_shot *shot, tw_error *error) {
    if (rig->shot.source != shot->source) close_canvas(rig);
    tw_shot before = rig->shot;
    tw_shot_copy(shot, &rig->shot);
    tw_shot_free(&before);
    rig->params = tw_settings_post(rig->shot.settings);
    return rig->post || (rig->post = tw_post_create(engine->device, error));
}

static double time_of(int64_t frame) {
    return frame > 0 ? (double)frame / TW_FRAME_RATE : 0;
}

void tw_rig_plan(tw_engine *engine, tw_rig *rig, const tw_take *take) {
    tw_draw before = rig->draw, *draw = &rig->draw;
    int size[2];
    tw_post_scene_size(&rig->params, rig->shot.width, rig->shot.height, size);
    *draw = (tw_draw){
        .plan = {.width = size[0],
                 .height = size[1],
                 .frame = take->frame > 0 ? take->frame : 0,
                 .time = time_of(take->frame),
                 .params = &rig->params,
                 .settings = rig->shot.settings},
        .device = engine->device,
        .post = rig->post,
        .aspect = (float)rig->shot.width / (float)rig->shot.height,
    };
    if (take->sample)
        tw_halton_jitter(take->sample, draw->plan.jitter);
    else
        tw_post_jitter(&rig->params, take->phase, draw->plan.jitter);

    tw_shot now = rig->shot;
    now.frame = draw->plan.frame;
    tw_shot_camera(&now, &draw->camera);

    rig->take = *take;
    rig->take.cut |= !rig->drawn;
    draw->plan.previous_time = before.plan.time;
    draw->previous_camera = before.camera;
    if (rig->take.cut) { /* nothing was drawn a frame ago, but motion still leads there */
        now.frame -= now.frame > 0;
        draw->plan.previous_time = time_of(now.frame);
        tw_shot_camera(&now, &draw->previous_camera);
    }
    rig->frame = (tw_frame){.jitter = {draw->plan.jitter[0], draw->plan.jitter[1]}};
    rig->drawn = false;
    engine->drawing = rig;
}

static bool run_stack(tw_engine *engine, tw_rig *rig, bool again, float dt, tw_error *error) {
    tw_pass_use uses[TW_MAX_PASSES];
    tw_value values[TW_MAX_PARAMS], *value = values;
    for (int i = 0; i < engine->pass_count; i++) {
        uses[i] = (tw_pass_use){engine->passes[i].pass, value};
        size_t count;
        const tw_param *rows = tw_pass_param_table(uses[i].pass, &count);
        for (size_t row = 0; row < count; row++)
            *value++ = tw_settings_value(rig->shot.settings, tw_param_find(engine, rows[row].name, NULL));
    }
    tw_post_run_desc run = {
        .params = &rig->params,
        .frame = rig->frame,
        .width = rig->shot.width,
        .height = rig->shot.height,
        .number = rig->take.frame,
        .phase = rig->take.phase,
        .dt = dt,
        .again = again,
        .sample = rig->take.sample,
        .lead_in = rig->take.lead_in,
        .realtime = rig == &engine->loop.rig,
        .paused = !engine->loop.running && rig->shot.source->kind != TW_SOURCE_HOST,
        .changed = rig->take.changed,
        .held = rig->take.held,
        .passes = uses,
        .pass_count = (size_t)engine->pass_count,
    };
    float view[16];
    if (rig->shot.source->ops->camera) {
        tw_camera_view(&rig->draw.previous_camera, view);
        run.view_before_cut = view;
    }
    rig->pass_builds = engine->pass_builds;
    return rig->drawn = tw_post_run(rig->post, &run, error);
}

bool tw_rig_run(tw_engine *engine, tw_rig *rig, tw_error *error) {
    engine->drawing = NULL;
    rig->frame.cut |= rig->take.cut;
    return run_stack(engine, rig, false, rig->take.dt, error);
}

bool tw_rig_rerun(tw_engine *engine, tw_rig *rig, float dt, tw_error *error) {
    return run_stack(engine, rig, true, dt, error);
}

bool tw_rig_render(tw_engine *engine, tw_rig *rig, const tw_take *take, tw_error *error) {
    tw_rig_plan(engine, rig, take);
    tw_draw draw = rig->draw;
#if TW_WITH_SCENES
    tw_scene_params scene = {0};
    tw_settings_store(rig->shot.settings, engine->registry.post_count, engine->registry.builtin_count,
                      &scene);
    draw.scene = &scene;
#endif
    tw_source *source = rig->shot.source;
    bool drawn = source->ops->draw(source, &rig->canvas, &draw, &rig->frame, error);
    engine->drawing = NULL;
    return drawn && tw_rig_run(engine, rig, error);
}
