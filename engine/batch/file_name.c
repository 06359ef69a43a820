#include "engine/batch/file_name.h"

#include <inttypes.h>
#include <string.h>

#include "image/file.h"
#include "image/hash.h"
#include "image/number.h"

enum { MAX_STEM = 160 };

static bool is_letter(unsigned char c) {
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static void append(tw_file_name *name, const char *text) {
    const unsigned char *c = (const unsigned char *)text + strspn(text, " "),
                        *end = c + strlen((const char *)c);
    while (end > c && end[-1] == ' ')
        end--;
    name->hash = tw_hash(c, end - c, name->hash);
    for (; c < end && name->length <= MAX_STEM; c++) {
        bool may_lead = is_letter(*c) || (*c >= '0' && *c <= '9') || *c == '_' || *c >= 0x80;
        name->stem[name->length] = (char)(may_lead ? *c : name->length == 0 ? '_' : *c == '.' ? '.' : '-');
        name->length++;
    }
}

void tw_file_name_add(tw_file_name *name, const char *separator, const char *text) {
    append(name, separator);
    append(name, text);
}

static void add_plain(tw_file_name *name, const cJSON *value) {
    char number[TW_FLOAT_TEXT];
    const char *text = cJSON_GetStringValue(value);
    if (text)
        tw_file_name_add(name, "_", *text ? tw_path_name(text) : "none");
    else if (cJSON_IsNumber(value))
        tw_file_name_add(name, "_", tw_float_text((float)value->valuedouble, number));
    else
        tw_file_name_add(name, "_", cJSON_IsTrue(value) ? "true" : "false");
}

/* How many earlier paths in the list lead to another file of the same name. */
static int count_namesakes(const cJSON *list, const cJSON *path) {
    int count = 0;
    for (const cJSON *other = list->child; other != path; other = other->next)
        count += cJSON_IsString(other) && strcmp(other->valuestring, path->valuestring) != 0 &&
                 strcmp(tw_path_name(other->valuestring), tw_path_name(path->valuestring)) == 0;
    return count;
}

void tw_file_name_add_value(tw_file_name *name, const cJSON *list, const cJSON *value) {
    tw_file_name_add(name, "__", list->string);
    if (!cJSON_IsArray(value)) add_plain(name, value);
    for (const cJSON *part = value->child; part; part = part->next)
        add_plain(name, part);
    int namesakes = cJSON_IsString(value) ? count_namesakes(list, value) : 0;
    if (namesakes) add_plain(name, &(cJSON){.type = cJSON_Number, .valuedouble = namesakes + 1});
}

void tw_file_name_finish(const tw_file_name *name, int number, const char *extension,
                         char file[TW_PICTURE_NAME]) {
    size_t length = name->length > MAX_STEM ? MAX_STEM : name->length;
    while ((name->stem[length] & 0xc0) == 0x80) /* not in the middle of a character */
        length--;
    char *at = mempcpy(file, name->stem, length);
    if (name->length > MAX_STEM) at += sprintf(at, "-%016" PRIx64, name->hash);
    if (number >= 0) at += sprintf(at, ".%04d", number);
    sprintf(at, ".%s", extension);
}

uint64_t tw_file_name_key(const char *file) {
    char folded[NAME_MAX];
    size_t length = strnlen(file, sizeof folded);
    for (size_t i = 0; i < length; i++)
        folded[i] = (char)(is_letter(file[i]) ? file[i] | 0x20 : file[i]);
    return tw_hash(folded, length, 0);
}
