// What the editor's help says of each class and member, in Godot's BBCode.
#ifndef GD_DESCRIPTIONS_H
#define GD_DESCRIPTIONS_H

// In place of a member's name, these ask about the class itself.
#define GD_SUMMARY "(summary)"
#define GD_DETAILS "(details)"

// Null if there is none.
const char *gd_description(const char *class, const char *member);

#endif
