// Writes measurements in the text format of Prometheus.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace ds {

struct Metric {
    std::string_view name;
    std::string_view help;
    std::string_view type = "gauge";
};

// Returns name="value", in which the value stays text.
std::string metric_label(std::string_view name, std::string_view value);

// Keeps the samples of each metric together, as the format demands.
class MetricsWriter {
public:
    // `labels` are separated by commas. `suffix` is for the parts of a histogram, such as _sum.
    void add(const Metric& metric, std::string_view labels, double value,
             std::string_view suffix = {});

    std::string text() const;

private:
    std::map<std::string_view, std::string> families_;
};

}  // namespace ds
