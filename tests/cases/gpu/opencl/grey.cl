// Writes a storage image from packed bytes.
kernel void grey(global const uchar *rgb, write_only image2d_t out, int pitch) {
  int2 p = (int2)(get_global_id(0), get_global_id(1));
  float3 c = convert_float3(vload3(p.y * pitch + p.x, rgb));
  float g = (c.x + c.y + c.z) / 765.0f;
  write_imagef(out, p, (float4)(g, g, g, 1.0f));
}
