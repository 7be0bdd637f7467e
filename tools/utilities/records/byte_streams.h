#pragma once

#include <atomic>

#include "tools/utilities/common/surroundings.h"

// Where records come from and go to. Files are named as in a script. Everything throws JobError.
namespace tdsim::utilities {

class ByteSource {
 public:
  virtual ~ByteSource() = default;

  // Waits for at least one byte, and returns how many it has read; 0 at the end.
  virtual size_t Read(std::span<char> buffer) = 0;

  // Whether it gives whole records, each after a 4-byte length, whatever the format.
  virtual bool gives_records() const { return false; }

  // Whether opening it again gives the same bytes.
  virtual bool is_repeatable() const { return false; }

  // Makes a Read that waits, on another thread, throw.
  virtual void Cancel() { is_cancelled_ = true; }

 protected:
  std::atomic<bool> is_cancelled_ = false;
};

class ByteSink {
 public:
  virtual ~ByteSink() = default;

  virtual void Write(std::string_view bytes) = 0;

  // Reports what a destructor could not.
  virtual void Close() = 0;
};

// Sees each record, without its length and its end, before it is written.
class RecordFilter {
 public:
  virtual ~RecordFilter() = default;

  // What to write in its place, valid until the next call; empty to write nothing.
  virtual std::optional<std::string_view> Pass(std::string_view record) = 0;

  // After the last record. A filter that is destroyed without it knows that the job has failed.
  virtual void Close() = 0;
};

enum class WriteMode : uint8_t { kReplace, kAppend };

// A file or a named pipe. Opening a pipe for writing waits for its reader.
std::unique_ptr<ByteSource> OpenInput(const Surroundings& run, std::string_view name);
std::unique_ptr<ByteSink> OpenOutput(const Surroundings& run, std::string_view name, WriteMode mode);

// Whether this names the access module for named pipes, which has nothing to add here: any file may be one.
bool IsNamedPipeModule(std::string_view module);

// Shared libraries with the interface of tdsim_exit.h. TDSIM_NO_OS refuses them.
std::unique_ptr<ByteSource> OpenInmod(const Surroundings& run, std::string_view library, std::string parameters = {});
std::unique_ptr<RecordFilter> OpenOutmod(const Surroundings& run, std::string_view library,
                                         std::string parameters = {});

// In memory. `bytes` must outlive the sink.
std::unique_ptr<ByteSource> SourceOfBytes(std::string bytes);
std::unique_ptr<ByteSink> SinkInto(std::string& bytes);

}  // namespace tdsim::utilities
