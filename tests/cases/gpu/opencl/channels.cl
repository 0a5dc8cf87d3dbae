// Tests the number of an image's channel data type, a conversion to double, and printf.
kernel void k(global int *out, read_only image2d_t image) {
  out[1] = get_image_channel_data_type(image);
  out[2] = convert_double((float)out[3]) / 3;
  if (out[4] > 1000)
    printf("%d\n", out[4]);
}
