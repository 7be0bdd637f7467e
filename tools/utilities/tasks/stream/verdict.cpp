#include "tools/utilities/tasks/stream/verdict.h"

#include <algorithm>

namespace tdsim::utilities::stream {
namespace {

void MarkAs(RequestError error, Verdict& verdict) {
  verdict.error = std::move(error);
  verdict.activity.errors = 1;
}

}  // namespace

bool IsRecordFault(const RequestError& error) {
  using enum ErrorCode;
  static constexpr std::array kCodes{
      // Conversions.
      kBadCharacter, kBadCharacterInColumn, kStringNotNumeric, kFloatPrecision, kInvalidDate, kInvalidDateInColumn,
      kInvalidTime, kInvalidTimestamp, kInvalidTimeZone, kEmptyPeriod, kUntranslatable, kRightTruncation,
      kParameterMismatch,
      // Computations.
      kNumericOverflow, kOverflowInColumn, kDivisionByZero, kDivisionByZeroInColumn, kBadArgument, kBadLogArgument,
      kBadLnArgument, kBadPowerArgument, kSubstringBounds, kBadOperand, kDateTimeOverflow, kDateTimeFieldOverflow,
      kIntervalOverflow, kBadDateTimeOperation, kFunctionFailed, kSubqueryHasManyRows, kUpdatedTwice,
      // Constraints, and the ABORT of a trigger or a macro.
      kDuplicateKey, kDuplicateRow, kDuplicateSecondaryKey, kNullInNotNull, kColumnNeedsValue, kCheckViolation,
      kOutsideView, kPartitionViolation, kBadForeignKey, kParentKeyInUse, kUserAbort, kUserAbortWithText,
      kUpsertOfTwoRows};
  return std::ranges::count(kCodes, error.code()) > 0;
}

Verdict JudgeSuccess(const Call& call, std::span<const client::StatementResult> results) {
  const StreamDml& dml = *call.action->dml;
  Verdict verdict{&call, {.calls = 1}};
  for (const client::StatementResult& result : results) {
    const bool deletes = result.kind == "DELETE";
    if (result.kind == "INSERT") verdict.activity.inserted += result.activity_count;
    if (result.kind == "MERGE") verdict.activity.updated += result.activity_count;
    if (!deletes && result.kind != "UPDATE") continue;
    (deletes ? verdict.activity.deleted : verdict.activity.updated) += result.activity_count;
    if (result.activity_count > 1 && (deletes ? dml.marks_extra_deletes : dml.marks_extra_updates)) {
      MarkAs(RequestError(ErrorCode::kStreamExtraRows), verdict);
    }
    if (result.activity_count == 0 && (deletes ? dml.marks_missing_deletes : dml.marks_missing_updates)) {
      MarkAs(RequestError(ErrorCode::kStreamMissingRow), verdict);
    }
  }
  const StreamActivity& done = verdict.activity;
  if (done.inserted + done.updated + done.deleted + done.errors == 0) verdict.activity.ignored = 1;
  return verdict;
}

Verdict JudgeFailure(const Call& call, const RequestError& error) {
  const StreamDml& dml = *call.action->dml;
  Verdict verdict{&call, {.calls = 1}};
  if (error.code() != ErrorCode::kDuplicateRow) {
    MarkAs(error, verdict);
  } else if (call.action->kind == "INSERT" ? dml.marks_duplicate_inserts : dml.marks_duplicate_updates) {
    MarkAs(RequestError(ErrorCode::kStreamDuplicateRow), verdict);
  } else {
    verdict.activity.ignored = 1;
  }
  return verdict;
}

}  // namespace tdsim::utilities::stream
