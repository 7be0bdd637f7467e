#pragma once

#include <string>
#include <string_view>

#include "engine/base/ids.h"
#include "engine/base/numbers.h"

namespace tdsim::spool {

enum class BlockId : uint64_t {};

// One table's rows, or one of its indexes, on one AMP.
struct SubtableId {
  AmpId amp{};
  TableId table{};
  uint16_t number = 0;  // as in SubtableKey

  bool operator==(const SubtableId&) const = default;
};

// A key in RocksDB: its fields in order, each big-endian.
struct Key {
  enum class Kind : char {
    kBlock = 'B',
    kDirectoryEntry = 'D',
    kUnclaimedBlock = 'U',  // marks a block that no committed directory lists
    kDeltaRow = 'R',
    kDownAmp = 'X',     // marks an AMP whose subtables may be behind their fallback copies
    kPlacement = 'P',   // the settings that decide where each row is
    kStartCount = 'S',  // how often the store was opened
  };

  SubtableId subtable;
  Kind kind = Kind::kBlock;
  Int128 id = 0;  // of the block or the row

  static Key Decode(std::string_view bytes);
  std::string Encode() const;
};

}  // namespace tdsim::spool
