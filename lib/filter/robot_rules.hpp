// Lets the robot's filterrules functions use the scope and the rules of ds.
#pragma once

#include "filter/robot.hpp"

namespace ds {

// The configuration must outlive the result.
Robot::LoadRules rules_loader(const Config& config);

}  // namespace ds
