using System;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;

namespace Gridwave.Tests;

/// <summary>Prints what the binding believes about the header, for compare_header.py.</summary>
internal static class Layout
{
    private const BindingFlags All =
        BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static | BindingFlags.Instance;

    public static void Print()
    {
        foreach (Type type in typeof(Map).Assembly.GetTypes())
        {
            string? name = NativeName(type);
            foreach (FieldInfo field in type.GetFields(All))
            {
                if (field.IsLiteral && (NativeName(
                    field) ?? (type.IsEnum ? name : null)) is string group)
                {
                    long value =
                        Convert.ToInt64(field.GetRawConstantValue(), CultureInfo.InvariantCulture);
                    Console.WriteLine($"constant {group} {field.Name} {value}");
                }
                else if (name is not null && !type.IsEnum && !field.IsStatic)
                {
                    // A record keeps its property X in the field <X>k__BackingField.
                    string plain = field.Name.TrimStart('<').Split('>')[0];
                    Console.WriteLine(
                        $"field {name} {plain} {Marshal.OffsetOf(type, field.Name)} {Kind(field.FieldType)}");
                }
            }
            if (name is not null && !type.IsEnum)
                Console.WriteLine($"struct {name} {Marshal.SizeOf(type)}");
            foreach (MethodInfo method in type.GetMethods(All).Where(IsImported))
            {
                var kinds =
                    method.GetParameters().Select(parameter => Kind(parameter.ParameterType));
                Console.WriteLine(
                    $"function {method.Name} {Kind(method.ReturnType)} {string.Join(" ", kinds)}");
            }
        }
    }

    private static bool IsImported(MethodInfo method) =>
        method.Attributes.HasFlag(MethodAttributes.PinvokeImpl);

    private static string? NativeName(MemberInfo member) =>
        member is Type && member.Name.StartsWith("gw_", StringComparison.Ordinal)
            ? member.Name
            : member.CustomAttributes
                .FirstOrDefault(attribute => attribute.AttributeType.Name == "NativeNameAttribute")
                ?.ConstructorArguments[0].Value as string;

    /// <summary>
    /// How a value is passed. A pointer's star is followed by what it points to, if known.
    /// </summary>
    private static string Kind(Type type) =>
        type.IsPointer || type.IsByRef ? "*" + Kind(type.GetElementType()!)
        : type.IsArray ? "*i1"
        : type == typeof(IntPtr) || typeof(SafeHandle).IsAssignableFrom(type) ? "*"
        : type == typeof(void) ? "void"
        : type == typeof(bool) ? "i1"
        : type == typeof(float) || type == typeof(double) ? "f" + Marshal.SizeOf(type)
        : type.IsEnum ? Kind(Enum.GetUnderlyingType(type))
        : type.IsPrimitive ? "i" + Marshal.SizeOf(type)
        : NativeName(type)!;
}
