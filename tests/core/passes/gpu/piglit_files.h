/// Reads the OpenCL program tests of piglit, and runs them through irscope-cli on lavapipe.
#pragma once

#include <QMap>
#include <QStringList>

namespace irscope::test {

/// The folder that has piglit's `tests` and `generated_tests`, or an empty string if it is not installed.
QString piglitFolder();

/// The files whose kernels piglit executes, in order, relative to its folder.
QStringList piglitFiles();

struct PiglitResult {
    enum Status { NotCompiled, Refused, Crashed, Exported };
    Status status = Exported;
    QString message; ///< What irscope-cli said, unless the file was exported.
    int passed = 0;
    QStringList notRun;           ///< The tests whose launch no device takes.
    QMap<QString, QString> wrong; ///< The first wrong value of each test, by the test's name.
};

/// Exports with default options and the file's own build options. A tolerance in ulps is taken literally.
/// piglit's own runner takes it as an absolute distance, which is far wider.
PiglitResult runPiglitFile(const QString &file);

} // namespace irscope::test
