#include "classes.h"

#include <stdio.h>
#include <stdlib.h>

// Godot's PropertyHint and PropertyUsageFlags, and the hash of Object.notification's signature.
enum { HINT_ENUM = 2, HINT_RESOURCE = 17, HINT_ARRAY = 31 };
enum { USAGE_DEFAULT = 6, USAGE_ENUM = 1 << 16, USAGE_VARIANT = 1 << 17 };
static const GDExtensionInt NOTIFICATION_HASH = 4023243586;

static const struct {
    const char *name;
    GDExtensionVariantType type;
    size_t size; // Of a plain value.
    const char *element_name;
    GDExtensionVariantType element;
} KINDS[] = {
    [GD_NOTHING] = {"void"},
    [GD_BOOL] = {"bool", GD_TYPE(BOOL), sizeof(bool)},
    [GD_INT] = {"int", GD_TYPE(INT), sizeof(int64_t)},
    [GD_FLOAT] = {"float", GD_TYPE(FLOAT), sizeof(double)},
    [GD_ID] = {"Vector2i", GD_TYPE(VECTOR2I), sizeof(gw_point)},
    [GD_VECTOR] = {"Vector2", GD_TYPE(VECTOR2), sizeof(gd_vector)},
    [GD_RECT] = {"Rect2i", GD_TYPE(RECT2I), sizeof(gw_rect)},
    [GD_ANY] = {"Variant"},
    [GD_OBJECT] = {"Object", GD_TYPE(OBJECT)},
    [GD_STRING] = {"String", GD_TYPE(STRING)},
    [GD_DICTIONARY] = {"Dictionary", GD_TYPE(DICTIONARY)},
    [GD_ARRAY] = {"Array", GD_TYPE(ARRAY)},
    [GD_IDS] = {"Vector2i[]", GD_TYPE(ARRAY), 0, "Vector2i", GD_TYPE(VECTOR2I)},
    [GD_DICTIONARIES] = {"Dictionary[]", GD_TYPE(ARRAY), 0, "Dictionary", GD_TYPE(DICTIONARY)},
    [GD_BYTES] = {"PackedByteArray", GD_TYPE(PACKED_BYTE_ARRAY)},
    [GD_INTS] = {"PackedInt32Array", GD_TYPE(PACKED_INT32_ARRAY)},
    [GD_SINGLES] = {"PackedFloat32Array", GD_TYPE(PACKED_FLOAT32_ARRAY)},
    [GD_FLOATS] = {"PackedFloat64Array", GD_TYPE(PACKED_FLOAT64_ARRAY)},
    [GD_VECTORS] = {"PackedVector2Array", GD_TYPE(PACKED_VECTOR2_ARRAY)},
};

// A method as Godot hands it back. A property's getter and setter have no function.
typedef struct binding {
    gd_method method;
    int count;
    const gd_property *property;
    struct binding *next;
} binding;

// Making a name takes longer than making an object, so each class keeps its two.
typedef struct registration {
    const gd_class *class;
    gd_text name, parent;
} registration;

static registration registered[GD_MOST_CLASSES];
static size_t registered_count;
static binding *bindings;
static GDExtensionMethodBindPtr notification;

// ---- Values

static bool is_variant(gd_kind kind) {
    return kind >= GD_ANY;
}

static void free_value(gd_kind kind, gd_value *value) {
    if (is_variant(kind))
        gd_free(&value->variant);
}

// Gives an array or a string that is still null its empty value.
static void fill_in(gd_kind kind, gd_value *value) {
    if (kind <= GD_OBJECT || godot.variant_get_type(&value->variant) != GD_TYPE(NIL))
        return;
    if (KINDS[kind].element_name)
        gd_make_array(KINDS[kind].element, 0, &value->variant);
    else
        value->variant = gd_empty(KINDS[kind].type);
}

static gd_value fallback_of(const gd_parameter *parameter) {
    gd_value value = {0};
    value.flag = parameter->fallback == GD_TRUE;
    fill_in(parameter->type.kind, &value);
    return value;
}

static gd_variant to_variant(gd_kind kind, gd_value value) {
    return KINDS[kind].size ? gd_wrap(KINDS[kind].type, &value) : value.variant;
}

static bool from_variant(gd_kind kind, const gd_variant *variant, gd_value *value) {
    const GDExtensionVariantType type = KINDS[kind].type, given = godot.variant_get_type(variant);
    if (!is_variant(kind))
        return gd_unwrap(variant, type, value);
    if (kind == GD_ANY || given == type || (kind == GD_OBJECT && given == GD_TYPE(NIL))) {
        value->variant = gd_copy(variant);
        return true;
    }
    gd_value bare;
    if (kind == GD_OBJECT || !gd_unwrap(variant, type, &bare))
        return false;
    value->variant = gd_wrap(type, &bare);
    godot.variant_get_ptr_destructor(type)(&bare);
    return true;
}

// ---- Calls

static int64_t count_choices(const char *choices) {
    int64_t count = 1;
    for (; *choices; choices++)
        count += *choices == ',';
    return count;
}

static void set_property(const gd_property *property, void *self, const gd_value *value) {
    gd_value *field = (gd_value *)((char *)self + property->offset);
    const gd_kind kind = property->type.kind;
    if (property->choices &&
        (value->integer < 0 || value->integer >= count_choices(property->choices))) {
        GD_ERROR("%lld is not a value of %s.", (long long)value->integer, property->name);
        return;
    }
    if (!is_variant(kind) && memcmp(field, value, KINDS[kind].size) == 0)
        return;
    if (property->accept && !property->accept(self, value))
        return;
    free_value(kind, field);
    *field = is_variant(kind) ? (gd_value){gd_copy(&value->variant)} : *value;
}

// Frees the arguments.
static gd_value run(const binding *bound, void *self, gd_value *arguments) {
    const gd_kind kind = bound->method.result.kind;
    gd_value result = {0};
    if (!bound->property) {
        bound->method.run(self, arguments, &result);
    } else if (bound->count) {
        set_property(bound->property, self, arguments);
    } else {
        result = *(gd_value *)((char *)self + bound->property->offset);
        if (is_variant(kind))
            result.variant = gd_copy(&result.variant);
    }
    for (int i = 0; i < bound->count; i++)
        free_value(bound->method.parameters[i].type.kind, &arguments[i]);
    fill_in(kind, &result);
    return result;
}

static GDExtensionCallError unpack(const binding *bound, const GDExtensionConstVariantPtr *given,
                                   GDExtensionInt count, gd_value *arguments) {
    const gd_parameter *parameters = bound->method.parameters;
    int required = 0;
    while (required < bound->count && parameters[required].fallback == GD_REQUIRED)
        required++;
    if (count > bound->count)
        return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS, 0, bound->count};
    if (count < required)
        return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS, 0, required};
    for (int i = 0; i < bound->count; i++) {
        const gd_kind kind = parameters[i].type.kind;
        if (i >= count)
            arguments[i] = fallback_of(&parameters[i]);
        else if (!from_variant(kind, given[i], &arguments[i]))
            return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, i,
                                          (int32_t)KINDS[kind].type};
    }
    return (GDExtensionCallError){GDEXTENSION_CALL_OK};
}

static void call_with_variants(void *userdata, GDExtensionClassInstancePtr self,
                               const GDExtensionConstVariantPtr *given, GDExtensionInt count,
                               GDExtensionVariantPtr result, GDExtensionCallError *error) {
    const binding *bound = userdata;
    gd_value arguments[GD_MOST_PARAMETERS] = {0};
    *error = unpack(bound, given, count, arguments);
    if (error->error == GDEXTENSION_CALL_OK)
        *(gd_variant *)result = to_variant(bound->method.result.kind, run(bound, self, arguments));
    else
        for (int i = 0; i < bound->count; i++)
            free_value(bound->method.parameters[i].type.kind, &arguments[i]);
}

static void call_with_values(void *userdata, GDExtensionClassInstancePtr self,
                             const GDExtensionConstTypePtr *given, GDExtensionTypePtr result) {
    const binding *bound = userdata;
    gd_value arguments[GD_MOST_PARAMETERS] = {0};
    for (int i = 0; i < bound->count; i++) {
        const gd_kind kind = bound->method.parameters[i].type.kind;
        if (!is_variant(kind))
            memcpy(&arguments[i], given[i], KINDS[kind].size);
        else if (given[i]) // A null object may come as no pointer at all.
            arguments[i].variant =
                kind == GD_ANY ? gd_copy(given[i]) : gd_wrap(KINDS[kind].type, given[i]);
    }
    const gd_kind kind = bound->method.result.kind;
    gd_value value = run(bound, self, arguments);
    if (kind == GD_OBJECT) {
        godot.ref_set_object(result, gd_object(&value.variant));
    } else if (is_variant(kind)) {
        godot.variant_get_ptr_destructor(KINDS[kind].type)(result);
        godot.unwrap[KINDS[kind].type](result, &value.variant);
    } else if (kind != GD_NOTHING) {
        memcpy(result, &value, KINDS[kind].size);
    }
    free_value(kind, &value);
}

// ---- Instances

static gd_instance *construct(const gd_class *class, bool announce) {
    static const GDExtensionInstanceBindingCallbacks no_callbacks = {0};
    gd_instance *self = gd_allocate(1, class->size);
    if (!self)
        return NULL;
    const registration *names = registered;
    while (names->class != class)
        names++;
    self->object = godot.classdb_construct_object2(&names->parent);
    godot.object_set_instance(self->object, &names->name, self);
    godot.object_set_instance_binding(self->object, (void *)class, self, &no_callbacks);
    for (const gd_property *property = class->properties; property && property->name; property++)
        fill_in(property->type.kind, (gd_value *)((char *)self + property->offset));
    if (class->begin)
        class->begin(self);
    const GDExtensionConstTypePtr post_initialise[] = {&(int64_t){0}, &(bool){false}};
    if (announce)
        godot.object_method_bind_ptrcall(notification, self->object, post_initialise, NULL);
    return self;
}

static GDExtensionObjectPtr create_instance(void *class, GDExtensionBool announce) {
    const gd_instance *self = construct(class, announce);
    return self ? self->object : NULL;
}

static void free_instance(void *userdata, GDExtensionClassInstancePtr self) {
    const gd_class *class = userdata;
    if (class->end)
        class->end(self);
    for (const gd_property *property = class->properties; property && property->name; property++)
        free_value(property->type.kind, (gd_value *)((char *)self + property->offset));
    free(self);
}

void *gd_instantiate(const gd_class *class, gd_variant *object) {
    gd_instance *self = construct(class, true);
    if (self)
        *object = gd_wrap(GD_TYPE(OBJECT), (const void *)&self->object);
    return self;
}

void *gd_instance_of(const gd_class *class, const gd_variant *object) {
    GDExtensionObjectPtr held = gd_object(object);
    return held ? godot.object_get_instance_binding(held, (void *)class, NULL) : NULL;
}

// ---- Registration

const char *gd_type_name(gd_type type) {
    return type.kind == GD_OBJECT ? type.name : KINDS[type.kind].name;
}

void gd_name_accessors(const gd_property *property, char get[GD_NAME_SIZE],
                       char set[GD_NAME_SIZE]) {
    (void)snprintf(get, GD_NAME_SIZE, "%s_%s", property->type.kind == GD_BOOL ? "is" : "get",
                   property->name);
    set[0] = '\0';
    if (!property->read_only)
        (void)snprintf(set, GD_NAME_SIZE, "set_%s", property->name);
}

typedef struct description {
    gd_text name, class_name, hint;
} description;

static GDExtensionPropertyInfo describe(const char *name, gd_type type, const char *choices,
                                        description *texts) {
    uint32_t hint = 0, usage = USAGE_DEFAULT;
    const char *detail = NULL;
    if (choices)
        hint = HINT_ENUM, detail = choices;
    else if (KINDS[type.kind].element_name)
        hint = HINT_ARRAY, detail = KINDS[type.kind].element_name;
    else if (type.kind == GD_OBJECT)
        hint = HINT_RESOURCE, detail = type.name;
    if (type.kind == GD_ANY)
        usage |= USAGE_VARIANT;
    if (type.kind == GD_INT && type.name)
        usage |= USAGE_ENUM;
    *texts = (description){gd_name(name), gd_name(type.name), gd_string(detail)};
    return (GDExtensionPropertyInfo){KINDS[type.kind].type, &texts->name, &texts->class_name, hint,
                                     &texts->hint,          usage};
}

static void forget(description *texts) {
    gd_free_name(&texts->name);
    gd_free_name(&texts->class_name);
    gd_free_string(&texts->hint);
}

static void add_method(const gd_text *class, gd_method method, const gd_property *property) {
    binding *bound = gd_allocate(1, sizeof *bound);
    if (!bound)
        return;
    *bound = (binding){method, 0, property, bindings};
    bindings = bound;

    description texts[GD_MOST_PARAMETERS + 1];
    GDExtensionPropertyInfo parameters[GD_MOST_PARAMETERS];
    GDExtensionClassMethodArgumentMetadata metadata[GD_MOST_PARAMETERS] = {0};
    gd_variant fallbacks[GD_MOST_PARAMETERS];
    GDExtensionVariantPtr fallback_pointers[GD_MOST_PARAMETERS];
    uint32_t count = 0, optional = 0;
    for (; count < GD_MOST_PARAMETERS && method.parameters[count].name; count++) {
        const gd_parameter *parameter = &method.parameters[count];
        parameters[count] = describe(parameter->name, parameter->type, NULL, &texts[count]);
        if (parameter->fallback == GD_REQUIRED)
            continue;
        fallbacks[optional] = to_variant(parameter->type.kind, fallback_of(parameter));
        fallback_pointers[optional] = &fallbacks[optional];
        optional++;
    }
    bound->count = (int)count;
    gd_text name = gd_name(method.name);
    GDExtensionPropertyInfo result = describe("", method.result, NULL, &texts[count]);
    const GDExtensionClassMethodInfo info = {.name = &name,
                                             .method_userdata = bound,
                                             .call_func = call_with_variants,
                                             .ptrcall_func = call_with_values,
                                             .method_flags = GDEXTENSION_METHOD_FLAGS_DEFAULT,
                                             .has_return_value = method.result.kind != GD_NOTHING,
                                             .return_value_info = &result,
                                             .argument_count = count,
                                             .arguments_info = parameters,
                                             .arguments_metadata = metadata,
                                             .default_argument_count = optional,
                                             .default_arguments = fallback_pointers};
    const GDExtensionClassVirtualMethodInfo virtual_info = {
        .name = &name,
        .method_flags = GDEXTENSION_METHOD_FLAG_VIRTUAL | GDEXTENSION_METHOD_FLAG_CONST,
        .return_value = result,
        .argument_count = count,
        .arguments = parameters,
        .arguments_metadata = metadata};
    if (method.run || property)
        godot.classdb_register_extension_class_method(godot.library, class, &info);
    else
        godot.classdb_register_extension_class_virtual_method(godot.library, class, &virtual_info);
    gd_free_name(&name);
    for (uint32_t i = 0; i <= count; i++)
        forget(&texts[i]);
    for (uint32_t i = 0; i < optional; i++)
        gd_free(&fallbacks[i]);
}

static void add_property(const gd_text *class, const gd_property *property) {
    char get[GD_NAME_SIZE], set[GD_NAME_SIZE];
    gd_name_accessors(property, get, set);
    const gd_method getter = {get, .result = property->type},
                    setter = {set, .parameters = {{property->name, property->type}}};
    if (property->offset)
        add_method(class, getter, property);
    if (property->offset && !property->read_only)
        add_method(class, setter, property);
    description texts;
    const GDExtensionPropertyInfo info =
        describe(property->name, property->type, property->choices, &texts);
    gd_text get_name = gd_name(get), set_name = gd_name(set);
    godot.classdb_register_extension_class_property(godot.library, class, &info, &set_name,
                                                    &get_name);
    gd_free_name(&get_name);
    gd_free_name(&set_name);
    forget(&texts);
}

static void add_constant(const gd_text *class, const gd_constant *constant) {
    gd_text enumeration = gd_name(constant->enumeration), name = gd_name(constant->name);
    godot.classdb_register_extension_class_integer_constant(godot.library, class, &enumeration,
                                                            &name, constant->value, false);
    gd_free_name(&enumeration);
    gd_free_name(&name);
}

static void add_signal(const gd_text *class, const char *signal, const gd_parameter *parameter) {
    description texts;
    const GDExtensionPropertyInfo info = describe(parameter->name, parameter->type, NULL, &texts);
    gd_text name = gd_name(signal);
    godot.classdb_register_extension_class_signal(godot.library, class, &name, &info, 1);
    gd_free_name(&name);
    forget(&texts);
}

void gd_register_class(const gd_class *class) {
    gd_text name = gd_name(class->name), parent = gd_name(class->parent);
    registered[registered_count++] = (registration){class, name, parent};
    gd_text object = gd_name("Object"), method_name = gd_name("notification");
    notification = godot.classdb_get_method_bind(&object, &method_name, NOTIFICATION_HASH);
    const GDExtensionClassCreationInfo5 info = {.is_abstract = class->is_result,
                                                .is_exposed = true,
                                                .create_instance_func =
                                                    class->is_result ? NULL : create_instance,
                                                .free_instance_func = free_instance,
                                                .class_userdata = (void *)class};
    godot.classdb_register_extension_class5(godot.library, &name, &parent, &info);

    for (const gd_constant *constant = class->constants; constant && constant->name; constant++)
        add_constant(&name, constant);
    for (const gd_method *const *list = class->methods; *list; list++)
        for (const gd_method *method = *list; method->name; method++)
            add_method(&name, *method, NULL);
    for (const gd_property *property = class->properties; property && property->name; property++)
        add_property(&name, property);
    if (class->signal)
        add_signal(&name, class->signal, &class->signal_parameter);
    gd_free_name(&object);
    gd_free_name(&method_name);
}

void gd_unregister_classes(void) {
    while (registered_count) {
        registration *names = &registered[--registered_count];
        godot.classdb_unregister_extension_class(godot.library, &names->name);
        gd_free_name(&names->name);
        gd_free_name(&names->parent);
    }
    while (bindings) {
        binding *next = bindings->next;
        free(bindings);
        bindings = next;
    }
}
