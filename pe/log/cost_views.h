#pragma once

#include "pe/log/log_reader.h"

// The views of the log in the tdsim database. Their columns are named as in tdsim's JSON.
namespace tdsim::pe {

// Every counter and every kind of modelled seconds.
ViewFields<CostSummary> CostFields();

// requests, request_amps, steps, step_amps, table_scans and query_log.
std::vector<SystemView> RequestCostViews();

// query_bands, query_band_pairs, query_band_scans, query_band_steps and query_band_resources.
std::vector<SystemView> BandCostViews();

}  // namespace tdsim::pe
