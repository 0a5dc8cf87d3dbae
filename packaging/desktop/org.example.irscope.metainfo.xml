<?xml version="1.0" encoding="UTF-8"?>
<!-- AppStream requires a domain in the id and a home page. The project has neither, so these are reserved ones. -->
<component type="desktop-application">
  <id>org.example.irscope</id>
  <name>irscope</name>
  <summary>See what each compiler pass does to your code</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>Apache-2.0 WITH LLVM-exception</project_license>
  <description>
    <p>
      Load C, C++, Rust, LLVM IR, SPIR-V, OpenCL C, CUDA, HIP, GLSL or HLSL, or give a command of clang, rustc or lld, and step through
      the passes that the compiler runs. Each change shows as a diff, a control-flow graph or a resource graph.
    </p>
    <p>Untick or reorder passes to see what happens without them, and export the result as IR, an object or SPIR-V.</p>
  </description>
  <url type="homepage">https://irscope.example.org/</url>
  <launchable type="desktop-id">irscope.desktop</launchable>
  <provides>
    <binary>irscope</binary>
    <binary>irscope-cli</binary>
    <mediatype>application/x-irscope</mediatype>
    <mediatype>text/x-llvm</mediatype>
    <mediatype>application/x-llvm-bitcode</mediatype>
    <mediatype>application/x-spirv</mediatype>
    <mediatype>text/x-spirv-assembly</mediatype>
    <mediatype>text/x-csrc</mediatype>
    <mediatype>text/x-c++src</mediatype>
    <mediatype>text/rust</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
