/// Seeded random input for the passes.
#pragma once

#include <QByteArray>
#include <QList>
#include <QMap>
#include <QString>

namespace irscope::test {

/// The successors of each block. Block 0 is the entry, and a block without successors returns.
using Graph = QList<QList<int>>;

/// Functions with random control flow, as IR. They call `i32 @step(i32)`, which the text does not declare.
struct RandomModule {
    QMap<QString, Graph> graphs;
    QByteArray text = "@flag = global i32 0\n";

    RandomModule(int count, bool fixUps, unsigned seed = 0);
};

/// An IR program that does one of everything to vectors of a random type, and writes out all results.
[[nodiscard]] QByteArray randomVectorProgram(unsigned seed);

/// An OpenCL kernel `k` with two buffers. Its blocks jump anywhere, so most graphs are irreducible. Each
/// block changes the result, and the number of jumps is limited.
[[nodiscard]] QByteArray randomGotoKernel(unsigned seed);

/// An OpenCL kernel `k` with four buffers and an `int`. Its pointers choose among the buffers, private arrays
/// and null, pass through helpers, and are accessed as several types. Each invocation keeps to its own 64
/// words.
[[nodiscard]] QByteArray randomPointerKernel(unsigned seed);

} // namespace irscope::test
