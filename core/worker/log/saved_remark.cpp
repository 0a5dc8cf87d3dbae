#include "worker/log/saved_remark.h"

#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLTraits.h>

using irscope::log::SavedRemark;

LLVM_YAML_IS_SEQUENCE_VECTOR(SavedRemark::Argument)

template <>
struct llvm::yaml::MappingTraits<SavedRemark::Location> {
    static void mapping(IO &io, SavedRemark::Location &location) {
        io.mapRequired("File", location.file);
        io.mapRequired("Line", location.line);
        io.mapRequired("Column", location.column);
    }
};

template <>
struct llvm::yaml::MappingTraits<SavedRemark::Argument> {
    static void mapping(IO &io, SavedRemark::Argument &argument) {
        io.mapOptional("DebugLoc", argument.location);
        for (const StringRef key : io.keys())
            if (key != "DebugLoc") {
                argument.key = key;
                io.mapRequired(argument.key.c_str(), argument.value);
            }
    }
};

template <>
struct llvm::yaml::MappingTraits<SavedRemark> {
    static void mapping(IO &io, SavedRemark &remark) {
        using Kind = irscope::Remark::Kind;
        if (io.mapTag("!Passed"))
            remark.kind = Kind::Passed;
        else if (io.mapTag("!Missed") || io.mapTag("!Failure"))
            remark.kind = Kind::Missed;
        io.mapRequired("Pass", remark.pass);
        io.mapRequired("Name", remark.name);
        io.mapRequired("Function", remark.function);
        io.mapOptional("DebugLoc", remark.location);
        io.mapOptional("Hotness", remark.hotness);
        io.mapOptional("Args", remark.arguments);
    }
};

namespace irscope::log {

Result<SavedRemark> parseRemark(std::string_view document) {
    const auto keepFirst = [](const llvm::SMDiagnostic &diagnostic, void *context) {
        if (std::string &first = *static_cast<std::string *>(context); first.empty())
            first = diagnostic.getMessage();
    };
    std::string error;
    llvm::yaml::Input input(llvm::StringRef(document), nullptr, keepFirst, &error);
    SavedRemark remark;
    input >> remark;
    if (input.error() || remark.function.empty())
        return Failure{error.empty() ? "it names no function" : error};
    return remark;
}

} // namespace irscope::log
