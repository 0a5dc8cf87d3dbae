/// The modules and options that the tests of bisection and bug reports share.
#pragma once

#include "support/cli.h"

#include <QFileInfo>

namespace irscope::test {

/// Only g has the udiv on which several faulty passes go wrong, and the xor that `miscompile` changes.
inline constexpr const char *dividing = R"(define i32 @f(i32 %x) {
  %same = add nsw i32 %x, 0
  %twice = shl i32 %same, 1
  ret i32 %twice
}
define i32 @g(i32 %x) {
entry:
  %dead = mul i32 %x, 7
  %y = xor i32 %x, 5
  br label %next
next:
  %z = udiv i32 %y, %x
  %sum = add i32 %z, 0
  ret i32 %sum
}
)";

inline QString twoKernels() {
    return writeScratch("two.cl", "kernel void first(global int *p) { p[get_global_id(0)] += 3; }\n"
                                  "kernel void second(global int *p) { p[get_global_id(0)] ^= 5; }\n");
}

inline QString faultyPlugin() {
    return built("lib/libfaulty-passes.so");
}

inline QStringList onDividing(const QString &command, const QString &passes) {
    return {command, writeScratch("dividing.ll", dividing), "--passes=" + passes, "--load-pass-plugin",
            faultyPlugin()};
}

/// Starts a child that never ends, writes its id to the file, and waits for it.
inline QString hangingCommand(const QString &idFile) {
    return "sleep 1000 & echo $! > '" + idFile + "'; wait; : {}";
}

inline bool isAlive(const QString &idFile) {
    return QFileInfo::exists("/proc/" + readFile(idFile).trimmed() + "/exe");
}

} // namespace irscope::test
