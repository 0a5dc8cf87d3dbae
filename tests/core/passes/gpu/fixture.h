/// Takes a kernel to Vulkan SPIR-V and runs it on lavapipe, and runs the same source on the processor.
#pragma once

#include "support/programs.h"

#include <array>
#include <vector>

namespace irscope::test {

struct Export {
    QByteArray code;
    QString suffix = "cl"; ///< Or "c" or "ll".
    QString kernel = "k";
    QString front; ///< The passes before the lowering stage.
    bool keepsHelpers = false;
    unsigned vulkanMinor = 3;
    QStringList flags = {"-O2"};
};

/// `out` is a module that every validator at hand accepts. Otherwise the status is 1 for a refusal and 3 for
/// a crash or an invalid module, and `err` says why.
Outcome exportForVulkan(const Export &what);

template <class Word>
QByteArray bytesOf(const std::vector<Word> &words) {
    return {reinterpret_cast<const char *>(words.data()), qsizetype(words.size() * sizeof(Word))};
}

using Buffers = QList<QByteArray>;

struct Launch {
    std::array<int, 3> groups{16, 1, 1};
    int localSize = 1;
    Buffers buffers;          ///< By binding.
    QStringList descriptions; ///< By binding, for images and samplers; see tests/cases/gpu/opencl_host.c.
    QStringList values;       ///< The arguments after the buffers, as C literals: `3` or `0.5f`.
    QByteArray pushed;        ///< For Vulkan only: the push constants as bytes, after any `values`.
    QStringList constants;    ///< For Vulkan only: specialisation constants, each as ID=VALUE.
};

/// Returns the buffers after the run, or none after a failure, which is logged.
Buffers runOnVulkan(const QByteArray &module, const QString &entry, const Launch &launch);

/// `code` is in the language of the suffix and defines `void invoke(void **buffers)`, for one invocation.
Buffers runOnProcessor(const QByteArray &code, const QString &suffix, const Launch &launch);

/// `program` is the path of OpenCL C or SPIR-V. The launch's buffers are all the arguments, values included.
Buffers runOnPocl(const QString &program, const QString &kernel, const Launch &launch);

/// Returns true if packaging/test-kernels has installed PoCL.
bool hasPocl();

/// Returns a path in the folder that the scripts in packaging/ install to.
QString cached(const QString &path);

/// Returns 1024 seeded words: integers from -50 to 205, or those divided by 8 as floats.
QByteArray randomBuffer(unsigned seed, bool floats);

/// Describes the first word that differs; empty if none does. Floats may differ by rounding.
QString difference(const Buffers &actual, const Buffers &expected, bool floats);

/// Returns true if IRSCOPE_TEST_GPU is set, which makes `runOnVulkan` use a GPU instead of lavapipe.
bool runsOnGpu();

/// Returns a seeded sample of a long list, or all of it if IRSCOPE_TEST_EVERYTHING is set.
QStringList sample(const QStringList &all, int count);

/// Returns true if packaging/test-drivers has installed its lavapipe.
bool hasNewerDriver();

} // namespace irscope::test
