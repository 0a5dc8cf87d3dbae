<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-irscope">
    <comment>irscope document</comment>
    <icon name="irscope"/>
    <glob pattern="*.irscope"/>
  </mime-type>
  <mime-type type="text/x-llvm">
    <comment>LLVM IR</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.ll"/>
    <magic><match type="string" offset="0" value="; ModuleID = "/></magic>
  </mime-type>
  <mime-type type="application/x-llvm-bitcode">
    <comment>LLVM bitcode</comment>
    <glob pattern="*.bc"/>
    <magic>
      <match type="big32" offset="0" value="0x4243c0de"/>
      <match type="little32" offset="0" value="0x0b17c0de"/>
    </magic>
  </mime-type>
  <mime-type type="text/x-mlir">
    <comment>MLIR</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.mlir"/>
  </mime-type>
  <mime-type type="application/x-spirv">
    <comment>SPIR-V module</comment>
    <glob pattern="*.spv"/>
    <magic>
      <match type="little32" offset="0" value="0x07230203"/>
      <match type="big32" offset="0" value="0x07230203"/>
    </magic>
  </mime-type>
  <mime-type type="text/x-spirv-assembly">
    <comment>SPIR-V assembly</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.spvasm"/>
    <magic><match type="string" offset="0" value="; SPIR-V"/></magic>
  </mime-type>
</mime-info>
