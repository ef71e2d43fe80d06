// What the add-on uses of Godot: its C interface, its variants and its errors.
#ifndef GD_GODOT_H
#define GD_GODOT_H

#include "engine/platform/compiler.h"
#include "gridwave/gridwave.h"

#include <gdextension_interface.h>

#define GD_FUNCTIONS(X)                                                                            \
    X(ArrayOperatorIndex, array_operator_index)                                                    \
    X(ArrayOperatorIndexConst, array_operator_index_const)                                         \
    X(ArraySetTyped, array_set_typed)                                                              \
    X(ClassdbConstructObject2, classdb_construct_object2)                                          \
    X(ClassdbRegisterExtensionClass5, classdb_register_extension_class5)                           \
    X(ClassdbRegisterExtensionClassIntegerConstant,                                                \
      classdb_register_extension_class_integer_constant)                                           \
    X(ClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method)                \
    X(ClassdbRegisterExtensionClassProperty, classdb_register_extension_class_property)            \
    X(ClassdbRegisterExtensionClassSignal, classdb_register_extension_class_signal)                \
    X(ClassdbRegisterExtensionClassVirtualMethod, classdb_register_extension_class_virtual_method) \
    X(ClassdbUnregisterExtensionClass, classdb_unregister_extension_class)                         \
    X(ClassdbGetMethodBind, classdb_get_method_bind)                                               \
    X(GetGodotVersion2, get_godot_version2)                                                        \
    X(GetVariantFromTypeConstructor, get_variant_from_type_constructor)                            \
    X(GetVariantToTypeConstructor, get_variant_to_type_constructor)                                \
    X(GlobalGetSingleton, global_get_singleton)                                                    \
    X(ObjectCallScriptMethod, object_call_script_method)                                           \
    X(ObjectGetInstanceBinding, object_get_instance_binding)                                       \
    X(ObjectGetInstanceFromId, object_get_instance_from_id)                                        \
    X(ObjectHasScriptMethod, object_has_script_method)                                             \
    X(ObjectMethodBindPtrcall, object_method_bind_ptrcall)                                         \
    X(ObjectSetInstance, object_set_instance)                                                      \
    X(ObjectSetInstanceBinding, object_set_instance_binding)                                       \
    X(PackedFloat32ArrayOperatorIndex, packed_float32_array_operator_index)                        \
    X(PackedFloat32ArrayOperatorIndexConst, packed_float32_array_operator_index_const)             \
    X(PackedFloat64ArrayOperatorIndex, packed_float64_array_operator_index)                        \
    X(PackedInt32ArrayOperatorIndex, packed_int32_array_operator_index)                            \
    X(PackedInt32ArrayOperatorIndexConst, packed_int32_array_operator_index_const)                 \
    X(PackedByteArrayOperatorIndex, packed_byte_array_operator_index)                              \
    X(PackedVector2ArrayOperatorIndex, packed_vector2_array_operator_index)                        \
    X(PackedVector2ArrayOperatorIndexConst, packed_vector2_array_operator_index_const)             \
    X(PrintError, print_error)                                                                     \
    X(PrintWarning, print_warning)                                                                 \
    X(RefSetObject, ref_set_object)                                                                \
    X(RegisterMainLoopCallbacks, register_main_loop_callbacks)                                     \
    X(StringNameNewWithUtf8Chars, string_name_new_with_utf8_chars)                                 \
    X(StringNewWithUtf8Chars, string_new_with_utf8_chars)                                          \
    X(StringToUtf8Chars, string_to_utf8_chars)                                                     \
    X(VariantBooleanize, variant_booleanize)                                                       \
    X(VariantCall, variant_call)                                                                   \
    X(VariantCanConvertStrict, variant_can_convert_strict)                                         \
    X(VariantConstruct, variant_construct)                                                         \
    X(VariantDestroy, variant_destroy)                                                             \
    X(VariantGetKeyed, variant_get_keyed)                                                          \
    X(VariantGetObjectInstanceId, variant_get_object_instance_id)                                  \
    X(VariantGetPtrDestructor, variant_get_ptr_destructor)                                         \
    X(VariantGetType, variant_get_type)                                                            \
    X(VariantNewCopy, variant_new_copy)                                                            \
    X(VariantSetKeyed, variant_set_keyed)

#define GD_TYPE(name) GDEXTENSION_VARIANT_TYPE_##name

typedef struct gd_interface {
#define GD_MEMBER(type, name) GDExtensionInterface##type name;
    GD_FUNCTIONS(GD_MEMBER)
#undef GD_MEMBER
    void (*load_help)(const char *xml); // Null outside the editor.
    GDExtensionClassLibraryPtr library;
    // By type: a variant from a value, a value from a variant, and a variant's value in place.
    GDExtensionVariantFromTypeConstructorFunc wrap[GD_TYPE(VARIANT_MAX)];
    GDExtensionTypeFromVariantConstructorFunc unwrap[GD_TYPE(VARIANT_MAX)];
    GDExtensionVariantGetInternalPtrFunc inside[GD_TYPE(VARIANT_MAX)];
} gd_interface;

extern gd_interface godot;

// False if this Godot is too old to have every function.
bool gd_connect(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library);
bool gd_godot_is_before(uint32_t major, uint32_t minor);

// The names that are used in every query are made once.
void gd_make_names(void);
void gd_free_names(void);

// Godot's own layouts, in its usual single precision. A Vector2i is a gw_point, and a Rect2i is a
// gw_rect. A variant of all zeros is null.
typedef gw_vector gd_vector;
typedef struct gd_text { // A String or a StringName.
    void *opaque;
} gd_text;
typedef struct gd_variant {
    uint64_t opaque[3];
} gd_variant;

extern gd_text gd_compute_cost_name, gd_estimate_cost_name;

gd_text gd_name(const char *text);
gd_text gd_string(const char *text);
void gd_free_name(gd_text *name);
void gd_free_string(gd_text *string);

// Whoever gets a variant from one of these must free it, unless it holds only numbers.
gd_variant gd_wrap(GDExtensionVariantType type, const void *value);
gd_variant gd_wrap_text(const char *text);
gd_variant gd_empty(GDExtensionVariantType type);
gd_variant gd_copy(const gd_variant *variant);
gd_variant gd_singleton(const char *name);
gd_variant gd_call(const gd_variant *self, const char *method, const gd_variant *arguments,
                   int count);
void gd_free(gd_variant *variant);

// Calls a method with no arguments that returns a value of that type, which holds only numbers.
void gd_ask(const gd_variant *self, const char *method, GDExtensionVariantType type, void *answer);

// Whether a method that takes one string gives true.
bool gd_holds(const gd_variant *self, const char *method, const char *argument);

// False unless the variant is of that type, or one that Godot converts to it unasked.
bool gd_unwrap(const gd_variant *variant, GDExtensionVariantType type, void *value);
void gd_read_text(const gd_variant *string, char *text, size_t capacity);
void gd_set_key(gd_variant *dictionary, const char *key, gd_variant value); // Takes the value.

// Null if the variant holds no object, or one that has been freed.
GDExtensionObjectPtr gd_object(const gd_variant *variant);

size_t gd_size(const gd_variant *container);
const gd_variant *gd_element(const gd_variant *array, size_t index);

// The items of a packed array of 32-bit integers, 32-bit floats or vectors. Null if it has none.
const void *gd_packed_items(const gd_variant *array, size_t *count);

// Makes a packed array of that type, or else an Array of it. Returns the first element, or null if
// there is none. In an Array each element is a variant.
void *gd_make_array(GDExtensionVariantType type, size_t count, gd_variant *array);

// Values of Godot's Error.
enum { GD_OK = 0, GD_INVALID_DATA = 30, GD_INVALID_PARAMETER = 31 };

// These report in Godot's debugger and log. GD_FAIL is false, for the caller to return.
#define GD_FAIL(...) (gd_report(true, __func__, __LINE__, __VA_ARGS__), false)
#define GD_ERROR(...) gd_report(true, __func__, __LINE__, __VA_ARGS__)
#define GD_WARN(...) gd_report(false, __func__, __LINE__, __VA_ARGS__)
void gd_report(bool is_error, const char *function, int line, const char *format, ...)
    GWI_PRINTF(4, 5);

// Whether a call to the library worked. If not, it reports the library's message.
bool gd_worked(gw_status status);

// Zeroed memory, for free(). Null, after an error, if there is none.
void *gd_allocate(size_t count, size_t size);

#endif
