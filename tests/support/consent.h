/// Makes every document one that somebody else has made.
#pragma once

#include <QDir>

namespace irscope::test {

inline void forgetConsent() {
    // Without the variable, the folder would be that of whoever runs the tests.
    if (qEnvironmentVariableIsEmpty("XDG_DATA_HOME"))
        qFatal("set XDG_DATA_HOME to a scratch folder, as ctest does");
    QDir(qEnvironmentVariable("XDG_DATA_HOME") + "/irscope/trusted").removeRecursively();
}

} // namespace irscope::test
