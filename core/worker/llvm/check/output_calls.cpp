#include "worker/llvm/check/output_calls.h"

#include <cstring>

namespace irscope::check {

std::optional<RecordedCall> asPlainOutput(const Stub &stub, const undefined::Object &block,
                                          Observer &observer) {
    constexpr std::uint64_t longest = 4096;
    const std::vector<Parameter> &parameters = stub.signature.parameters;
    const auto argument = [&](std::size_t index) {
        std::uint64_t value = 0;
        if (index < parameters.size() && parameters[index].lanes.size() == 1 &&
            parameters[index].lanes[0].size() <= sizeof value)
            std::memcpy(&value, block.address + parameters[index].lanes[0].offset,
                        parameters[index].lanes[0].size());
        return value;
    };
    const auto string = [&](std::size_t index) {
        return observer.bytesFrom(argument(index), longest, true).value_or(Datum{{{.value = '?'}}});
    };
    const auto character = [&](std::size_t index) {
        return Datum{{{.value = std::uint8_t(argument(index))}}};
    };

    const std::string &name = stub.callee;
    std::optional<Datum> text;
    bool addsLine = name == "puts";
    if (name == "puts" || name == "fputs") {
        text = string(0);
    } else if (name == "putchar" || name == "putc" || name == "fputc") {
        text = character(0);
    } else if (name == "fwrite") {
        text = observer.bytesFrom(argument(0), std::min(argument(1) * argument(2), longest), false);
    } else if (stub.isPrintf) {
        const std::size_t first = name == "fprintf";
        text = string(first);
        const std::string format = valuesOf(*text);
        addsLine = format == "%s\n";
        if (format == "%s" || addsLine)
            text = string(first + 1);
        else if (format == "%c" || format == "%%")
            text = format == "%c" ? character(first + 1) : Datum{{{.value = '%'}}};
        else if (format.find('%') != std::string::npos)
            text.reset();
    }
    if (!text || !stub.isBuiltin)
        return std::nullopt;
    if (addsLine)
        text->bytes.push_back({.value = '\n'});
    if (!text->bytes.empty())
        text->bytes.emplace_back();
    RecordedCall call{text->bytes.empty() ? "" : "puts or the like"};
    call.arguments[{"the text", 0}] = std::move(*text);
    if (const std::size_t stream = name == "fprintf" ? 0 : parameters.size() - 1;
        name.starts_with('f') || name == "putc")
        observer.addValue(call.arguments, "the stream", block, parameters[stream].lanes, false);
    return call;
}

} // namespace irscope::check
