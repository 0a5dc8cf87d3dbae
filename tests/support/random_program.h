/// Seeded C programs whose buffers begin and end at random places among loops and branches.
#pragma once

#include <QByteArray>

namespace irscope::test {

/// It links with counting.c. It runs each function on many paths, and on each with every allocation failing
/// in turn, and prints the number of runs that failed so.
[[nodiscard]] QByteArray randomProgram(unsigned seed, int functions);

} // namespace irscope::test
