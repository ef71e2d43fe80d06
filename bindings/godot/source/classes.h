// Classes as tables. One pair of entry points serves every method: it checks and unpacks the
// arguments, whether Godot passes them as variants or, from typed code, as bare values.
#ifndef GD_CLASSES_H
#define GD_CLASSES_H

#include "godot.h"

enum { GD_MOST_PARAMETERS = 4, GD_MOST_CLASSES = 8, GD_NAME_SIZE = 64 };

typedef enum gd_kind {
    GD_NOTHING,
    // These are held as plain values.
    GD_BOOL,
    GD_INT,
    GD_FLOAT,
    GD_ID,
    GD_VECTOR,
    GD_RECT,
    // These are held as variants.
    GD_ANY,
    GD_OBJECT,
    GD_STRING,
    GD_DICTIONARY,
    GD_ARRAY,
    GD_IDS,
    GD_DICTIONARIES,
    GD_BYTES,
    GD_INTS,
    GD_SINGLES,
    GD_FLOATS,
    GD_VECTORS
} gd_kind;

typedef union gd_value {
    gd_variant variant;
    bool flag;
    int64_t integer;
    double number;
    gw_point id;
    gd_vector vector;
    gw_rect rect;
} gd_value;

typedef struct gd_type {
    gd_kind kind;
    const char *name; // The class of an object, or the enumeration of an integer.
} gd_type;

// What a parameter is when the caller leaves it out. An empty object is null.
typedef enum gd_fallback { GD_REQUIRED, GD_EMPTY, GD_TRUE } gd_fallback;

typedef struct gd_parameter {
    const char *name;
    gd_type type;
    gd_fallback fallback;
} gd_parameter;

// The arguments are lent. The result starts as zero, which gives an empty array or a null object.
typedef void gd_function(void *self, const gd_value *arguments, gd_value *result);

typedef struct gd_method {
    const char *name;
    gd_function *run; // Null for a virtual method, which scripts may define.
    gd_type result;
    gd_parameter parameters[GD_MOST_PARAMETERS];
} gd_method;

// The start of a gd_method whose function has the method's name.
#define GD_METHOD(function) .name = #function, .run = function

// A gd_value in the instance, with a getter and, unless it is read-only, a setter.
typedef struct gd_property {
    const char *name;
    gd_type type;
    size_t offset;       // 0 for a plain value that the class's own get_NAME and set_NAME keep.
    const char *choices; // For an integer from 0: the names of its values, joined by commas.
    // Null, or hears of each new value first, and may refuse it.
    bool (*accept)(void *self, const gd_value *value);
    bool read_only;
} gd_property;

typedef struct gd_constant {
    const char *enumeration, *name;
    int64_t value;
} gd_constant;

// Every instance starts with this.
typedef struct gd_instance {
    GDExtensionObjectPtr object;
} gd_instance;

// Each list ends with an entry of zeros, and may be null.
typedef struct gd_class {
    const char *name, *parent;
    size_t size;
    bool is_result; // Only the add-on makes these.
    void (*begin)(void *self), (*end)(void *self);
    const gd_method *methods[7];
    const gd_property *properties;
    const gd_constant *constants;
    const char *signal;
    gd_parameter signal_parameter;
} gd_class;

void gd_register_class(const gd_class *class);
void gd_unregister_classes(void);

// A new instance, which `object` then holds. Null if memory ran out.
void *gd_instantiate(const gd_class *class, gd_variant *object);

// The instance that a variant holds, or null unless it is of that class.
void *gd_instance_of(const gd_class *class, const gd_variant *object);

// The name of a type as GDScript writes it. An object's is that of its class.
const char *gd_type_name(gd_type type);

// Writes the names of a property's getter and setter. One that is read-only has an empty setter.
void gd_name_accessors(const gd_property *property, char get[GD_NAME_SIZE], char set[GD_NAME_SIZE]);

#endif
