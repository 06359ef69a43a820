#include "engine/permute.h"

static double product(const cJSON *lists) {
    double count = 1;
    for (const cJSON *list = lists->child; list; list = list->next)
        count *= cJSON_GetArraySize(list);
    return count;
}

static bool check(const tw_engine *engine, const cJSON *lists, int limit, tw_error *error) {
    if (!cJSON_IsObject(lists) || !lists->child)
        return tw_fail(error, TW_ERROR_INVALID,
                       "give lists of values, such as {\"exposure.ev\": [-1, 0, 1]}");
    for (const cJSON *list = lists->child; list; list = list->next) {
        if (tw_param_find(engine, list->string, error) < 0) return false;
        if (!cJSON_IsArray(list) || !list->child)
            return tw_fail(error, TW_ERROR_INVALID, "%s needs a list of at least one value", list->string);
    }
    return product(lists) <= limit ||
           tw_fail(error, TW_ERROR_LIMIT, "%.0f combinations are past the limit of %d", product(lists),
                   limit);
}

int tw_permutation_count(const tw_engine *engine, const cJSON *lists, int limit, tw_error *error) {
    return check(engine, lists, limit, error) ? (int)product(lists) : -1;
}

cJSON *tw_permutation_values(const cJSON *lists, int index) {
    cJSON *values = cJSON_CreateObject();
    int stride = (int)product(lists);
    for (const cJSON *list = lists->child; list; list = list->next) {
        int size = cJSON_GetArraySize(list);
        stride /= size;
        cJSON_AddItemToObject(values, list->string,
                              cJSON_Duplicate(cJSON_GetArrayItem(list, index / stride % size), true));
    }
    return values;
}
