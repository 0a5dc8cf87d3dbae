/// Numbers and sends the entries of a trace's tables: texts, line templates, instructions, blocks and
/// annotations.
#pragma once

#include "worker/writer/record_sink.h"

#include <memory>
#include <string_view>
#include <unordered_map>

namespace irscope {

class Tables {
public:
    explicit Tables(RecordSink &sink);
    ~Tables();

    /// These return the id of a text or line template, and send it only the first time.
    TextId intern(std::string_view text);
    TemplateId intern(LineTemplate line);

    InstructionIndex add(Instruction instruction);
    BlockIndex add(Block block);
    AnnotationId add(Annotation annotation);
    [[nodiscard]] std::uint32_t annotationCount() const { return annotations_; }

    /// Sets the ids that functions and globals keep, by name, when their module turns into another language.
    void setInheritedIds(std::unordered_map<std::string, ValueId> ids) { inheritedIds_ = std::move(ids); }
    /// Returns the id for a new function or global: an inherited one, once, or else a new one.
    ValueId newId(std::string_view name);
    ValueId newId() { return ValueId{++lastId_}; }
    [[nodiscard]] ValueId lastId() const { return ValueId{lastId_}; }

    RecordSink &sink() { return sink_; }

private:
    struct Known;

    RecordSink &sink_;
    std::unique_ptr<Known> known_;
    std::uint32_t instructions_ = 0;
    std::uint32_t blocks_ = 0;
    std::uint32_t annotations_ = 0;
    std::uint32_t lastId_ = 0;
    std::unordered_map<std::string, ValueId> inheritedIds_;
};

} // namespace irscope
