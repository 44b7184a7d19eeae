#include "process/guard.hpp"

int main() {
    ds::serve_guards();
}
