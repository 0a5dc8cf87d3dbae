/// Makes modules on which a careless pass is quadratic or overflows its stack. Tests check the passes'
/// results on them, and the benchmarks their time.
#pragma once

#include <QByteArray>
#include <QString>

namespace irscope::test {

/// Returns a function of about `size` blocks. The shape is "chain", "atomics" or "switch".
QByteArray largeFunction(const QString &shape, int size);

/// Returns a function @f that reads through a chain of `count` pointers, and writes `count` globals.
QByteArray manyAccesses(int count);

/// Returns a kernel with a chain of `length` pointers, each passed down the chain of functions @h0 to
/// @hLENGTH.
QByteArray longChains(int length);

} // namespace irscope::test
