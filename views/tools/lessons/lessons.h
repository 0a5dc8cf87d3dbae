/// The lessons that come with the program.
#pragma once

#include <QString>

#include <vector>

namespace irscope {

struct Lesson {
    QString title;
    QString path; ///< Of its document, among the program's resources.
};

/// In the order in which to take them, which is that of their files' names.
[[nodiscard]] const std::vector<Lesson> &lessons();

} // namespace irscope
