// Tests the number of an image's channel data type, a conversion to double, ldexp of a vector, and
// vstore2 to an array.
kernel void k(global int *out, read_only image2d_t image) {
  out[1] = get_image_channel_data_type(image);
  out[2] = convert_double((float)out[3]) / 3;
  local int cells[2];
  vstore2(convert_int2(ldexp(convert_float2(vload2(3, out)), 3)), 0, cells);
  out[4] = cells[out[5] & 1];
}
