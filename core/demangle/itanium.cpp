#include "demangle/schemes.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Demangle/ItaniumDemangle.h>

namespace irscope {
namespace {

using namespace llvm::itanium_demangle;

/// Returns true for a namespace that source code does not spell out.
bool isImplicitNamespace(const Node &node) {
    const std::string_view name = node.getKind() == Node::KNameType ? node.getBaseName() : "";
    return name == "__cxx11" || name == "__1" || name == "__ndk1" || name == "_V2" ||
           name == "(anonymous namespace)";
}

/// Prints the tree of a symbol without the nodes that the level of detail leaves out.
class NamePrinter : public OutputBuffer {
public:
    explicit NamePrinter(NameDetail detail) : detail_(detail) {}
    ~NamePrinter() override { std::free(getBuffer()); }

    [[nodiscard]] std::string text() const {
        std::string text(std::string_view(*this).substr(0, std::string_view(*this).find('\0')));
        return nodesLeft_ < 0 ? text + "…" : text;
    }

    void printLeft(const Node &node) override {
        root_ = root_ ? root_ : &node;
        if (mayPrint() && (detail_ == NameDetail::Full || !printShortened(node)))
            OutputBuffer::printLeft(node);
    }

    void printRight(const Node &node) override {
        if (!mayPrint())
            return;
        if (detail_ == NameDetail::Full || node.getKind() != Node::KFunctionEncoding)
            return OutputBuffer::printRight(node);
        if (detail_ == NameDetail::Short || &node != root_)
            return;
        const auto &function = static_cast<const FunctionEncoding &>(node);
        printOpen();
        function.getParams().printWithComma(*this);
        printClose();
        *this += function.getCVQuals() & QualConst ? " const" : "";
    }

private:
    bool mayPrint() {
        if (getCurrentPosition() > longestSymbol)
            nodesLeft_ = 0;
        return --nodesLeft_ >= 0;
    }

    /// Returns false if the node has no shorter form.
    bool printShortened(const Node &node) {
        switch (node.getKind()) {
        case Node::KTemplateArgs:
            return detail_ != NameDetail::Arguments;
        case Node::KFunctionEncoding:
            static_cast<const FunctionEncoding &>(node).getName()->print(*this);
            return true;
        case Node::KAbiTagAttr:
            printLeft(*static_cast<const AbiTagAttr &>(node).Base);
            return true;
        case Node::KExpandedSpecialSubstitution:
            *this << "std::" << node.getBaseName();
            return true;
        case Node::KClosureTypeName:
            static_cast<const ClosureTypeName &>(node).match(
                [this](auto, auto, auto, auto, std::string_view count) { *this << "lambda" << count; });
            return true;
        case Node::KNestedName: {
            const auto &nested = static_cast<const NestedName &>(node);
            if (!isImplicitNamespace(*nested.Qual) && !isImplicitNamespace(*nested.Name))
                return false;
            (isImplicitNamespace(*nested.Qual) ? nested.Name : nested.Qual)->print(*this);
            return true;
        }
        default:
            return false;
        }
    }

    NameDetail detail_;
    const Node *root_ = nullptr;
    int nodesLeft_ = 20'000;
};

} // namespace

std::string demangleItanium(const std::string &symbol, NameDetail detail) {
    llvm::ItaniumPartialDemangler demangler;
    if (!symbol.starts_with("_Z") || symbol.size() > longestSymbol ||
        demangler.partialDemangle(symbol.c_str()))
        return {};
    NamePrinter printer(detail);
    demangler.finishDemangle(static_cast<OutputBuffer *>(&printer));
    return printer.text();
}

} // namespace irscope
