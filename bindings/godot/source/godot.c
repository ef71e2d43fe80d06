#include "godot.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_ARGUMENTS = 3, MESSAGE_SIZE = 512 };

gd_interface godot;

gd_text gd_compute_cost_name, gd_estimate_cost_name;
static gd_text size_name, resize_name, no_name;

typedef void any_function(void);

static any_function *look_up(GDExtensionInterfaceGetProcAddress find, const char *name) {
    return find(name);
}

bool gd_connect(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library) {
    int missing = 0;
#define GD_FIND(type, name)                                                                        \
    missing += !(godot.name = (GDExtensionInterface##type)look_up(find, #name));
    GD_FUNCTIONS(GD_FIND)
#undef GD_FIND
    // The header's name for this function's type has changed between releases.
    typedef GDExtensionVariantGetInternalPtrFunc getter_finder(GDExtensionVariantType type);
    getter_finder *getter = (getter_finder *)look_up(find, "variant_get_ptr_internal_getter");
    if (missing || !getter)
        return false;
    godot.library = library;
    godot.load_help = (void (*)(const char *))look_up(find, "editor_help_load_xml_from_utf8_chars");
    for (int type = GD_TYPE(BOOL); type < GD_TYPE(VARIANT_MAX); type++) {
        godot.wrap[type] = godot.get_variant_from_type_constructor((GDExtensionVariantType)type);
        godot.unwrap[type] = godot.get_variant_to_type_constructor((GDExtensionVariantType)type);
        godot.inside[type] = getter((GDExtensionVariantType)type);
    }
    return true;
}

bool gd_godot_is_before(uint32_t major, uint32_t minor) {
    GDExtensionGodotVersion2 running;
    godot.get_godot_version2(&running);
    return running.major < major || (running.major == major && running.minor < minor);
}

void gd_make_names(void) {
    gd_compute_cost_name = gd_name("_compute_cost");
    gd_estimate_cost_name = gd_name("_estimate_cost");
    size_name = gd_name("size");
    resize_name = gd_name("resize");
}

void gd_free_names(void) {
    gd_free_name(&gd_compute_cost_name);
    gd_free_name(&gd_estimate_cost_name);
    gd_free_name(&size_name);
    gd_free_name(&resize_name);
}

// ---- Text

gd_text gd_name(const char *text) {
    gd_text name;
    godot.string_name_new_with_utf8_chars(&name, text ? text : "");
    return name;
}

gd_text gd_string(const char *text) {
    gd_text string;
    godot.string_new_with_utf8_chars(&string, text ? text : "");
    return string;
}

void gd_free_name(gd_text *name) {
    godot.variant_get_ptr_destructor(GD_TYPE(STRING_NAME))(name);
}

void gd_free_string(gd_text *string) {
    godot.variant_get_ptr_destructor(GD_TYPE(STRING))(string);
}

void gd_read_text(const gd_variant *string, char *text, size_t capacity) {
    const GDExtensionInt most = (GDExtensionInt)capacity - 1;
    const GDExtensionInt length =
        godot.string_to_utf8_chars(godot.inside[GD_TYPE(STRING)]((void *)string), text, most);
    text[length < most ? length : most] = '\0';
}

// ---- Variants

gd_variant gd_wrap(GDExtensionVariantType type, const void *value) {
    gd_variant variant;
    godot.wrap[type](&variant, (void *)value);
    return variant;
}

gd_variant gd_wrap_text(const char *text) {
    gd_text string = gd_string(text);
    const gd_variant variant = gd_wrap(GD_TYPE(STRING), &string);
    gd_free_string(&string);
    return variant;
}

gd_variant gd_empty(GDExtensionVariantType type) {
    gd_variant variant;
    godot.variant_construct(type, &variant, NULL, 0, &(GDExtensionCallError){0});
    return variant;
}

gd_variant gd_copy(const gd_variant *variant) {
    gd_variant copy;
    godot.variant_new_copy(&copy, variant);
    return copy;
}

void gd_free(gd_variant *variant) {
    godot.variant_destroy(variant);
    *variant = (gd_variant){0};
}

bool gd_unwrap(const gd_variant *variant, GDExtensionVariantType type, void *value) {
    const GDExtensionVariantType given = godot.variant_get_type(variant);
    if (given == type) {
        godot.unwrap[type](value, (void *)variant);
        return true;
    }
    if (!godot.variant_can_convert_strict(given, type))
        return false;
    gd_variant converted;
    GDExtensionCallError error = {0};
    godot.variant_construct(type, &converted, &(GDExtensionConstVariantPtr){variant}, 1, &error);
    if (error.error == GDEXTENSION_CALL_OK)
        godot.unwrap[type](value, &converted);
    gd_free(&converted);
    return error.error == GDEXTENSION_CALL_OK;
}

void gd_set_key(gd_variant *dictionary, const char *key, gd_variant value) {
    gd_variant name = gd_wrap_text(key);
    godot.variant_set_keyed(dictionary, &name, &value, &(GDExtensionBool){0});
    gd_free(&name);
    gd_free(&value);
}

// ---- Objects and calls

GDExtensionObjectPtr gd_object(const gd_variant *variant) {
    return godot.object_get_instance_from_id(godot.variant_get_object_instance_id(variant));
}

gd_variant gd_singleton(const char *name) {
    gd_text key = gd_name(name);
    GDExtensionObjectPtr object = godot.global_get_singleton(&key);
    gd_free_name(&key);
    return gd_wrap(GD_TYPE(OBJECT), (const void *)&object);
}

static gd_variant call(const gd_variant *self, const gd_text *method, const gd_variant *arguments,
                       int count) {
    GDExtensionConstVariantPtr pointers[MOST_ARGUMENTS] = {0};
    for (int i = 0; i < count; i++)
        pointers[i] = &arguments[i];
    gd_variant result;
    godot.variant_call((void *)self, method, pointers, count, &result, &(GDExtensionCallError){0});
    return result;
}

gd_variant gd_call(const gd_variant *self, const char *method, const gd_variant *arguments,
                   int count) {
    gd_text name = gd_name(method);
    const gd_variant result = call(self, &name, arguments, count);
    gd_free_name(&name);
    return result;
}

void gd_ask(const gd_variant *self, const char *method, GDExtensionVariantType type, void *answer) {
    gd_variant result = gd_call(self, method, NULL, 0);
    gd_unwrap(&result, type, answer);
    gd_free(&result);
}

bool gd_holds(const gd_variant *self, const char *method, const char *argument) {
    gd_variant text = gd_wrap_text(argument);
    const gd_variant answer = gd_call(self, method, &text, 1);
    gd_free(&text);
    return godot.variant_booleanize(&answer);
}

// ---- Arrays

size_t gd_size(const gd_variant *container) {
    const gd_variant size = call(container, &size_name, NULL, 0);
    int64_t count = 0;
    gd_unwrap(&size, GD_TYPE(INT), &count);
    return (size_t)count;
}

const gd_variant *gd_element(const gd_variant *array, size_t index) {
    return godot.array_operator_index_const(godot.inside[GD_TYPE(ARRAY)]((void *)array),
                                            (GDExtensionInt)index);
}

const void *gd_packed_items(const gd_variant *array, size_t *count) {
    const GDExtensionVariantType type = godot.variant_get_type(array);
    *count = gd_size(array);
    if (!*count)
        return NULL;
    const void *inside = godot.inside[type]((void *)array);
    switch (type) {
    case GD_TYPE(PACKED_INT32_ARRAY):
        return godot.packed_int32_array_operator_index_const(inside, 0);
    case GD_TYPE(PACKED_FLOAT32_ARRAY):
        return godot.packed_float32_array_operator_index_const(inside, 0);
    default:
        return godot.packed_vector2_array_operator_index_const(inside, 0);
    }
}

void *gd_make_array(GDExtensionVariantType type, size_t count, gd_variant *array) {
    const GDExtensionVariantType whole = type >= GD_TYPE(PACKED_BYTE_ARRAY) ? type : GD_TYPE(ARRAY);
    *array = gd_empty(whole);
    void *inside = godot.inside[whole](array);
    if (whole != type)
        godot.array_set_typed(inside, type, &no_name, &(gd_variant){0});
    if (!count)
        return NULL;
    const gd_variant size = gd_wrap(GD_TYPE(INT), &(int64_t){(int64_t)count});
    call(array, &resize_name, &size, 1);
    switch (type) {
    case GD_TYPE(PACKED_BYTE_ARRAY):
        return godot.packed_byte_array_operator_index(inside, 0);
    case GD_TYPE(PACKED_INT32_ARRAY):
        return godot.packed_int32_array_operator_index(inside, 0);
    case GD_TYPE(PACKED_FLOAT32_ARRAY):
        return godot.packed_float32_array_operator_index(inside, 0);
    case GD_TYPE(PACKED_FLOAT64_ARRAY):
        return godot.packed_float64_array_operator_index(inside, 0);
    case GD_TYPE(PACKED_VECTOR2_ARRAY):
        return godot.packed_vector2_array_operator_index(inside, 0);
    default:
        return godot.array_operator_index(inside, 0);
    }
}

// ---- Errors

void gd_report(bool is_error, const char *function, int line, const char *format, ...) {
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    (is_error ? godot.print_error : godot.print_warning)(message, function, "Gridwave", line, true);
}

bool gd_worked(gw_status status) {
    return status == GW_OK || GD_FAIL("Gridwave: %s.", gw_error_message());
}

void *gd_allocate(size_t count, size_t size) {
    void *block = calloc(count ? count : 1, size);
    if (!block)
        GD_ERROR("Gridwave is out of memory.");
    return block;
}
