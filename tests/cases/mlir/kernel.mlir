// A kernel that doubles the elements of a buffer, to be lowered to the SPIR-V dialect.
module attributes {gpu.container_module, spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>} {
  gpu.module @kernels {
    gpu.func @twice(%a: memref<8xf32>) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>} {
      %i = gpu.block_id x
      %v = memref.load %a[%i] : memref<8xf32>
      %w = arith.addf %v, %v : f32
      memref.store %w, %a[%i] : memref<8xf32>
      gpu.return
    }
  }
}
