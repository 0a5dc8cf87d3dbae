// Reads, writes and measures each type of image. The coordinates run well past both edges, and stay clear of the
// borders between texels, where devices may round either way.
#define ID ((int)get_global_id(0))
#define TEXELS ((float4)(ID % 16 - 5, ID * 7 % 11 - 3, ID * 3 % 7 - 2, 0) + (float4)(0.25f, 0.625f, 0.375f, 0))
#define SIZE (float4)(5, 4, 3, 1)

// `scale` is 1 for unnormalised coordinates, and 0 for normalised ones.
static float4 place(int scale) { return scale ? TEXELS : TEXELS / SIZE; }

__attribute__((noinline)) float4 look(read_only image2d_t from, sampler_t how, int scale) {
    return read_imagef(from, how, place(scale).xy);
}

#define READ_ALL(s, scale)                                                              \
    *out++ = read_imagef(line, s, place(scale).x);                                      \
    *out++ = look(plane, s, scale);                                                     \
    *out++ = read_imagef(volume, s, place(scale));                                      \
    *out++ = read_imagef(lines, s, (float2)(place(scale).x, TEXELS.z));                 \
    *out++ = read_imagef(planes, s, (float4)(place(scale).xy, TEXELS.zw));

#define SHAPES image1d_t line, image2d_t plane, image3d_t volume, image1d_array_t lines, image2d_array_t planes

kernel void given(SHAPES, sampler_t s, global float4 *out, int scale) {
    out += 5 * ID;
    READ_ALL(s, scale)
}

#define CONSTANT(bits) { const sampler_t s = bits; READ_ALL(s, !((bits) & CLK_NORMALIZED_COORDS_TRUE)) }
#define BOTH_FILTERS(bits) CONSTANT(bits | CLK_FILTER_NEAREST) CONSTANT(bits | CLK_FILTER_LINEAR)

kernel void fixed(SHAPES, global float4 *out) {
    out += 40 * ID;
    BOTH_FILTERS(CLK_ADDRESS_CLAMP_TO_EDGE)
    BOTH_FILTERS(CLK_ADDRESS_CLAMP)
    BOTH_FILTERS(CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT)
    BOTH_FILTERS(CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT)
}

constant sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

kernel void whole(SHAPES, image1d_buffer_t texels, sampler_t s, global float4 *out) {
    const int4 at = convert_int4(TEXELS), inside = (int4)(ID % 5, ID % 4, ID % 3, 0);
    out += 9 * ID;
    *out++ = read_imagef(plane, border, at.xy);
    *out++ = read_imagef(plane, s, at.xy);
    *out++ = read_imagef(volume, s, at);
    *out++ = read_imagef(line, inside.x);
    *out++ = read_imagef(plane, inside.xy);
    *out++ = read_imagef(volume, inside);
    *out++ = read_imagef(lines, inside.xz);
    *out++ = read_imagef(planes, inside);
    *out++ = read_imagef(texels, inside.x);
}

kernel void measure(SHAPES, image1d_buffer_t texels, global int4 *out) {
    out[0] = (int4)(get_image_width(line), get_image_dim(plane), get_image_width(texels));
    out[1] = get_image_dim(volume);
    out[2] = (int4)(get_image_array_size(lines), get_image_array_size(planes), get_image_dim(planes));
    out[3] = (int4)(get_image_height(plane), get_image_depth(volume), get_image_channel_order(plane),
                    get_image_channel_data_type(plane));
}

#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
kernel void paint(write_only image1d_t line, write_only image2d_t plane, write_only image3d_t volume,
                  write_only image1d_array_t lines, write_only image2d_array_t planes, write_only image1d_buffer_t texels) {
    const int4 at = (int4)(ID % get_image_width(plane), ID / 5 % 4, ID / 20 % 3, 0);
    write_imagef(line, at.x, at.x);
    write_imagef(plane, at.xy, convert_float4(at.xyxy));
    write_imagef(volume, at, convert_float4(at));
    write_imagef(lines, at.xz, convert_float4(at.xzzx));
    write_imagef(planes, at, convert_float4(at.zyxw));
    write_imagef(texels, at.x, -at.x);
}

kernel void integers(image2d_t bytes, image2d_t shorts, write_only image2d_t toBytes, write_only image2d_t toShorts,
                     sampler_t s) {
    const int2 at = (int2)(ID % 5, ID / 5 % 4);
    write_imageui(toBytes, at, 3 * read_imageui(bytes, border, at - 1));
    write_imagei(toShorts, at, 3 * read_imagei(shorts, s, convert_float2(at) + 1.5f));
}
