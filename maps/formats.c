// Telling files apart by their first bytes.
#include "formats.h"

#include "bmp.h"
#include "engine/core/base.h"
#include "engine/core/status.h"
#include "gif.h"
#include "jpeg.h"
#include "png.h"
#include "text.h"
#include "tga.h"

const gwi_format *gwi_find_format(gwi_bytes start) {
    // TGA comes last, as it has no signature.
    static const gwi_format *const formats[] = {&gwi_png, &gwi_jpeg, &gwi_gif, &gwi_bmp, &gwi_tga};
    for (size_t i = 0; i < GWI_COUNT(formats); i++)
        if (formats[i]->recognise(start))
            return formats[i];
    return NULL;
}

#define SIGNATURE(offset, bytes, name) {(offset), (bytes), sizeof(bytes) - 1, (name)}

static const struct signature {
    size_t offset;
    const char *bytes;
    size_t count;
    const char *name;
} foreign_formats[] = {
    SIGNATURE(8, "WEBP", "WebP"),
    SIGNATURE(0, "II*\0", "TIFF"),
    SIGNATURE(0, "MM\0*", "TIFF"),
    SIGNATURE(0, "II+\0", "TIFF"),
    SIGNATURE(0, "MM\0+", "TIFF"),
    SIGNATURE(4, "ftypavi", "AVIF"),
    SIGNATURE(4, "ftyphei", "HEIC"),
    SIGNATURE(4, "ftypmif1", "HEIC"),
    SIGNATURE(4, "jP  ", "JPEG 2000"),
    SIGNATURE(4, "JXL ", "JPEG XL"),
    SIGNATURE(0, "\xFF\x0A", "JPEG XL"),
    SIGNATURE(0, "8BPS", "Photoshop (PSD)"),
    SIGNATURE(0, "gimp xcf", "GIMP (XCF)"),
    SIGNATURE(0, "%PDF", "PDF"),
    SIGNATURE(0, "P7\n", "PAM"),
    SIGNATURE(0, "PF\n", "PFM"),
    SIGNATURE(0, "Pf\n", "PFM"),
    SIGNATURE(0, "/* XPM */", "XPM"),
    SIGNATURE(0, "#define ", "XBM"),
    SIGNATURE(0, "%!PS", "PostScript"),
    SIGNATURE(0, "\x0A\5\1", "PCX"),
    SIGNATURE(0, "\1\xDA", "SGI"),
    SIGNATURE(0, "qoif", "QOI"),
    SIGNATURE(0, "DDS ", "DDS"),
    SIGNATURE(0, "#?RADIANCE", "Radiance HDR"),
    SIGNATURE(0, "\x76\x2F\x31\x01", "OpenEXR"),
    SIGNATURE(0, "\0\0\1\0", "icon (ICO)"),
};

static bool mentions_svg(gwi_bytes start) {
    enum { REACH = 4096 }; // Past an XML declaration, a doctype and an editor's comment.
    for (size_t at = 0; at < REACH; at++)
        if (gwi_bytes_are(start, at, "<svg", 4))
            return true;
    return false;
}

static const char *name_foreign_format(gwi_bytes start) {
    for (size_t i = 0; i < GWI_COUNT(foreign_formats); i++) {
        const struct signature *format = &foreign_formats[i];
        if (gwi_bytes_are(start, format->offset, format->bytes, format->count))
            return format->name;
    }
    return mentions_svg(start) ? "SVG" : NULL;
}

// Files that are often given in place of the map.
static const char *explain_mistake(gwi_text text) {
    if (gwi_text_begins(text, "version https://git-lfs"))
        return "this is a Git LFS pointer: fetch the file itself";
    if (gwi_text_begins(text, "version "))
        return "this is a scenario, not a map";
    if (gwi_text_begins(text, "image:"))
        return "this is a robot map's YAML description, which only the programs read, and only "
               "under "
               "a name that ends in .yaml or .yml";
    if (gwi_text_begins(text, "\x1F\x8B") || gwi_text_begins(text, "pk\3\4"))
        return "this is a gzip or zip archive: unpack it first";
    return NULL;
}

gw_status gwi_refuse_format(gwi_bytes start) {
    const char *name = name_foreign_format(start);
    if (name)
        return gwi_fail(GW_BAD_FILE, "%s files are not supported: save the image as PNG", name);
    const char *mistake = explain_mistake((gwi_text){(const char *)start.at, start.size});
    return mistake ? gwi_fail(GW_BAD_FILE, "%s", mistake) : GW_OK;
}
