/// Reads as much of an OpenCL builtin's mangled name as the LLVM types leave open.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace irscope {

struct BuiltinName {
    llvm::StringRef name;    ///< `min` for `_Z3minjj`. A name that is not mangled comes back whole.
    bool isUnsigned = false; ///< Of the first parameter, or of its elements, or of what it points to.
};

[[nodiscard]] inline BuiltinName demangleBuiltin(llvm::StringRef mangled) {
    llvm::StringRef rest = mangled;
    size_t length = 0;
    if (!rest.consume_front("_Z") || rest.consumeInteger(10, length) || length > rest.size())
        return {mangled};
    const llvm::StringRef name = rest.take_front(length);
    rest = rest.drop_front(length);
    rest.consume_front("P");
    if (rest.consume_front("U") && !rest.consumeInteger(10, length))
        rest = rest.substr(length);
    rest = rest.ltrim("rVK");
    if (rest.consume_front("Dv"))
        rest = rest.split('_').second;
    return {name, !rest.empty() && llvm::StringRef("htjmy").contains(rest.front())};
}

} // namespace irscope
