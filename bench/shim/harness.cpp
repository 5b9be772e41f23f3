#include "shim/harness.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>
#include <map>
#include <memory>
#include <regex>
#include <sstream>

namespace {

using Reporter = benchmark::BenchmarkReporter;

// Google Benchmark cannot stop early, so after a stop the remaining repetitions are answered at once with this label.
const char *const not_run_label = "not run";

struct Case {
    harness_case given{};
    std::vector<measurement> finished;       // its repetitions
    benchmark::IterationCount requested = 0; // the iterations that Google Benchmark asked of them
    double seconds = 0;                      // of the quickest repetition, set-up included
    bool cut_short = false;
};

struct Session {
    std::map<std::string, std::string> flags; // without "--benchmark_"
    std::vector<std::string> arguments;
    std::map<std::string, Case> cases;
    bool stopped = false;
};

Session &session() {
    static Session only;
    return only;
}

bool has_flag(const char *name) { return session().flags.count(name) != 0; }

std::string flag(const char *name, const char *otherwise) { return has_flag(name) ? session().flags[name] : otherwise; }

// The number that a checked flag starts with, or 0 if it is absent.
double number_flag(const char *name) { return std::strtod(flag(name, "0").c_str(), nullptr); }

bool is_seconds(const std::string &value) {
    constexpr double most = 1e6;
    return std::regex_match(value, std::regex(R"(([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?s?)")) &&
           std::strtod(value.c_str(), nullptr) <= most;
}

bool is_iterations(const std::string &value) { return std::regex_match(value, std::regex("[1-9][0-9]{0,8}x")); }

// Google Benchmark answers some bad values with its help and exit code 0, others with an abort, and 0x with a hang.
bool check_flags(failure *why) {
    const std::map<std::string, const char *> forms = {{"format", "console|json|csv"},
                                                       {"out_format", "console|json|csv"},
                                                       {"time_unit", "ns|us|ms|s"},
                                                       {"repetitions", "[1-9][0-9]{0,5}"},
                                                       {"color", "auto|true|false|yes|no|1|0"},
                                                       {"list_tests", "|true|false|yes|no|on|off|1|0"},
                                                       {"out", ".+"}};
    for (const auto &[name, value] : session().flags) {
        const auto form = forms.find(name);
        if (value.size() > 8192) return FAIL(why, "--benchmark_%s is longer than 8192 bytes", name.c_str());
        if (form != forms.end() && !std::regex_match(value, std::regex(form->second)))
            return FAIL(why, "--benchmark_%s cannot be '%s'", name.c_str(), value.c_str());
    }
    const std::string time = flag("min_time", "1"), warmup = flag("min_warmup_time", "0");
    if (!is_seconds(time) && !is_iterations(time))
        return FAIL(why,
                    "--benchmark_min_time takes seconds, such as 0.1, or iterations from 1, such as 100x; not '%s'",
                    time.c_str());
    if (is_iterations(time) && number_flag("min_warmup_time") > 0)
        return FAIL(why, "--benchmark_min_warmup_time needs a --benchmark_min_time in seconds, not '%s'", time.c_str());
    return is_seconds(warmup) ||
           FAIL(why, "--benchmark_min_warmup_time takes seconds, such as 0.1, not '%s'", warmup.c_str());
}

// The versions of Google Benchmark spell times differently, so each case is told its own. The shim also filters and
// lists rows itself.
bool is_handled_here(const std::string &name) {
    return name == "min_time" || name == "min_warmup_time" || name == "filter" || name == "list_tests";
}

// Google Benchmark would truncate the real output file before the run.
#ifdef _WIN32
const char *const null_device = "NUL";
#else
const char *const null_device = "/dev/null";
#endif

// Google Benchmark first calls a case with ever more iterations, until it runs long enough. Only the calls with the
// final number are repetitions.
void keep_repetition(Case &timed, benchmark::IterationCount requested, const measurement &result) {
    if (requested != timed.requested) timed.finished.clear();
    if (timed.finished.size() == timed.given.schedule.repetitions)
        timed.finished.erase(timed.finished.begin()); // a warm-up
    timed.requested = requested;
    timed.finished.push_back(result);
}

void run_case(benchmark::State &state, Case *timed) {
    const harness_case &given = timed->given;
    const auto iterations =
        std::max(state.max_iterations, static_cast<benchmark::IterationCount>(given.min_iterations));
    const auto count = static_cast<double>(iterations);
    const auto began = std::chrono::steady_clock::now();
    measurement result{};
    failure why{};
    timed->cut_short = session().stopped;
    while (state.KeepRunningBatch(iterations)) {
        if (!timed->cut_short && !given.measure(given.data, static_cast<uint64_t>(iterations), &result, &why)) {
            state.SkipWithError(why.text);
            return;
        }
        state.SetIterationTime(timed->cut_short ? 1e9 : result.nanoseconds * 1e-9 * count);
    }
    state.SetLabel(std::string(timed->cut_short ? not_run_label : result.label));
    if (timed->cut_short) return;
    state.SetItemsProcessed(std::llround(result.items * count));
    if (result.bytes > 0) state.SetBytesProcessed(std::llround(result.bytes * count));
    for (uint32_t i = 0; i < result.counter_count; i++)
        state.counters[result.counters[i].name] = result.counters[i].value;
    keep_repetition(*timed, state.max_iterations, result);
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    timed->seconds = timed->finished.size() > 1 ? std::min(timed->seconds, seconds) : seconds;
}

// The value below which that share of the repetitions lie, interpolated.
template <typename Field>
double quantile(const std::vector<measurement> &repetitions, double share, Field field) {
    std::vector<double> values(repetitions.size());
    std::transform(repetitions.begin(), repetitions.end(), values.begin(), field);
    std::sort(values.begin(), values.end());
    const double rank = share * static_cast<double>(values.size() - 1), fraction = rank - std::floor(rank);
    return values[static_cast<size_t>(rank)] * (1 - fraction) + values[static_cast<size_t>(std::ceil(rank))] * fraction;
}

measurement medians_of(const std::vector<measurement> &repetitions) {
    const auto time = [](const measurement &one) { return one.nanoseconds; };
    measurement result = repetitions.back();
    result.nanoseconds = quantile(repetitions, 0.5, time);
    result.spread = (quantile(repetitions, 0.75, time) - quantile(repetitions, 0.25, time)) / result.nanoseconds;
    for (uint32_t i = 0; i < result.counter_count; i++)
        result.counters[i].value =
            quantile(repetitions, 0.5, [i](const measurement &one) { return one.counters[i].value; });
    return result;
}

// The aggregates of a case that was cut short would include the repetitions that were not run.
bool was_measured(const Reporter::Run &run) {
    if (run.run_type == Reporter::Run::RT_Aggregate) return !session().cases.at(run.run_name.function_name).cut_short;
    return run.report_label != not_run_label;
}

// Passes on the runs that were measured, without the settings that Google Benchmark adds to a name, and without a NaN,
// which JSON cannot hold.
class Relay final : public Reporter {
  public:
    // CSV takes its columns from the first runs that it gets, and aborts at any other counter: so it gets all at once.
    Relay(Reporter *next, const std::string &format) : next_(next), holds_(format == "csv") {}

    bool ReportContext(const Context &context) override {
        Context fitted = context;
        fitted.name_field_width = 0;
        for (const auto &[name, timed] : session().cases)
            fitted.name_field_width = std::max(fitted.name_field_width, name.size() + std::strlen("_median"));
        return next_ == nullptr || next_->ReportContext(fitted);
    }

    void ReportRuns(const std::vector<Run> &reported) override {
        std::vector<Run> runs;
        std::copy_if(reported.begin(), reported.end(), std::back_inserter(runs), was_measured);
        for (Run &run : runs) {
            const std::string name = run.run_name.function_name;
            run.run_name = {};
            run.run_name.function_name = name;
            for (auto &entry : run.counters)
                if (!std::isfinite(entry.second.value)) entry.second.value = 0;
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
    if (!check_flags(why)) return false;

    state.arguments = {"carom-bench"};
    for (const auto &[name, value] : state.flags)
        if (!is_handled_here(name))
            state.arguments.push_back("--benchmark_" + name + "=" + (name == "out" ? null_device : value));
    std::vector<char *> argv(state.arguments.size() + 1);
    std::transform(state.arguments.begin(), state.arguments.end(), argv.begin(),
                   [](auto &text) { return text.data(); });
    int argc = static_cast<int>(state.arguments.size());
    benchmark::Initialize(&argc, argv.data());
    if (argc > 1) return FAIL(why, "Google Benchmark does not take '%s'", argv[1]);

    out->out_path = has_flag("out") ? state.flags["out"].c_str() : nullptr;
    out->filter = has_flag("filter") ? state.flags["filter"].c_str() : nullptr;
    out->schedule = {static_cast<uint32_t>(number_flag("repetitions")), 0, 0};
    if (is_iterations(flag("min_time", "")))
        out->schedule.iterations = static_cast<uint32_t>(number_flag("min_time"));
    else if (has_flag("min_time")) // 0 would mean that none was given
        out->schedule.seconds = std::max(number_flag("min_time"), 1e-9);
    out->list_only = std::regex_match(flag("list_tests", "no"), std::regex("|true|yes|on|1"));
    out->own_display = has_flag("format");
    return true;
}

void harness_add_context(const char *key, const char *value) { benchmark::AddCustomContext(key, value); }

void harness_add(const harness_case *added) {
    Case &timed = session().cases[added->name];
    timed.given = *added;
#ifndef __clang_analyzer__ // it cannot see that the registry takes the new benchmark over
    auto *registered = benchmark::RegisterBenchmark(added->name, run_case, &timed);
    registered->UseManualTime()->Repetitions(static_cast<int>(timed.given.schedule.repetitions));
    if (added->schedule.iterations != 0)
        registered->Iterations(added->schedule.iterations);
    else
        registered->MinTime(added->schedule.seconds)->MinWarmUpTime(number_flag("min_warmup_time"));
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
    // Up to version 1.9.5 this is a plain pointer that Google Benchmark keeps, and after that a unique_ptr.
    const auto shown = benchmark::CreateDefaultDisplayReporter();
    Relay display(has_flag("format") ? &*shown : nullptr, flag("format", ""));
    benchmark::RunSpecifiedBenchmarks(&display, out != nullptr ? &file : nullptr, ".");
    benchmark::Shutdown();
    if (out != nullptr) std::fputs(text.str().c_str(), out);
    for (const auto &[name, timed] : session().cases)
        if (!timed.finished.empty()) *timed.given.result = medians_of(timed.finished);
}

// Repetitions are weighed by what they cost. A case that has not run yet is taken to cost what the others do on
// average.
double harness_share_done(void) {
    double done_seconds = 0, known_seconds = 0, known_repetitions = 0, repetitions = 0;
    for (const auto &[name, timed] : session().cases) {
        const double planned = timed.given.schedule.repetitions;
        done_seconds += static_cast<double>(timed.finished.size()) * timed.seconds;
        known_seconds += planned * timed.seconds;
        known_repetitions += timed.finished.empty() ? 0 : planned;
        repetitions += planned;
    }
    return known_seconds > 0 ? done_seconds / known_seconds * known_repetitions / repetitions : 0;
}

void harness_stop(void) { session().stopped = true; }

size_t harness_cache_bytes(int level) {
    for (const auto &cache : benchmark::CPUInfo::Get().caches)
        if (cache.level == level && cache.type != "Instruction") return static_cast<size_t>(cache.size);
    return 0;
}
