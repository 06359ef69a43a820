#include "image/jpeg.h"

#include <jerror.h>

static void jump(j_common_ptr jpeg) {
    longjmp(((tw_jpeg_trap *)jpeg->err)->failed, 1);
}

static void on_message(j_common_ptr jpeg, int level) {
    int code = jpeg->err->msg_code;
    bool harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
                    code == JWRN_NOT_SEQUENTIAL; /* cameras and scanners write all of these */
    if (level < 0 && !harmless) jump(jpeg);
}

struct jpeg_error_mgr *tw_jpeg_trap_init(tw_jpeg_trap *trap) {
    jpeg_std_error(&trap->manager);
    trap->manager.error_exit = jump;
    trap->manager.emit_message = on_message;
    return &trap->manager;
}
