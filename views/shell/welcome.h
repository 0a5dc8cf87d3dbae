/// The start page, shown until an input is open: recent files, lessons and examples.
#pragma once

#include <QScrollArea>

namespace irscope {

class Opener;
class Workbench;

class Welcome : public QScrollArea {
    Q_OBJECT

public:
    Welcome(Opener &opener, Workbench &workbench);
};

} // namespace irscope
