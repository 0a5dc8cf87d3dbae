/// Moves a module's pointers from OpenCL's buffer address spaces to Vulkan's storage space.
#pragma once

namespace llvm {
class Module;
}

namespace irscope {

/// Retypes every global pointer, and with `constantToo` every constant pointer, in all functions and
/// signatures. Global variables (lookup tables) keep their address space: a pointer into one is cast where it
/// could meet a pointer into a buffer.
void moveToStorageSpace(llvm::Module &module, bool constantToo);

} // namespace irscope
