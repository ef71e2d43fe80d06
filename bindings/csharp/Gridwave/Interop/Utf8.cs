using System;
using System.Text;

namespace Gridwave.Interop;

internal static unsafe class Utf8
{
    /// <summary>The text as C takes it, ending in a zero.</summary>
    public static byte[] Encode(string text, string name) =>
        Require.NotNull(text, name).IndexOf('\0') < 0
            ? Encoding.UTF8.GetBytes(text + "\0")
            : throw new ArgumentException("The text holds a null character.", name);

    public static string? DecodeOrNull(byte* text) => text is null ? null : Decode(text);

    public static string Decode(byte* text)
    {
        int length = 0;
        while (text[length] != 0)
            length++;
        return Encoding.UTF8.GetString(text, length);
    }
}
