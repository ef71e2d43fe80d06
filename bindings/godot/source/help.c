// A page is XML, in the form of Godot's own class reference. If the add-on is loaded while the
// editor runs, it replaces the page that the editor makes by itself, so it gives the signatures
// too.
#include "help.h"

#include "descriptions.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { PAGE_SIZE = 1 << 16 };

typedef struct page {
    const gd_class *class;
    size_t length; // PAGE_SIZE or more if the text did not fit.
    char text[PAGE_SIZE];
} page;

static void add(page *out, const char *format, ...) GWI_PRINTF(2, 3);

static void add(page *out, const char *format, ...) {
    if (out->length >= PAGE_SIZE)
        return;
    va_list arguments;
    va_start(arguments, format);
    out->length +=
        (size_t)vsnprintf(out->text + out->length, PAGE_SIZE - out->length, format, arguments);
    va_end(arguments);
}

static void add_text(page *out, const char *member) {
    const char *text = gd_description(out->class->name, member), *suffix = strstr(member, "_async");
    if (text)
        add(out, "%s", text);
    else if (suffix)
        add(out, "Starts [method %.*s] on another thread, with the grid as it is now.",
            (int)(suffix - member), member);
    else
        GD_ERROR("The help has no description of %s.%s.", out->class->name, member);
}

static void add_type(page *out, gd_type type) {
    add(out, " type='%s'", gd_type_name(type));
    if (type.kind == GD_INT && type.name)
        add(out, " enum='%s'", type.name);
}

static void add_parameter(page *out, int index, const gd_parameter *parameter) {
    const gd_kind kind = parameter->type.kind;
    add(out, "<param index='%d' name='%s'", index, parameter->name);
    add_type(out, parameter->type);
    if (parameter->fallback != GD_REQUIRED)
        add(out, " default='%s'",
            parameter->fallback == GD_TRUE ? "true"
            : kind == GD_BOOL              ? "false"
            : kind == GD_ARRAY             ? "[]"
            : kind == GD_RECT              ? "Rect2i()"
            : kind == GD_STRING            ? "\"\""
                                           : "null");
    add(out, "/>");
}

static void add_description(page *out, const char *member) {
    add(out, "<description>");
    add_text(out, member);
    add(out, "</description>");
}

static bool is_accessor(const gd_class *class, const gd_method *method) {
    for (const gd_property *property = class->properties; property && property->name; property++) {
        char get[GD_NAME_SIZE], set[GD_NAME_SIZE];
        gd_name_accessors(property, get, set);
        if (strcmp(method->name, get) == 0 || strcmp(method->name, set) == 0)
            return true;
    }
    return false;
}

static void add_method(page *out, const gd_method *method) {
    add(out, "<method name='%s' qualifiers='%s'><return", method->name,
        method->run ? "" : "virtual const");
    add_type(out, method->result);
    add(out, "/>");
    for (int i = 0; i < GD_MOST_PARAMETERS && method->parameters[i].name; i++)
        add_parameter(out, i, &method->parameters[i]);
    add_description(out, method->name);
    add(out, "</method>");
}

static void add_property(page *out, const gd_property *property) {
    char get[GD_NAME_SIZE], set[GD_NAME_SIZE];
    gd_name_accessors(property, get, set);
    add(out, "<member name='%s' setter='%s' getter='%s'", property->name, set, get);
    add_type(out, property->type);
    add(out, ">");
    add_text(out, property->name);
    add(out, "</member>");
}

static void add_constant(page *out, const gd_constant *constant) {
    add(out, "<constant name='%s' value='%d'", constant->name, (int)constant->value);
    if (*constant->enumeration)
        add(out, " enum='%s'", constant->enumeration);
    add(out, ">");
    add_text(out, constant->name);
    add(out, "</constant>");
}

static void add_class(page *out, const gd_class *class) {
    add(out, "<class name='%s' inherits='%s'><brief_description>", class->name, class->parent);
    add_text(out, GD_SUMMARY);
    add(out, "</brief_description>");
    add_description(out, GD_DETAILS);
    add(out, "<methods>");
    for (const gd_method *const *list = class->methods; *list; list++)
        for (const gd_method *method = *list; method->name; method++)
            if (!is_accessor(class, method))
                add_method(out, method);
    add(out, "</methods><members>");
    for (const gd_property *property = class->properties; property && property->name; property++)
        add_property(out, property);
    add(out, "</members><signals>");
    if (class->signal) {
        add(out, "<signal name='%s'>", class->signal);
        add_parameter(out, 0, &class->signal_parameter);
        add_description(out, class->signal);
        add(out, "</signal>");
    }
    add(out, "</signals><constants>");
    for (const gd_constant *constant = class->constants; constant && constant->name; constant++)
        add_constant(out, constant);
    add(out, "</constants></class>");
}

void gd_load_help(const gd_class *class) {
    page *out = gd_allocate(1, sizeof *out);
    if (!out)
        return;
    out->class = class;
    add_class(out, class);
    if (out->length < PAGE_SIZE)
        godot.load_help(out->text);
    else
        GD_ERROR("The help for %s is too long.", class->name);
    free(out);
}
