/// Numbers and sends the entries of a trace's tables: texts, line templates, instructions and blocks.
#pragma once

#include "worker/writer/record_sink.h"

#include <memory>
#include <string_view>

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
    ValueId newId() { return ValueId{++lastId_}; }
    [[nodiscard]] ValueId lastId() const { return ValueId{lastId_}; }

    RecordSink &sink() { return sink_; }

private:
    struct Known;

    RecordSink &sink_;
    std::unique_ptr<Known> known_;
    std::uint32_t instructions_ = 0;
    std::uint32_t blocks_ = 0;
    std::uint32_t lastId_ = 0;
};

} // namespace irscope
