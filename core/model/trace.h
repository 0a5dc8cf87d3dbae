/// All steps and versions of one run. It only ever grows, and references into it stay valid.
#pragma once

#include "model/record.h"

#include <memory>
#include <optional>
#include <span>

namespace irscope {

class Trace {
public:
    /// From this step on a function or global has this version; none if it is gone.
    struct Change {
        StepIndex step{};
        const Version *version = nullptr;
    };

    /// What a step said while it ran.
    struct StepOutput {
        std::string output;
        std::vector<Remark> remarks;
        std::vector<Replacement> replacements;
    };

    Trace();
    /// Quick, since the two share what has arrived so far. From then on each grows on its own.
    Trace(const Trace &other);
    ~Trace();
    Trace &operator=(const Trace &) = delete;

    /// Takes over a record that belongs in a trace. Any other is left as it is, and gives false.
    bool append(Record &record);
    /// Puts the blame for the run's end on the step that started last.
    void failLatestStep();

    /// The step that started last. Late changes may still be added to it.
    [[nodiscard]] StepIndex latest() const;
    [[nodiscard]] const Step &operator[](StepIndex index) const;
    [[nodiscard]] const StepOutput &outputOf(StepIndex index) const;
    [[nodiscard]] StepKey keyOf(StepIndex index) const;
    /// Looks at the steps from `first` on, counting `key.occurrence` down for those that it passes.
    [[nodiscard]] std::optional<StepIndex> find(StepKey &key, StepIndex first = StepIndex{1}) const;

    [[nodiscard]] const std::string &operator[](TextId id) const;
    [[nodiscard]] const LineTemplate &operator[](TemplateId id) const;
    [[nodiscard]] const Instruction &operator[](InstructionIndex index) const;
    [[nodiscard]] const Block &operator[](BlockIndex index) const;
    [[nodiscard]] const Annotation &operator[](AnnotationId id) const;
    /// Their ids run from 0 to one less than this.
    [[nodiscard]] std::uint32_t templateCount() const;
    /// Their ids run from 1 to one less than this.
    [[nodiscard]] std::uint32_t annotationCount() const;

    /// Whether the input has arrived whole.
    [[nodiscard]] bool hasInput() const;
    /// Everything that has a body at some step, in order of appearance.
    [[nodiscard]] const std::vector<ValueId> &functions() const;
    /// The parts of the module after a step, as they are printed.
    [[nodiscard]] std::span<const ValueId> members(StepIndex step) const;
    [[nodiscard]] std::span<const Change> history(ValueId id) const;
    /// Null if it does not exist after that step.
    [[nodiscard]] const Version *versionAt(ValueId id, StepIndex step) const;
    /// The version at that step, or else the last before it, or else the first.
    [[nodiscard]] const Version *versionNear(ValueId id, StepIndex step) const;
    /// Without sigil or quotes; for something unnamed, the number it is printed with.
    [[nodiscard]] std::string nameAt(ValueId id, StepIndex step) const;
    /// The function of that name or demangled name: at `step` if there is one, else at any step.
    [[nodiscard]] Result<ValueId> findFunction(const std::string &name, StepIndex step) const;
    /// Whether it has a body before or after the step.
    [[nodiscard]] bool isFunctionAround(ValueId id, StepIndex step) const;

private:
    struct Content;
    std::unique_ptr<Content> content_;
};

} // namespace irscope
