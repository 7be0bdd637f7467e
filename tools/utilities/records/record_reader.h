#pragma once

#include <chrono>

#include "tools/utilities/records/byte_streams.h"
#include "tools/utilities/records/format.h"
#include "tools/utilities/records/layout.h"

namespace tdsim::utilities {

// A record that the client cannot take apart.
struct BadRecord {
  enum class Fault : uint8_t {
    kTooFewItems,   // VARTEXT
    kTooManyItems,  // VARTEXT
    kItemTooLong,   // VARTEXT
    kBadQuotes,     // VARTEXT
    kWrongLength,   // a binary record that does not fit the layout, which the database calls 2673
    kBadValue,      // a NUMBER or PERIOD that is none, or a NULLIF or expression that fails
  };

  int64_t number = 0;
  Fault fault = Fault::kWrongLength;
  std::string problem;  // such as "it has 2 items, and the layout has 3 fields"
  std::string bytes;    // as in the file, without its length and its end
};

// Consecutive records of a source, which are numbered from 1. There is at least one, good or bad.
struct Records {
  Batch batch;  // of the reader's shape
  int64_t first_number = 1;
  std::optional<BadRecord> bad;  // the record after those of the batch

  int64_t last_number() const { return first_number + static_cast<int64_t>(batch.rows) - (bad ? 0 : 1); }
};

struct ReadOptions {
  RecordFormat format;
  Charset charset;
  int64_t first_record = 1;  // those before it are skipped, and cannot be bad
  int64_t last_record = INT64_MAX;
  bool accepts_long_records = false;  // whether a binary record may go on after its last field, as in MultiLoad
  bool reads_ahead = false;           // on a thread of its own, a few batches at most
};

// Reads records a batch at a time, in memory that does not grow with the source. A batch owns its bytes.
class RecordReader {
 public:
  // Throws as CheckLayout does.
  RecordReader(std::unique_ptr<ByteSource> source, const Layout& layout, const ReadOptions& options);
  ~RecordReader();

  const RecordShape& shape() const;

  // Empty at the end. From a pipe it gives what has come so far. If the source fails, or ends in the middle of a
  // record, or the next record cannot be found, it first gives the records before and then throws JobError, with
  // code 12.
  std::optional<Records> Next();

  // Waits for at most so long, and tells whether Next would return at once. Requires `reads_ahead`.
  bool IsReady(std::chrono::duration<double> patience);

  // How many records were skipped for `first_record`. Known once Next has returned.
  int64_t skipped() const;

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

// Throws JobError, with code 8, if the format cannot hold the layout: VARTEXT with an INTEGER field, say, or an empty
// delimiter. Throws RequestError for a bad NULLIF or expression.
void CheckLayout(const Layout& layout, const ReadOptions& options);

}  // namespace tdsim::utilities
