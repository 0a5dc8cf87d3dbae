/// Demangles an OpenCL builtin just enough for its name and signedness, which LLVM types do not give.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace irscope {

struct BuiltinName {
    llvm::StringRef name;    ///< `min` for `_Z3minjj`. A name that is not mangled comes back whole.
    bool isUnsigned = false; ///< True if the first parameter, or its element or pointee, is unsigned.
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
