/// What every exported page has round its scenes: the head, the styles, the navigation and its script.
#pragma once

#include "render/html/pictures.h"
#include "render/html/report.h"

namespace irscope {

/// `sections` has a `section` for each scene, with the ids 1, 2 and so on.
[[nodiscard]] QString wrapInPage(const HtmlReport &report, const QString &sections,
                                 const HtmlPictures &pictures);

} // namespace irscope
