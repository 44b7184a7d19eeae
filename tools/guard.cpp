#include "base/guard.hpp"

int main() {
    ds::serve_guards();
}
