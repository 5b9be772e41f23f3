#include "shim/harness.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <memory>
#include <regex>
#include <sstream>

namespace {

using Reporter = benchmark::BenchmarkReporter;

struct Session {
    std::map<std::string, std::string> flags; // without "--benchmark_"
    std::vector<std::string> arguments;
    std::regex filter;
    bool filter_excludes = false;
    std::map<std::string, measurement *> results;
};

Session &session() {
    static Session only;
    return only;
}

std::string flag(const char *name, const char *otherwise) {
    const auto found = session().flags.find(name);
    return found == session().flags.end() ? otherwise : found->second;
}

// Google Benchmark answers some bad values with its help and exit code 0, and others with an abort.
bool check_flags(failure *why) {
    static const char *const truth = "|true|false|yes|no|on|off|1|0";
    static const char *const seconds = "[0-9]*\\.?[0-9]+(e-?[0-9])?s?";
    const std::map<std::string, const char *> forms = {{"format", "console|json|csv"},
                                                       {"out_format", "console|json|csv"},
                                                       {"time_unit", "ns|us|ms|s"},
                                                       {"repetitions", "[1-9][0-9]{0,5}"},
                                                       {"color", "auto|true|false|yes|no|1|0"},
                                                       {"list_tests", truth},
                                                       {"min_warmup_time", seconds},
                                                       {"out", ".+"}};
    for (const auto &[name, value] : session().flags) {
        const auto form = forms.find(name);
        if (value.size() > 8192) return FAIL(why, "--benchmark_%s is longer than 8192 bytes", name.c_str());
        if (form != forms.end() && !std::regex_match(value, std::regex(form->second)))
            return FAIL(why, "--benchmark_%s cannot be '%s'", name.c_str(), value.c_str());
    }
    const std::string time = flag("min_time", "1");
    const bool counts_iterations = BENCH_TIME_HAS_UNIT && std::regex_match(time, std::regex("[0-9]+x"));
    return counts_iterations || std::regex_match(time, std::regex(seconds)) ||
           FAIL(why, "--benchmark_min_time takes seconds, such as 0.1, not '%s'", time.c_str());
}

bool compile_filter(failure *why) {
    std::string pattern = flag("filter", ".");
    if (pattern.empty() || pattern == "all") pattern = ".";
    session().filter_excludes = pattern[0] == '-';
    try {
        session().filter.assign(pattern.substr(session().filter_excludes ? 1 : 0), std::regex::extended);
    } catch (const std::regex_error &error) {
        return FAIL(why, "--benchmark_filter is not a regular expression: %s", error.what());
    }
    return true;
}

// The value as this version of Google Benchmark wants it. It would truncate the real output file before the run.
std::string passed_value(const std::string &name, std::string value) {
#ifdef _WIN32
    if (name == "out") return "NUL";
#else
    if (name == "out") return "/dev/null";
#endif
    if (name != "min_time" || value.back() == 'x') return value;
    if (value.back() == 's') value.pop_back();
    return BENCH_TIME_HAS_UNIT ? value + "s" : value;
}

void run_case(benchmark::State &state, const harness_case &timed) {
    const auto iterations =
        std::max(state.max_iterations, static_cast<benchmark::IterationCount>(timed.min_iterations));
    measurement result{};
    failure why{};
    while (state.KeepRunningBatch(iterations)) {
        if (!timed.measure(timed.data, static_cast<uint64_t>(iterations), &result, &why)) {
            state.SkipWithError(why.text);
            return;
        }
        state.SetIterationTime(result.nanoseconds * 1e-9 * static_cast<double>(iterations));
    }
    state.SetItemsProcessed(std::llround(result.items * static_cast<double>(iterations)));
    if (result.bytes > 0) state.SetBytesProcessed(std::llround(result.bytes * static_cast<double>(iterations)));
    state.SetLabel(std::string(result.label));
    for (uint32_t i = 0; i < result.counter_count; i++)
        state.counters[result.counters[i].name] = result.counters[i].value;
    *timed.result = result;
}

// A row's aggregates are reported after its repetitions, so the median is what stays.
void keep_result(const Reporter::Run &run) {
    if (run.run_type == Reporter::Run::RT_Aggregate && run.aggregate_name != "median") return;
    measurement &result = *session().results.at(run.run_name.function_name);
    result.nanoseconds = run.GetAdjustedRealTime() / benchmark::GetTimeUnitMultiplier(run.time_unit) * 1e9;
    for (uint32_t i = 0; i < result.counter_count; i++) {
        const auto found = run.counters.find(result.counters[i].name);
        if (found != run.counters.end()) result.counters[i].value = found->second.value;
    }
}

// Keeps the results, and passes them on without "/manual_time" in the names, or a NaN that JSON cannot hold.
class Relay final : public Reporter {
  public:
    // CSV takes its columns from the first runs that it gets, and aborts at any other counter: so it gets all at once.
    Relay(Reporter *next, const std::string &format) : next_(next), holds_(format == "csv") {}

    bool ReportContext(const Context &context) override { return next_ == nullptr || next_->ReportContext(context); }

    void ReportRuns(const std::vector<Run> &reported) override {
        std::vector<Run> runs = reported;
        for (Run &run : runs) {
            run.run_name.time_type.clear();
            for (auto &entry : run.counters)
                if (!std::isfinite(entry.second.value)) entry.second.value = 0;
            keep_result(run);
        }
        if (holds_)
            held_.insert(held_.end(), runs.begin(), runs.end());
        else if (next_ != nullptr)
            next_->ReportRuns(runs);
    }

    void Finalize() override {
        if (next_ == nullptr) return;
        if (holds_) next_->ReportRuns(held_);
        next_->Finalize();
    }

  private:
    Reporter *next_;
    bool holds_;
    std::vector<Run> held_;
};

BENCHMARK_DISABLE_DEPRECATED_WARNING
std::unique_ptr<Reporter> make_reporter(const std::string &format) {
    if (format == "csv") return std::make_unique<benchmark::CSVReporter>();
    if (format == "console") return std::make_unique<benchmark::ConsoleReporter>(benchmark::ConsoleReporter::OO_None);
    return std::make_unique<benchmark::JSONReporter>();
}
BENCHMARK_RESTORE_DEPRECATED_WARNING

} // namespace

bool harness_start(const char *const *flags, size_t count, harness_requests *out, failure *why) {
    Session &state = session();
    for (size_t i = 0; i < count; i++) {
        const std::string text = flags[i] + std::strlen("--benchmark_");
        const size_t equals = text.find('=');
        state.flags[text.substr(0, equals)] = equals == std::string::npos ? "" : text.substr(equals + 1);
    }
    if (!check_flags(why) || !compile_filter(why)) return false;

    state.arguments = {"carom-bench"};
    for (const auto &[name, value] : state.flags)
        if (name != "list_tests") state.arguments.push_back("--benchmark_" + name + "=" + passed_value(name, value));
    std::vector<char *> argv(state.arguments.size() + 1);
    std::transform(state.arguments.begin(), state.arguments.end(), argv.begin(),
                   [](auto &text) { return text.data(); });
    int argc = static_cast<int>(state.arguments.size());
    benchmark::Initialize(&argc, argv.data());
    if (argc > 1) return FAIL(why, "Google Benchmark does not take '%s'", argv[1]);

    out->out_path = state.flags.count("out") != 0 ? state.flags["out"].c_str() : nullptr;
    out->repetitions = static_cast<uint32_t>(std::stoul(flag("repetitions", "1")));
    out->list_only = std::regex_match(flag("list_tests", "no"), std::regex("|true|yes|on|1"));
    out->own_display = state.flags.count("format") != 0;
    return true;
}

bool harness_selects(const char *name) {
    return std::regex_search(name, session().filter) != session().filter_excludes;
}

void harness_add_context(const char *key, const char *value) { benchmark::AddCustomContext(key, value); }

void harness_add(const harness_case *added) {
    session().results[added->name] = added->result;
#ifndef __clang_analyzer__ // it cannot see that the registry takes the new benchmark over
    benchmark::RegisterBenchmark(added->name, run_case, *added)->UseManualTime();
#else
    (void)run_case;
#endif
}

void harness_run(FILE *out) {
    std::ostringstream text;
    const std::unique_ptr<Reporter> writer = make_reporter(flag("out_format", "json"));
    writer->SetOutputStream(&text);
    writer->SetErrorStream(&text);
    Relay file(writer.get(), flag("out_format", "json"));
    Relay display(session().flags.count("format") != 0 ? benchmark::CreateDefaultDisplayReporter() : nullptr,
                  flag("format", ""));
    benchmark::RunSpecifiedBenchmarks(&display, out != nullptr ? &file : nullptr, ".");
    benchmark::Shutdown();
    if (out != nullptr) std::fputs(text.str().c_str(), out);
}

size_t harness_cache_bytes(int level) {
    for (const auto &cache : benchmark::CPUInfo::Get().caches)
        if (cache.level == level && cache.type != "Instruction") return static_cast<size_t>(cache.size);
    return 0;
}
