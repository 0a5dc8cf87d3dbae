/// The destination of a recorder's records. The program that hosts the recorder implements it.
#pragma once

#include "model/record.h"

namespace irscope {

class RecordSink {
public:
    virtual ~RecordSink() = default;

    virtual void send(const Record &record) = 0;
    /// Reports an error that makes the rest of the run useless. The host decides whether this returns.
    virtual void fail(const Failure &failure) = 0;
    /// Writes the buffered records. Records that are not flushed are lost if the host crashes.
    virtual void flush() {}
    /// Sends what has been written to standard output and standard error since the last call.
    virtual void forwardOutput() {}
};

} // namespace irscope
