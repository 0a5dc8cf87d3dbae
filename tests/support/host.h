/// Runs a GPU module on the processor, under lli, with stand-ins for the resource functions and builtins.
#pragma once

#include "support/programs.h"

#include <array>

namespace irscope::test {

/// One workgroup. Its invocations run one after the other, the last first, and barriers do nothing.
struct Dispatch {
    QString kernel = "k";
    int buffers = 0; ///< How many pointers an OpenCL kernel takes first. They are bindings 0, 1, 2...
    QString values;  ///< The arguments after those, or an entry point's push constants: "i32 1, float 2.0".
    bool floats = false; ///< Whether the buffers start with floats or with integers.
    std::array<int, 2> size{1, 1};
};

constexpr int wordsPerBuffer = 256;

/// The four buffers as they are before any run: small whole numbers, different in each.
QByteArray initialBuffers(bool floats);

/// `out` holds the buffers afterwards. The module must be as opt prints it, before or after map-resources.
Outcome runOnHost(const QByteArray &module, const Dispatch &dispatch = {});

} // namespace irscope::test
