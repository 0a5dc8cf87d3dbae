/// Wraps the sections of an HTML report in a page: the head, CSS, navigation bar and script.
#pragma once

#include "render/html/pictures.h"
#include "render/html/report.h"

namespace irscope {

/// `sections` holds a `<section>` element for each section of the report, with the ids 1, 2 and so on.
[[nodiscard]] QString wrapInPage(const HtmlReport &report, const QString &sections,
                                 const HtmlPictures &pictures);

} // namespace irscope
