// From pixels to weights, by the rules of the library's own readers. Those readers are left out of
// the module, since they are a quarter of its size and a browser has its own.
import { entriesOf, isOn } from "./arguments.js";

/** An `ImageData` or the like, of four bytes a pixel; or an image, a canvas or an `ImageBitmap`. */
export interface Picture {
    readonly width: number;
    readonly height: number;
    readonly data?: ArrayLike<number>;
}

/** A picture is laid over white, and then read by one of the first three. */
export interface PictureOptions {
    /** A grey under this is a wall, and the rest weigh 1. The default is a threshold of 128. */
    threshold?: number;
    /** Black is a wall, and the other greys weigh from 1, for white, up to this. */
    maxWeight?: number;
    /** Each pixel takes the weight of the nearest colour: `{ "#0000ff": 0, "#00ff00": 2 }`. */
    legend?: Readonly<Record<string, number>>;
    /** Swap light and dark first. It cannot go with a legend. */
    invert?: boolean;
}

type Rule = (red: number, green: number, blue: number) => number;

function byLegend(legend: unknown): Rule {
    const colours = entriesOf(legend, "legend").map(([name, weight]) => {
        if (!/^#[0-9a-f]{6}$/i.test(name)) throw new TypeError(`the colour ${name} is not #rrggbb`);
        const [r, g, b] = [1, 3, 5].map((at) => Number.parseInt(name.slice(at, at + 2), 16));
        return { r, g, b, weight: weight as number };
    });
    if (!colours.length) throw new RangeError("the legend lists no colour");
    return (red, green, blue) => {
        let [least, found] = [Infinity, 0];
        for (const { r, g, b, weight } of colours) {
            const distance = (r - red) ** 2 + (g - green) ** 2 + (b - blue) ** 2;
            if (distance < least) [least, found] = [distance, weight];
        }
        return found;
    };
}

function ruleOf({ threshold, maxWeight, legend, invert = false }: PictureOptions): Rule {
    if ([threshold, maxWeight, legend].filter((rule) => rule !== undefined).length > 1)
        throw new TypeError("give only one of threshold, maxWeight and legend");
    if (isOn(invert, "invert") && legend) throw new TypeError("a legend cannot be inverted");
    if (legend !== undefined) return byLegend(legend);
    const [name, least] = maxWeight === undefined ? ["threshold", 0] : ["maxWeight", 1];
    const level = maxWeight ?? threshold ?? 128;
    if (!Number.isInteger(level) || level < least || level > 255)
        throw new RangeError(`${name} must be a whole number from ${least} to 255, not ${level}`);
    return (red, green, blue) => {
        const plain = Math.round((299 * red + 587 * green + 114 * blue) / 1000);
        const grey = invert ? 255 - plain : plain;
        if (maxWeight === undefined) return grey < level ? 0 : 1;
        return grey && 1 + Math.round(((255 - grey) * (level - 1)) / 254);
    };
}

function pixelsOf(picture: Picture): Required<Picture> {
    if (picture.data) return picture as Required<Picture>;
    const image = picture as HTMLImageElement;
    const width = image.naturalWidth ?? image.width;
    const height = image.naturalHeight ?? image.height;
    if (!(width && height)) throw new TypeError("this is not a picture, or it has not loaded yet");
    const context = new OffscreenCanvas(width, height).getContext("2d");
    if (!context) throw new RangeError(`no canvas holds a picture of ${width}x${height}`);
    context.drawImage(image, 0, 0);
    return context.getImageData(0, 0, width, height);
}

/** @internal The width, the height and the weights. */
export function weigh(picture: Picture, options: PictureOptions): [number, number, number[]] {
    const rule = ruleOf(options);
    const { width, height, data } = pixelsOf(picture);
    if (data.length !== 4 * width * height)
        throw new RangeError(
            `${width}x${height} pixels of four bytes are not ${data.length} bytes`,
        );
    const shade = (at: number) => Math.round(255 - ((255 - data[at]) * data[at | 3]) / 255);
    const weights: number[] = new Array(width * height);
    for (let i = 0; i < weights.length; i++)
        weights[i] = rule(shade(4 * i), shade(4 * i + 1), shade(4 * i + 2));
    return [width, height, weights];
}
