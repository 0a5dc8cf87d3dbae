/// Checks a worker's records before they are used, since a faulty pass can overwrite the worker's memory.
#pragma once

#include "model/record.h"

namespace irscope {

class Trace;

/// How many entries each table of a trace has.
struct TableSizes {
    std::size_t texts = 0;
    std::size_t shapes = 0;
    std::size_t instructions = 0;
    std::size_t blocks = 0;
    std::size_t annotations = 0;
};

class RecordChecker {
public:
    /// Throws std::runtime_error, which says what is wrong, unless the record can be appended to the trace.
    void check(const Record &record, const Trace &trace, const TableSizes &sizes);

    /// Annotations can form cycles, so they may be mentioned before they arrive. This is the highest
    /// AnnotationId that has been mentioned.
    [[nodiscard]] std::uint32_t highestAnnotation() const { return highestAnnotation_; }

private:
    std::uint32_t highestAnnotation_ = 0;
};

/// Throws std::runtime_error unless the geometry is a layout of this graph.
void checkGeometry(const Geometry &geometry, const Graph &graph);

} // namespace irscope
