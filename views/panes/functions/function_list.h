/// The Functions pane: a table of the module's functions to filter, sort and select from.
#pragma once

#include <QWidget>

namespace irscope {

class Appearance;
class Selection;

class FunctionList : public QWidget {
public:
    FunctionList(Selection &selection, const Appearance &appearance);
};

} // namespace irscope
